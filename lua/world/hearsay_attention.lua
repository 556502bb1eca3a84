-- A bot that is spoken to, or speaks aloud, stops and turns to the other for a few seconds, and may
-- gesture. Its AI is not told: each walk or turn that it begins is only cancelled, so there is nothing to
-- undo after a reload. World thread only.
local clock = require("hearsay_clock")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local pool = require("hearsay_pool")

local attention = {}

local SPAN_MS = 8000 -- two lines of a scene, or most waits for a model
local TURNING_MS = 150 -- a gesture waits for the turn, which would cut it short
local STEP_YARDS = 0.05
local TALK, GESTURES = 1, { ["!"] = 5, ["！"] = 5, ["?"] = 6, ["？"] = 6 }
local NEEDED = "MoveClear MoveStop SetFacingToObject IsInCombat HasUnitState"

---@alias Attention {to: integer, since: number, gesture: integer?, x: number?, y: number?, facing: number?}

---@type table<integer, Attention> by guid
local attentive = {}

---@param bot integer a guid
---@param other integer the guid of the one to face
---@param gesture integer|nil an animation, by its id in Emotes.dbc
function attention.pay(bot, other, gesture)
    attentive[bot] = { to = other, since = clock.steady(), gesture = gesture }
end

---@param line string
---@return integer gesture that goes with saying it
function attention.gesture_for(line)
    for mark, gesture in pairs(GESTURES) do
        if line:gsub("[\"') ]+$", ""):sub(-#mark) == mark then
            return gesture
        end
    end
    return TALK
end

local function is_free(bot)
    return humans.is_bot(bot) and engine.offers_all(bot, NEEDED, "bots walk on while they speak")
        and bot:IsAlive() and not bot:IsInCombat()
        and not describe.is_in_flight(bot) and not describe.in_battleground(bot)
        and not pool.is_holding(bot:GetGUIDLow())
end

local function hold_still(bot, state, other)
    local x, y, facing = bot:GetX(), bot:GetY(), bot.GetO and bot:GetO()
    if state.x and math.abs(x - state.x) + math.abs(y - state.y) < STEP_YARDS and facing == state.facing then
        return
    elseif not is_free(bot) then
        return
    end
    state.x, state.y, state.facing = x, y, facing
    -- A human's companion keeps up with them. Turning does nothing to one that is on the move.
    if not humans.involve(bot) then
        bot:MoveClear()
        bot:MoveStop()
    end
    bot:SetFacingToObject(other)
end

local function make_gesture(bot, state)
    if state.gesture and clock.steady() - state.since >= TURNING_MS then
        if is_free(bot) and engine.offers(bot.PerformEmote, "PerformEmote", "bots do not gesture") then
            bot:PerformEmote(state.gesture)
        end
        state.gesture = nil
    end
end

---Call every tick.
function attention.update()
    for guid, state in pairs(attentive) do
        local bot, other = humans.find_player(guid), humans.find_player(state.to)
        attentive[guid] = nil -- so that an error below does not repeat at every tick
        if bot and other and clock.steady() - state.since < SPAN_MS
            and listeners.distance(bot, other) < math.huge then
            hold_still(bot, state, other)
            make_gesture(bot, state)
            attentive[guid] = state
        end
    end
end

return attention
