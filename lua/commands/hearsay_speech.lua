-- Says one command's line in the game. Each kind is a function that returns nothing, or why it could not.
local attention = require("hearsay_attention")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

local speech = {}

local CHAT_PARTY, CHAT_WHISPER = 2, 7
local EVERY_LANGUAGE = 0
local MOST_NOTICE_LINES = 20

---@class Line
---@field text string one line, safe for a client
---@field raw string the text as the command has it
---@field subject string?
---@field speaker Player?
---@field listener Player?

---@type table<string, {needs_speaker: boolean?, needs_listener: boolean?, deliver: fun(line: Line): string?}>
local KINDS = {
    say = { needs_speaker = true },
    party = { needs_speaker = true },
    whisper = { needs_speaker = true, needs_listener = true },
    notice = { needs_listener = true },
    announce = {},
}

-- A line of a scene has "scene" and its cast's guids as its subject. They all stay for it, and face each
-- other.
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

function KINDS.say.deliver(line)
    if not line.speaker:IsAlive() then
        return "the speaker is dead"
    elseif line.listener and listeners.distance(line.speaker, line.listener) > engine.say_range() then
        return "the listener is out of earshot"
    end
    turn_heads(line)
    if not (settings.withholds and relay.say(line.speaker, line.text, EVERY_LANGUAGE)) then
        line.speaker:Say(line.text, EVERY_LANGUAGE)
    end
end

-- Party chat and whispers go straight to a client. Through the chat hooks, bots would take them as orders.
function KINDS.party.deliver(line)
    local group = line.speaker:GetGroup()
    if not group then
        return "the speaker is in no party"
    elseif line.listener and not group:IsMember(line.listener:GetGUID()) then
        return "the listener is not in the party"
    end
    local was_heard = false
    for _, member in ipairs(group:GetMembers()) do
        if not humans.is_bot(member) then
            line.speaker:SendChatMessageToPlayer(CHAT_PARTY, EVERY_LANGUAGE, line.text, member)
            was_heard = true
        end
    end
    return not was_heard and "no human is in the party" or nil
end

function KINDS.whisper.deliver(line)
    line.speaker:SendChatMessageToPlayer(CHAT_WHISPER, EVERY_LANGUAGE, line.text, line.listener)
end

function KINDS.notice.deliver(line)
    local sent = 0
    for part in line.raw:gmatch("[^\n]+") do
        local clean = text.chat_line(part)
        if clean ~= "" and sent < MOST_NOTICE_LINES then
            line.listener:SendBroadcastMessage(clean)
            sent = sent + 1
        end
    end
end

function KINDS.announce.deliver(line)
    SendWorldMessage(line.text)
end

local function guid_in(column)
    local guid = tonumber(column or 0)
    return guid ~= 0 and guid or nil
end

---World thread only.
---@param command Command
---@return string|nil refusal why nothing was said
function speech.deliver(command)
    local kind = KINDS[command.kind]
    if not kind then
        return "this version of the script does not know the kind"
    end
    local line = { raw = command.text, text = text.chat_line(command.text), subject = command.subject }
    if line.text == "" then
        return "nothing to say"
    end

    local speaker_guid, listener_guid = guid_in(command.speaker_guid), guid_in(command.target_guid)
    if kind.needs_speaker then
        line.speaker = speaker_guid and humans.find_player(speaker_guid)
        if not line.speaker then
            return speaker_guid and "the speaker is offline" or "no speaker given"
        elseif not humans.is_bot(line.speaker) then
            return "the speaker is not a bot"
        end
    end
    if kind.needs_listener or kind.needs_speaker and listener_guid then
        line.listener = listener_guid and humans.find_player(listener_guid)
        if not line.listener then
            return listener_guid and "the listener is offline" or "no listener given"
        elseif kind.needs_listener and humans.is_bot(line.listener) then
            return "the listener is a bot"
        end
    end
    return kind.deliver(line)
end

return speech
