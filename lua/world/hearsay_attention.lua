-- A bot that is spoken to, or speaks aloud, stops and turns to the other for a few seconds. Its AI is not
-- told: each walk or turn that it begins is only cancelled, so there is nothing to undo after a reload.
-- World thread only.
local clock = require("hearsay_clock")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local pool = require("hearsay_pool")

local attention = {}

local SPAN_MS = 8000 -- two lines of a scene, or most waits for a model
local STEP_YARDS = 0.05
local NEEDED = "MoveClear MoveStop SetFacingToObject IsInCombat HasUnitState"

---@type table<integer, {to: integer, ends_at: number, x: number?, y: number?, facing: number?}> by guid
local attentive = {}

---@param bot integer a guid
---@param other integer the guid of the one to face
function attention.pay(bot, other)
    attentive[bot] = { to = other, ends_at = clock.steady() + SPAN_MS }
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

---Call every tick.
function attention.update()
    for guid, state in pairs(attentive) do
        local bot, other = humans.find_player(guid), humans.find_player(state.to)
        attentive[guid] = nil -- so that an error below does not repeat at every tick
        if bot and other and clock.steady() < state.ends_at
            and listeners.distance(bot, other) < math.huge then
            hold_still(bot, state, other)
            attentive[guid] = state
        end
    end
end

return attention
