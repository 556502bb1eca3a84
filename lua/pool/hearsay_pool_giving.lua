-- Gives a bot that the pool has let go its own strategies back, in rounds, until they are seen to be back.
local Holds = require("hearsay_pool_holds")
local ai = require("hearsay_pool_ai")
local clock = require("hearsay_clock")
local eligibility = require("hearsay_pool_eligibility")
local engine = require("hearsay_engine")
local log = require("hearsay_log")
local party = require("hearsay_pool_party")
local store = require("hearsay_pool_store")

local giving = {}

local names_in = store.names_in

-- Any one name makes the AI save all that it runs on, which a reset does not.
local GIVING_PROBE = "nc +chat"
local RESET = "reset botAI"
local LONGEST_WHISPER = 255

local LOOK_MS, ROUND_MS = 1000, 3000
local SETTLING_ROUNDS = 4 -- these outlast the slowest AI
local MOST_ROUNDS = 20

---@class Restoring
---@field rounds integer
---@field next_at number
---@field is_waiting boolean|nil for a human to let it go
---@field said string|nil the last whispers
---@field said_in integer|nil their round

-- As "-a,+b". What does not fit in `room` bytes is left for the next round.
local function difference(wanted, actual, room)
    local changes = ""
    local function add(sign, names, except)
        for _, name in ipairs(names) do
            if not except[name] and #changes + #name + 1 <= room then
                changes = changes .. "," .. sign .. name
            end
        end
    end
    add("-", actual, wanted)
    add("+", wanted, actual)
    return changes ~= "" and changes:sub(2) or nil
end

local function correction(kind, wanted, actual)
    local changes = difference(wanted, actual, LONGEST_WHISPER - #engine.command_prefix() - #kind - 1)
    return changes and kind .. " " .. changes
end

local function restore_directly(saved, player)
    ai.reset_strategies(player)
    for _, kind in ipairs(saved and { "co", "nc" } or {}) do
        local changes = difference(names_in(saved[kind]), names_in(ai.strategies(player, kind)), math.huge)
        if changes then
            ai.change(player, kind, changes)
        end
    end
end

---A human would read a reset's "AI was reset to defaults", and the bot's own strategies would lead it away
---from them. So the bot only follows, and gets the rest when they part.
---@param holds Holds
---@param hold Hold
---@param player Player
---@return boolean|nil
function giving.waits_for_human(holds, hold, player)
    local group = eligibility.is_engine_able() and player:GetGroup()
    local must_wait = group and eligibility.may_have_human(group, holds)
    if must_wait then
        -- Only as the bot leaves the pool: after that, its strategies are the human's choice.
        if hold.taming then
            ai.change(player, "nc", "+follow,-passive")
        end
        hold.taming, hold.restoring = nil, { is_waiting = true }
    elseif hold.restoring and hold.restoring.is_waiting then
        -- Playerbots resets the bot too at the parting, and has to forget its master first.
        hold.restoring = { rounds = 0, next_at = clock.steady() + ROUND_MS }
    end
    return must_wait
end

-- At most one whisper of each kind: of two that arrive in one tick, the AI keeps only the later.
local function corrections(saved, seen)
    if not saved then
        return { (not seen or next(seen)) and RESET or nil }
    elseif not seen then
        return { correction("nc", store.wilful_in(saved.nc), {}) }
    elseif not seen.nc then
        return { GIVING_PROBE }
    end
    local orders = {}
    for _, kind in ipairs({ "co", "nc" }) do
        orders[#orders + 1] = correction(kind, names_in(saved[kind]), names_in(seen[kind]))
    end
    return orders
end

---Even a table that looks right proves nothing until every earlier whisper has had time to run.
---@param holds Holds
---@param hold Hold one that is owed
---@param player Player
---@param now number
---@param read Saved|false|nil false if the table is out of sight
function giving.step(holds, hold, player, now, read)
    local restoring = hold.restoring or { rounds = 0, next_at = now }
    local round, seen = restoring.rounds, read and store.believed(hold, read, now)
    hold.taming, hold.restoring = nil, restoring
    -- Leaving a party resets the AI, which would undo a whisper of this round.
    if party.leave_pools(holds, hold, player) and read then
        hold.doubt, restoring.next_at = nil, now + LOOK_MS
        return
    elseif read and not seen then
        return
    end
    restoring.rounds, restoring.next_at = round + 1, now + ROUND_MS
    -- Then the table is all that may still differ, as the end of a party erases a bot's rows.
    if ai.is_at_hand(player) and (round == 0 or hold.saved) then
        restore_directly(hold.saved, player)
    end
    if round >= MOST_ROUNDS then
        hold.saved = not seen and hold.saved -- if it has refused its own, its defaults must do
        log.problem("the pool", player:GetName() .. " has not got its strategies back yet; still trying")
    end
    local is_untouched = seen == false and hold.saved and ai.is_at_hand(player)
    local orders = is_untouched and {} or corrections(hold.saved, seen)
    local said = table.concat(orders, "\n")
    if seen and not orders[1] and round >= SETTLING_ROUNDS
        or seen == false and round >= 2 * SETTLING_ROUNDS then
        Holds.settle(hold)
    elseif said ~= restoring.said or round - restoring.said_in >= SETTLING_ROUNDS then
        restoring.said, restoring.said_in = said, round
        for _, order in ipairs(orders) do
            hold.doubt = nil
            ai.tell(player, order)
        end
    end
end

---@param hold Hold
---@param now number
---@return boolean
function giving.needs_a_look(hold, now)
    return not hold.restoring or now >= hold.restoring.next_at
end

return giving
