-- The kinds of command that are carried out at most once, one entry each. Mail, which has to arrive exactly
-- once, is in hearsay_mail.
local acts = require("hearsay_acts")
local attention = require("hearsay_attention")
local channels = require("hearsay_channels")
local charter = require("hearsay_charter")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")

---@class Line
---@field parts string[] what to send, in order: each is one line with its links, safe for a client
---@field subject string?
---@field except table<integer, true> the guids of humans who are not to get it
---@field speaker Player? a bot
---@field listener Player? a human if the kind needs one; else whoever a speaker's command names

---@class CommandKind
---@field needs {text: boolean?, speaker: boolean?, listener: boolean?}
---@field paragraphs integer? how many lines of the text stay apart; without it they are run together
---@field delay (fun(command: Command): number|nil)? milliseconds to wait, from when it is first seen
---@field deliver fun(line: Line): string? returns nothing, or why it could not

---@type table<string, CommandKind>
local kinds = {}

local CHAT_SAY, CHAT_PARTY, CHAT_GUILD, CHAT_YELL, CHAT_WHISPER = 1, 2, 4, 6, 7
local CHAT_CREATURE_SAY, CHAT_BATTLEGROUND = 12, 44
local EVERY_LANGUAGE = 0
local TOWNSFOLK_YARDS, HIGHEST_ENTRY, ANY_ATTITUDE, LIVING = 25, 0xFFFFFF, 0, 1

-- Straight to the clients. Through the chat hooks, bots would take a line as an order.
local function send(line, chat_type, readers)
    for _, part in ipairs(line.parts) do
        relay.to_humans(line.speaker, chat_type, EVERY_LANGUAGE, part, readers)
    end
end

local function humans_where(line, accepts)
    local found = {}
    for _, human in ipairs(relay.humans_among((humans.in_world()), line.except)) do
        found[#found + 1] = accepts(human) and human or nil
    end
    return found
end

local function face(line, other)
    if other then
        attention.pay(line.speaker:GetGUIDLow(), other, attention.gesture_for(line.parts[#line.parts]))
    end
end

-- A line of a scene has "scene" and its cast's guids as its subject. The cast stays, and faces the speaker.
local function turn_heads(line, reader)
    local speaker, other = line.speaker:GetGUIDLow(), nil
    for guid in ((line.subject or ""):match("^scene ([%d ]+)$") or ""):gmatch("%d+") do
        if tonumber(guid) ~= speaker then
            other = other or tonumber(guid)
            attention.pay(tonumber(guid), speaker)
        end
    end
    face(line, other or reader and reader:GetGUIDLow())
end

---Turns the heads for a line that is said aloud.
---@return Player[]|nil readers
---@return string|nil refusal
local function gather_audience(line, yards)
    if not line.speaker:IsAlive() then
        return nil, "the speaker is dead"
    elseif line.listener and listeners.distance(line.speaker, line.listener) > yards then
        return nil, "the listener is out of earshot"
    end
    local readers = relay.humans_within(line.speaker, yards, line.except)
    turn_heads(line, line.listener or readers[1])
    return readers
end

kinds.say = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        local readers, refusal = gather_audience(line, engine.say_range())
        if refusal then
            return refusal
        elseif next(line.except) or settings.withholds and line.speaker.GetPlayersInRange then
            return send(line, CHAT_SAY, readers)
        end
        for _, part in ipairs(line.parts) do
            line.speaker:Say(part, EVERY_LANGUAGE)
        end
    end,
}

kinds.yell = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        local readers, refusal = gather_audience(line, engine.yell_range())
        return refusal or send(line, CHAT_YELL, readers)
    end,
}

kinds.party = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        local group = line.speaker:GetGroup()
        if not group then
            return "the speaker is in no party"
        elseif line.listener and not group:IsMember(line.listener:GetGUID()) then
            return "the listener is not in the party"
        end
        local readers = relay.humans_among(group:GetMembers(), line.except)
        if not readers[1] then
            return "no human is in the party"
        end
        send(line, CHAT_PARTY, readers)
        local other = line.listener or readers[1]
        face(line, listeners.distance(line.speaker, other) <= engine.say_range() and other:GetGUIDLow())
    end,
}

kinds.guild = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        local guild = line.speaker:GetGuildId()
        if guild == 0 then
            return "the speaker is in no guild"
        elseif line.listener and line.listener:GetGuildId() ~= guild then
            return "the listener is not in the guild"
        end
        local readers = humans_where(line, function(human)
            return human:GetGuildId() == guild
        end)
        send(line, CHAT_GUILD, readers)
        return not readers[1] and "no human is in the guild" or nil
    end,
}

local function tell_battleground(line)
    local group = line.speaker:GetGroup()
    if not group or not group:IsBGGroup() then
        return "the speaker is in no battleground"
    elseif line.listener and not group:IsMember(line.listener:GetGUID()) then
        return "the listener is not in the speaker's channel"
    end
    local readers = relay.humans_among(group:GetMembers(), line.except)
    send(line, CHAT_BATTLEGROUND, readers)
    return not readers[1] and "no human is in the channel" or nil
end

kinds.channel = {
    needs = { text = true, speaker = true },
    deliver = function(line)
        local channel, speaker, is_read = line.subject, line.speaker, false
        if channel == "battleground" then
            return tell_battleground(line)
        elseif not channels.is_known(channel) then
            return "this version of the script does not know the channel"
        elseif not channels.is_shared(channel, speaker, speaker)
            or line.listener and not channels.is_shared(channel, speaker, line.listener) then
            return "the listener is not in the speaker's channel"
        end
        for _, reader in ipairs(humans_where(line, function(human)
            return channels.is_shared(channel, speaker, human)
        end)) do
            for _, part in ipairs(line.parts) do
                is_read = channels.send(channel, speaker, part, reader) or is_read
            end
        end
        return not is_read and "no human is in the channel" or nil
    end,
}

kinds.emote = { needs = { text = true, speaker = true }, deliver = acts.emote }

kinds.order = { needs = { text = true, speaker = true, listener = true }, deliver = acts.order }

kinds.charter = { needs = { text = true, speaker = true }, deliver = charter.found }

kinds.townsfolk = {
    needs = { text = true, listener = true },
    deliver = function(line)
        local entry, npc = tonumber((line.subject or ""):match("^%d+$") or 0), nil
        if entry < 1 or entry > HIGHEST_ENTRY then
            return "no creature given"
        end
        for _, creature in ipairs(line.listener:GetCreaturesInRange(TOWNSFOLK_YARDS, entry, ANY_ATTITUDE,
            LIVING)) do
            if not npc or line.listener:GetDistance(creature) < line.listener:GetDistance(npc) then
                npc = creature
            end
        end
        if not npc then
            return "the creature is out of earshot"
        end
        for _, part in ipairs(line.parts) do
            npc:SendChatMessageToPlayer(CHAT_CREATURE_SAY, EVERY_LANGUAGE, part, line.listener)
        end
    end,
}

kinds.whisper = {
    needs = { text = true, speaker = true, listener = true },
    deliver = function(line)
        send(line, CHAT_WHISPER, { line.listener })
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
        local readers = next(line.except) and relay.humans_among((humans.in_world()), line.except)
        for _, part in ipairs(line.parts) do
            if not readers then
                SendWorldMessage(part)
            end
            for _, reader in ipairs(readers or {}) do
                reader:SendBroadcastMessage(part)
            end
        end
    end,
}

return kinds
