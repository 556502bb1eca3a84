-- The realm's verbs for chat, with the hooks that each fires and the thread that it fires them on.
local World = require("realm.world")
local manners = require("realm.manners")

local chat = {}

local SAY, PARTY, RAID, YELL, WHISPER, RAID_LEADER, BATTLEGROUND, PARTY_LEADER = 1, 2, 3, 6, 7, 39, 44, 51
local EVERY_LANGUAGE, ORCISH, COMMON = 0, 1, 7
local YELL_YARDS = 300

-- A client's packet is handled on the world thread; a bot's AI runs on its map's.
local function thread_of(speaker)
    return speaker.is_bot and speaker.map or nil
end

local function language_of(speaker)
    return speaker.language or World.is_horde(speaker) and ORCISH or COMMON
end

-- A command without its dot, a player's or the console's (nil). The game gets it unless a script takes it.
function chat.run_command(realm, player, command, prefix)
    if not realm.engine:fire("player", 42, nil, player, command) then
        table.insert(realm.game_commands, (prefix or ".") .. command)
    end
end

-- A typed line that starts with one `.` or `!` goes to the command hook, and no further.
local function ran_as_command(realm, speaker, text)
    if speaker.is_bot or not text:find("^[.!][^.! ]") then
        return false
    end
    realm:run_command(speaker, text:sub(2), text:sub(1, 1))
    return true
end

local function players_within(realm, speaker, yards)
    return realm.world:players_where(function(player)
        return player.map == speaker.map and World.distance(player, speaker) <= yards
    end)
end

-- Everyone who would hear the speaker's say, the speaker included.
function chat.in_say_range(realm, speaker)
    return players_within(realm, speaker, tonumber(realm.config["ListenRange.Say"]) or 40)
end

-- Whether a script has kept the line from the game.
local function is_taken(realm, hook, speaker, text, ...)
    realm.clients.typed = text
    local is_swallowed = realm.engine:fire("player", hook, thread_of(speaker), speaker, text, ...)
    realm.clients.typed = nil
    return is_swallowed
end

local function speak_aloud(realm, speaker, text, chat_type, channel, listeners)
    if not ran_as_command(realm, speaker, text) and speaker.life == "alive"
        and not is_taken(realm, 18, speaker, text, chat_type, language_of(speaker)) then
        realm.clients:relay(listeners, channel, text, speaker)
        manners.overhear(realm, speaker, text)
    end
end

function chat.say(realm, speaker, text)
    speak_aloud(realm, speaker, text, SAY, "say", realm:in_say_range(speaker))
end

function chat.yell(realm, speaker, text)
    speak_aloud(realm, speaker, text, YELL, "yell", players_within(realm, speaker, YELL_YARDS))
end

-- Playerbots gets the line after the scripts do, and then the speaker does not see their own whisper.
function chat.whisper(realm, speaker, receiver, text)
    if ran_as_command(realm, speaker, text)
        or is_taken(realm, 19, speaker, text, WHISPER, EVERY_LANGUAGE, receiver) then
        return
    end
    realm.clients:relay({ receiver }, "whisper", text, speaker)
    if receiver.is_bot then
        manners.hear(realm, receiver, speaker, text, true)
    end
end

-- A bot's line goes straight to the clients, past the hooks. Party chat stays in the speaker's `subgroup`.
local function tell_group(realm, speaker, text, chat_type, channel)
    local group = assert(speaker.group, speaker.name .. " is in no group")
    if ran_as_command(realm, speaker, text) or not speaker.is_bot
        and is_taken(realm, 20, speaker, text, chat_type, language_of(speaker), group) then
        return
    end
    realm.clients:relay(realm.world:players_where(function(player)
        return player.group == group and (channel ~= "party" or player.subgroup == speaker.subgroup)
    end), channel, text, speaker)
    for _, member in ipairs(speaker.is_bot and {} or group.members) do
        if member.is_bot and member.is_online then
            manners.hear(realm, member, speaker, text, false)
        end
    end
end

local function is_leader(player)
    return player.group and player.group.members[1] == player
end

function chat.tell_party(realm, speaker, text)
    tell_group(realm, speaker, text, is_leader(speaker) and PARTY_LEADER or PARTY, "party")
end

-- `chat_type` is for a raid warning, 40.
function chat.tell_raid(realm, speaker, text, chat_type)
    tell_group(realm, speaker, text, chat_type or is_leader(speaker) and RAID_LEADER or RAID, "raid")
end

function chat.tell_battleground(realm, speaker, text)
    tell_group(realm, speaker, text, BATTLEGROUND, "battleground")
end

-- An addon's whisper to `receiver`, or with none its message to the party. mod-ale turns these away from
-- the chat hooks; an engine with the option `addon_language` does not.
function chat.send_addon_data(realm, speaker, text, receiver)
    local chat_type, target = receiver and WHISPER or PARTY, receiver or speaker.group
    local language = realm.options.addon_language
    if language then
        realm.engine:fire("player", receiver and 19 or 20, nil, speaker, text, chat_type, language, target)
    else
        local prefix, message = text:match("^([^\t]*)\t?(.*)$")
        realm.engine:fire("server", 30, nil, speaker, chat_type, prefix, message, target)
    end
end

return chat
