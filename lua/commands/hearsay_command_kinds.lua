-- The kinds of command that are carried out at most once, one entry each. Mail, which has to arrive exactly
-- once, is in hearsay_mail.
local attention = require("hearsay_attention")
local engine = require("hearsay_engine")
local listeners = require("hearsay_listeners")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

---@class Line
---@field text string one line, safe for a client
---@field raw string the text as the command has it
---@field subject string?
---@field speaker Player? a bot
---@field listener Player? a human if the kind needs one; else whoever a speaker's command names

---@class CommandKind
---@field needs {text: boolean?, speaker: boolean?, listener: boolean?}
---@field delay (fun(command: Command): number|nil)? milliseconds to wait, from when it is first seen
---@field deliver fun(line: Line): string? returns nothing, or why it could not

---@type table<string, CommandKind>
local kinds = {}

local CHAT_PARTY, CHAT_WHISPER = 2, 7
local EVERY_LANGUAGE = 0
local MOST_NOTICE_LINES = 20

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
        if not (settings.withholds and relay.say(line.speaker, line.text, EVERY_LANGUAGE)) then
            line.speaker:Say(line.text, EVERY_LANGUAGE)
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
        local count = relay.to_humans(line.speaker, CHAT_PARTY, EVERY_LANGUAGE, line.text, group:GetMembers())
        return count == 0 and "no human is in the party" or nil
    end,
}

kinds.whisper = {
    needs = { text = true, speaker = true, listener = true },
    deliver = function(line)
        line.speaker:SendChatMessageToPlayer(CHAT_WHISPER, EVERY_LANGUAGE, line.text, line.listener)
    end,
}

kinds.notice = {
    needs = { text = true, listener = true },
    -- The login hook fires while the client shows its loading screen, and nothing tells when that is gone.
    delay = function(command)
        return command.subject == "greeting" and settings.greeting_delay or nil
    end,
    deliver = function(line)
        local sent = 0
        for part in line.raw:gmatch("[^\n]+") do
            local clean = text.chat_line(part)
            if clean ~= "" and sent < MOST_NOTICE_LINES then
                line.listener:SendBroadcastMessage(clean)
                sent = sent + 1
            end
        end
    end,
}

kinds.announce = {
    needs = { text = true },
    deliver = function(line)
        SendWorldMessage(line.text)
    end,
}

return kinds
