-- The kinds of command that are carried out at most once, one entry each. Mail, which has to arrive exactly
-- once, is in hearsay_mail.
local attention = require("hearsay_attention")
local engine = require("hearsay_engine")
local listeners = require("hearsay_listeners")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")

---@class Line
---@field parts string[] what to send, in order: each is one line with its links, safe for a client
---@field subject string?
---@field speaker Player? a bot
---@field listener Player? a human if the kind needs one; else whoever a speaker's command names

---@class CommandKind
---@field needs {text: boolean?, speaker: boolean?, listener: boolean?}
---@field paragraphs integer? how many lines of the text stay apart; without it they are run together
---@field delay (fun(command: Command): number|nil)? milliseconds to wait, from when it is first seen
---@field deliver fun(line: Line): string? returns nothing, or why it could not

---@type table<string, CommandKind>
local kinds = {}

local CHAT_PARTY, CHAT_WHISPER = 2, 7
local EVERY_LANGUAGE = 0

-- A line of a scene has "scene" and its cast's guids as its subject. The cast stays, and faces the speaker.
local function turn_heads(line)
    local speaker, other = line.speaker:GetGUIDLow(), nil
    for guid in ((line.subject or ""):match("^scene ([%d ]+)$") or ""):gmatch("%d+") do
        if tonumber(guid) ~= speaker then
            other = other or tonumber(guid)
            attention.pay(tonumber(guid), speaker)
        end
    end
    other = other or line.listener and line.listener:GetGUIDLow()
    if other then
        attention.pay(speaker, other)
    end
end

kinds.say = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        if not line.speaker:IsAlive() then
            return "the speaker is dead"
        elseif line.listener and listeners.distance(line.speaker, line.listener) > engine.say_range() then
            return "the listener is out of earshot"
        end
        turn_heads(line)
        for _, part in ipairs(line.parts) do
            if not (settings.withholds and relay.say(line.speaker, part, EVERY_LANGUAGE)) then
                line.speaker:Say(part, EVERY_LANGUAGE)
            end
        end
    end,
}

-- Party chat and whispers go straight to a client. Through the chat hooks, bots would take them as orders.
kinds.party = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        local group = line.speaker:GetGroup()
        if not group then
            return "the speaker is in no party"
        elseif line.listener and not group:IsMember(line.listener:GetGUID()) then
            return "the listener is not in the party"
        end
        for _, part in ipairs(line.parts) do
            if relay.to_humans(line.speaker, CHAT_PARTY, EVERY_LANGUAGE, part, group:GetMembers()) == 0 then
                return "no human is in the party"
            end
        end
    end,
}

kinds.whisper = {
    needs = { text = true, speaker = true, listener = true },
    deliver = function(line)
        for _, part in ipairs(line.parts) do
            line.speaker:SendChatMessageToPlayer(CHAT_WHISPER, EVERY_LANGUAGE, part, line.listener)
        end
    end,
}

kinds.notice = {
    needs = { text = true, listener = true },
    paragraphs = 20,
    -- The login hook fires while the client shows its loading screen, and nothing tells when that is gone.
    delay = function(command)
        return command.subject == "greeting" and settings.greeting_delay or nil
    end,
    deliver = function(line)
        for _, part in ipairs(line.parts) do
            line.listener:SendBroadcastMessage(part)
        end
    end,
}

kinds.announce = {
    needs = { text = true },
    deliver = function(line)
        for _, part in ipairs(line.parts) do
            SendWorldMessage(part)
        end
    end,
}

return kinds
