-- Takes from a held bot the strategies that would lead it away, and keeps them away. Playerbots rewrites a
-- bot's rows once for each name in a whisper, so names are spent sparingly.
local ai = require("hearsay_pool_ai")
local party = require("hearsay_pool_party")
local store = require("hearsay_pool_store")

local taking = {}

local WILFUL, wilful_in = store.WILFUL, store.wilful_in
-- The strategies that a reset may bring back.
local WILFUL_BY_DEFAULT = { "grind", "new rpg", "rpg", "move random", "follow", "bg", "lfg", "group", "duel",
    "start duel", "pvp" }
-- Any one name makes the AI save all that it runs on, which a reset does not.
local TAKING_PROBE = { "follow" }

local SLOWEST_AI_MS = 12000 -- the AI of a bot that is far from every human may tick only once in 10 s
local HURRIED_MS = 400 -- ample for an AI that was told to tick at once
local GATHERING_MS = 500 -- for further changes, and for the reset that follows them
local SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS = 2000, 16000
local UNSEEN_TAMING_MS = 1000
local LOOK_MS, LOOKING_MS = 1000, 30000

---@class Backoff a pause that doubles for as long as it is needed
---@field ends_at number
---@field pause number

---@class Taming
---@field since number|nil the first whisper, if it takes any
---@field whispered_at number the last
---@field looked_at number
---@field circumstances string|nil
---@field check_at number|nil after a change of circumstances
---@field recheck_at number|nil
---@field retries Backoff
---@field drifts Backoff
---@field has_drifted boolean|nil
---@field is_blind boolean|nil whether the table is out of sight
---@field wilful string[]|nil those that the table last showed
---@field was_wild boolean|nil whether the table has shown anything but a tame bot
---@field is_done boolean|nil
---@field has_halted boolean|nil
---@field levelling {to: integer, step: integer, next_at: number}|nil

local function new_backoff()
    return { ends_at = -math.huge, pause = 0 }
end

local function take_turn(backoff, now)
    if now < backoff.ends_at then
        return false
    end
    local is_afresh = now - backoff.ends_at > LONGEST_PAUSE_MS
    backoff.pause = is_afresh and SHORTEST_PAUSE_MS or math.min(backoff.pause * 2, LONGEST_PAUSE_MS)
    backoff.ends_at = now + backoff.pause
    return true
end

local function circumstances_of(player)
    local id, leader = party.of(player)
    return table.concat({ id, leader, player:GetLevel(), tostring(player:IsAlive()) }, " ")
end

local function take_away(hold, player, now, names)
    hold.is_touched, hold.taming.whispered_at = true, now
    ai.change(player, "nc", "-" .. table.concat(names, ",-"))
end

local function begin_taming(hold, player, now, seen)
    local taming = { since = now, looked_at = now, circumstances = circumstances_of(player),
        retries = new_backoff(), drifts = new_backoff(), is_blind = seen == false }
    local wilful = wilful_in(seen and seen.nc)
    hold.taming, taming.was_wild = taming, wilful[1] ~= nil or seen and not seen.nc
    if wilful[1] or taming.is_blind then
        take_turn(taming.retries, now)
    end
    take_away(hold, player, now, taming.is_blind and WILFUL or wilful[1] and wilful or TAKING_PROBE)
    ai.hurry(player)
end

local function take_in(taming, now, seen)
    local has_waited = now - taming.since >= UNSEEN_TAMING_MS
    taming.looked_at, taming.is_blind = now, seen == false
    taming.wilful = seen and seen.nc and wilful_in(seen.nc) or nil
    local is_tame = taming.wilful and not taming.wilful[1]
    if is_tame and taming.was_wild then
        -- The last whisper worked, so the next need not wait longer than the first did.
        taming.retries.pause = SHORTEST_PAUSE_MS / 2
    end
    taming.is_done = taming.is_done or is_tame and (taming.was_wild or has_waited)
        or taming.is_blind and has_waited
    taming.was_wild = not is_tame
end

-- Playerbots resets a bot's strategies on many occasions, most often just after its party has changed.
-- A slow AI may run the first check and then the reset in one tick, hence the second.
local function is_check_due(taming, player, now)
    local circumstances = circumstances_of(player)
    if circumstances ~= taming.circumstances then
        ai.hurry(player)
        taming.circumstances, taming.recheck_at = circumstances, now + SLOWEST_AI_MS
        taming.check_at = taming.check_at or math.max(now + GATHERING_MS, taming.whispered_at + LOOK_MS)
    end
    for _, key in ipairs({ "check_at", "recheck_at" }) do
        if taming[key] and now >= taming[key] then
            taming[key] = nil
            return true
        end
    end
    return false
end

