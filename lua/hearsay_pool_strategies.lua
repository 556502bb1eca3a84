-- Takes from a held bot the strategies that would lead it away, and gives them back. Both are whispers from
-- the bot to itself, which run on a later tick of its AI and report nothing. Where playerbots' table of saved
-- strategies can be read, that shows the result; elsewhere only time and repetition stand for it.
local Holds = require("hearsay_pool_holds")
local clock = require("hearsay_clock")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local party = require("hearsay_pool_party")
local sql = require("hearsay_pool_sql")

local strategies = {}

-- Neither `loot` nor `gather`: a random bot with a leader refuses any change that names them.
local WILFUL = { "grind", "new rpg", "rpg", "move random", "travel", "explore", "follow", "stay", "guard",
    "runaway", "return", "bg", "lfg", "group", "duel", "start duel", "pvp" }
local TAME, RESET = "nc -" .. table.concat(WILFUL, ",-"), "reset botAI"

local EVERY_LANGUAGE = 0
local LONGEST_WHISPER = 255

-- Playerbots resets a bot's strategies on many occasions, most often just after its party has changed.
local SHORTEST_REMINDER_MS, LONGEST_REMINDER_MS = 500, 16000
local UNSEEN_TAMING_MS = 1000

local ROUND_MS = 3000
local SETTLING_ROUNDS = 4 -- the AI of a bot that is far from every human may tick only once in 10 s
local MOST_ROUNDS = 20

---@class Taming
---@field since number the first whisper
---@field remind_at number
---@field pause number
---@field circumstances string
---@field is_done boolean|nil
---@field has_halted boolean|nil

---@class Restoring
---@field rounds integer
---@field next_at number

---Fires hook 19, which passes over a bot's lines.
---@param player Player
---@param order string
function strategies.whisper(player, order)
    player:Whisper(engine.command_prefix() .. order, EVERY_LANGUAGE, player)
end

local function names_in(saved)
    local names = {}
    for name in (saved or ""):gmatch("%+([^,]+)") do
        if name:find("^[%w _:'%-]+$") then
            names[#names + 1], names[name] = name, true
        end
    end
    return names
end

local function wilful_in(saved)
    local names, found = names_in(saved), {}
    for _, name in ipairs(WILFUL) do
        found[#found + 1] = names[name] and name or nil
    end
    return found
end

-- Taking

local function remind(hold, player, now)
    local id, leader = party.of(player)
    local circumstances = table.concat({ id, leader, player:GetLevel(), tostring(player:IsAlive()) }, " ")
    local taming = hold.taming or { since = now, remind_at = now, pause = SHORTEST_REMINDER_MS * 4 }
    if hold.taming and taming.circumstances ~= circumstances then
        taming.remind_at, taming.pause = now, SHORTEST_REMINDER_MS
    end
    hold.taming, taming.circumstances = taming, circumstances
    if now >= taming.remind_at then
        taming.remind_at, taming.pause = now + taming.pause, math.min(taming.pause * 2, LONGEST_REMINDER_MS)
        hold.is_touched = true
        strategies.whisper(player, TAME)
    end
end

---@param seen Saved|false|nil false if the table is out of sight, nil if it was not read
local function tame(hold, player, now, seen)
    if hold.saved == nil and seen ~= nil then
        hold.saved = seen and seen.co and seen.nc and seen or false
    elseif hold.taming and seen then
        hold.taming.is_done = seen.nc ~= nil and not wilful_in(seen.nc)[1]
    elseif hold.taming and seen == false then
        hold.taming.is_done = now - hold.taming.since >= UNSEEN_TAMING_MS
    end
    if hold.is_recorded then
        remind(hold, player, now)
    end
end

-- Giving back

-- What does not fit in one whisper is left for the next round.
local function correction(kind, wanted, actual)
    local order, room = kind, LONGEST_WHISPER - #engine.command_prefix()
    local function add(sign, names, except)
        for _, name in ipairs(names) do
            if not except[name] and #order + #name + 2 <= room then
                order = order .. (order == kind and " " or ",") .. sign .. name
            end
        end
    end
    add("-", actual, wanted)
    add("+", wanted, actual)
    return order ~= kind and order or nil
end

-- At most one of each kind: of two that arrive in one tick, the AI keeps only the later.
local function corrections(saved, seen)
    if not saved then
        return { (not seen or next(seen)) and RESET or nil }
    elseif not seen then
        return { correction("nc", wilful_in(saved.nc), {}) }
    end
    local orders = {}
    for _, kind in ipairs({ "co", "nc" }) do
        orders[#orders + 1] = correction(kind, names_in(saved[kind]), names_in(seen[kind]))
    end
    return orders
end

-- Even a table that looks right proves nothing until every earlier whisper has had time to run.
local function restore(holds, hold, player, now, seen)
    local round = hold.restoring and hold.restoring.rounds or 0
    hold.restoring = { rounds = round + 1, next_at = now + ROUND_MS }
    party.leave_pools(holds, hold, player)
    if round >= MOST_ROUNDS then
        hold.saved = not seen and hold.saved -- if it has refused its own, its defaults must do
        log.problem("the pool", player:GetName() .. " has not got its strategies back yet; still trying")
    end
    local orders = corrections(hold.saved, seen)
    if seen and not orders[1] and round >= SETTLING_ROUNDS
        or seen == false and round >= 2 * SETTLING_ROUNDS then
        Holds.settle(hold)
    elseif seen or round % SETTLING_ROUNDS == 0 then
        for _, order in ipairs(orders) do
            strategies.whisper(player, order)
        end
    end
end

local function needs_a_look(hold, now)
    if hold.phase == "owed" then
        return not hold.restoring or now >= hold.restoring.next_at
    end
    return hold.saved == nil or hold.taming ~= nil and not hold.taming.is_done
end

---Takes each hold a step further. One whose bot is away, or is being played by a human, starts again later.
---@param holds Holds
function strategies.tend(holds)
    local now, present, to_look_up = clock.steady(), {}, {}
    for bot, hold in pairs(holds.by_bot) do
        local player = hold.phase ~= "settled" and humans.find_player(bot)
        if player and humans.is_bot(player)
            and engine.offers(player.Whisper, "Whisper", "no bot gets its strategies back") then
            present[hold] = player
            to_look_up[#to_look_up + 1] = needs_a_look(hold, now) and bot or nil
        else
            hold.taming, hold.restoring = nil, nil
        end
    end
    local store = to_look_up[1] and sql.saved_strategies(to_look_up)
    for hold, player in pairs(present) do
        local is_due = needs_a_look(hold, now)
        local seen = store and store[hold.bot]
        if hold.phase == "kept" then
            log.attempt("taking a bot", tame, hold, player, now, (is_due or nil) and seen)
        elseif is_due then
            log.attempt("giving a bot back", restore, holds, hold, player, now, seen)
        end
    end
end

return strategies
