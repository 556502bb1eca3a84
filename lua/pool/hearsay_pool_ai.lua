-- The ways to reach a bot's AI. Newer engines hand it over, and then a change of strategies acts at once and
-- is not saved. Elsewhere the bot whispers an order to itself, which runs at the AI's next tick and reports
-- nothing.
local engine = require("hearsay_engine")

local ai = {}

local CHAT_WHISPER, EVERY_LANGUAGE = 7, 0
local STATES = { co = 0, nc = 1 }

-- The object must not be kept from one call of the timer to the next.
local function ai_of(player)
    return player.GetBotAI and player:GetBotAI()
end

---@param player Player
---@return boolean
function ai.is_at_hand(player)
    return ai_of(player) ~= nil
end

---An order as a player would type it. A whisper fires hook 19, which passes over orders.
---@param player Player
---@param order string
---@param from Player|nil whose order it is; the bot's own unless given
function ai.tell(player, order, from)
    local own, line = ai_of(player), engine.command_prefix() .. order
    if own then
        own:HandleCommand(CHAT_WHISPER, line, from or player)
    else
        local sender = from or player
        sender:Whisper(line, EVERY_LANGUAGE, player)
    end
end

---Makes the AI tick now, with its strategies for peace. Left alone, it takes up to 3 s, and 20 s in a town.
---The AI also drops its walk and its target, and finds the target again.
---@param player Player
function ai.hurry(player)
    local own = ai_of(player)
    if own then
        own:Reset(true)
    else
        ai.tell(player, "reset")
    end
end

---@param player Player
---@param kind "co"|"nc" in or out of combat
---@param changes string "+a,-b"
function ai.change(player, kind, changes)
    local own = ai_of(player)
    if own then
        own:ChangeStrategy(changes, STATES[kind])
    else
        ai.tell(player, kind .. " " .. changes)
    end
end

---@param player Player one whose AI is at hand
---@param kind "co"|"nc"
---@return string strategies those that the bot runs on now, as "+a,+b"
function ai.strategies(player, kind)
    return "+" .. table.concat(ai_of(player):GetStrategies(STATES[kind]), ",+")
end

---Gives the bot its default strategies, and leaves the saved ones alone.
---@param player Player one whose AI is at hand
function ai.reset_strategies(player)
    ai_of(player):ResetStrategies(false)
end

return ai