local function names_to_take(taming, player, now, has_news)
    local is_due, has_drifted = is_check_due(taming, player, now), taming.has_drifted
    taming.has_drifted = nil
    if not taming.is_blind and taming.looked_at <= taming.whispered_at
        and now - taming.whispered_at >= 2 * SHORTEST_PAUSE_MS then
        -- While the table gives no answer, the worst is assumed.
        return take_turn(taming.retries, now) and WILFUL_BY_DEFAULT or nil
    elseif taming.wilful and taming.wilful[1] then
        return (is_due or has_news and take_turn(taming.retries, now)) and taming.wilful or nil
    elseif not (taming.wilful or taming.is_blind) and (taming.was_wild or not taming.is_done) then
        -- The probe has not shown, or a reset has erased the rows. Naming all spares a slow AI a second tick.
        local is_late = now - taming.whispered_at >= SHORTEST_PAUSE_MS
        return is_due and TAKING_PROBE
            or is_late and take_turn(taming.retries, now) and WILFUL_BY_DEFAULT or nil
    elseif is_due then
        return taming.is_blind and WILFUL_BY_DEFAULT or TAKING_PROBE
    elseif has_drifted and not taming.check_at and now - taming.whispered_at >= LOOK_MS
        and take_turn(taming.drifts, now) then
        return not taming.is_blind and TAKING_PROBE
            or taming.drifts.pause > SHORTEST_PAUSE_MS and WILFUL or WILFUL_BY_DEFAULT
    end
end

-- With a new level the AI would teleport to a zone that suits it. A passive one lets the occasion go by.
local LEVELLING = {
    function(player)
        ai.change(player, "nc", "+passive")
    end,
    function(player, level)
        player:SetLevel(level)
    end,
    function(player)
        ai.change(player, "nc", "-passive")
    end,
}

-- Levelling starts only when no reset is to be feared, which would end the passiveness.
---@return boolean is_under_way
local function go_on_levelling(taming, player, now)
    local levelling = taming.levelling
    if not levelling or levelling.step == 1 and (taming.check_at or now - taming.whispered_at < HURRIED_MS
        or circumstances_of(player) ~= taming.circumstances) then
        return false
    elseif now >= levelling.next_at then
        LEVELLING[levelling.step](player, levelling.to)
        ai.hurry(player)
        levelling.step, levelling.next_at, taming.whispered_at = levelling.step + 1, now + HURRIED_MS, now
        taming.levelling = LEVELLING[levelling.step] and levelling
    end
    return true
end

-- The AI shows what it runs on, so a reset is undone at the next poll.
local function tame_directly(hold, player, now)
    local wilful, circumstances = wilful_in(ai.strategies(player, "nc")), circumstances_of(player)
    hold.taming, hold.is_touched = hold.taming or { is_done = true }, true
    if circumstances ~= hold.taming.circumstances then
        hold.taming.circumstances, hold.taming.whispered_at = circumstances, now
        ai.hurry(player)
    end
    if wilful[1] then
        ai.change(player, "nc", "-" .. table.concat(wilful, ",-"))
    end
end

---@param hold Hold one that is kept
---@param player Player
---@param now number
---@param seen Saved|false|nil false if the table is out of sight, nil if it was not read or not believed
function taking.step(hold, player, now, seen)
    local taming, is_direct = hold.taming, ai.is_at_hand(player)
    if hold.saved == nil and seen == false and is_direct then
        hold.saved = { co = ai.strategies(player, "co"), nc = ai.strategies(player, "nc") }
    elseif hold.saved == nil and seen ~= nil then
        hold.saved = seen and seen.nc and seen or false
    elseif taming and go_on_levelling(taming, player, now) then
        return
    elseif is_direct and (taming or hold.is_recorded) then
        tame_directly(hold, player, now)
    elseif taming then
        if seen ~= nil then
            take_in(taming, now, seen)
        end
        local has_changed = taming.check_at
        local names = names_to_take(taming, player, now, seen ~= nil)
        if names then
            take_away(hold, player, now, names)
        end
        if names and has_changed then
            ai.hurry(player)
        end
    elseif hold.is_recorded and seen ~= nil then
        begin_taming(hold, player, now, seen)
    end
end

---@param hold Hold
---@param now number
---@return boolean|nil
function taking.needs_a_look(hold, now)
    local taming = hold.taming
    if not taming then
        return hold.saved == nil or hold.is_recorded
    elseif not taming.since then
        return false -- it was tamed directly
    elseif not taming.is_done then
        return true
    end
    local age = now - taming.whispered_at
    return not taming.is_blind and (age < SHORTEST_PAUSE_MS
        or now - taming.looked_at >= LOOK_MS and (age < LOOKING_MS or taming.was_wild))
end

---To be called when a bot moves as the pool has not told it to, which is all that shows of some resets.
---@param hold Hold one that is tamed
function taking.note_drift(hold)
    hold.taming.has_drifted = true
end

---To be called after what may reset its strategies, and be over by the next poll: a party, or a teleport.
---@param hold Hold
function taking.note_upheaval(hold)
    if hold.taming then
        hold.taming.circumstances = nil
    end
end

---The bot's level changes within a second or two.
---@param hold Hold one that is tamed
---@param level integer
function taking.set_level(hold, level)
    local levelling = hold.taming.levelling or { step = 1, next_at = 0 }
    levelling.to, levelling.step = level, math.min(levelling.step, 2)
    hold.taming.levelling = levelling
end

return taking
