-- A human's line of chat. Talk that a bot heard becomes an event, and a say, a whisper or a party line is
-- then kept from playerbots. Orders and addons' reports pass untouched, and cost nothing. Each filter returns
-- the talk, or nothing.
--
-- A line typed in a client arrives on the world thread while the maps are idle, so a party's members may be
-- touched wherever they are. A bot's line arrives on its map's thread: only the speaker is touched then.
local attention = require("hearsay_attention")
local channels = require("hearsay_channels")
local classify = require("hearsay_classify")
local connection = require("hearsay_connection")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local parties = require("hearsay_parties")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

local chat = {}

local CHAT_SAY, CHAT_GUILD, CHAT_YELL, CHAT_RAID_WARNING = 1, 4, 6, 40
local PARTY_TYPES = { [2] = "party", [51] = "party leader", [3] = "raid", [39] = "raid leader",
    [CHAT_RAID_WARNING] = "raid warning" }
local BATTLEGROUND_TYPES = { [44] = "battleground", [45] = "battleground leader" }
local TAKES_ORDERS = { whisper = true, party = true }
local ADDON_LANGUAGES = { [-1] = true, [0xFFFFFFFF] = true }

-- The roster is not asked: someone on their way out of the game may still whisper.
local function is_for_us(speaker, line, language)
    if not settings.wants_chat or not humans.is_human(speaker) or ADDON_LANGUAGES[language] or line == "" then
        return false
    end
    local prefix = engine.command_prefix()
    return prefix == "" or line:sub(1, #prefix) ~= prefix
end

-- Yells, the guild and the channels, where a hidden GM's lines would give them away.
local function is_for_us_at_large(speaker, line, language)
    return settings.wants_play and is_for_us(speaker, line, language) and not describe.is_hidden_gm(speaker)
end

-- With a prefix set, playerbots ignores a bare order without a word. An addon may send dozens.
local function hint_at_prefix(speaker)
    local prefix = engine.command_prefix()
    if prefix ~= "" and humans.once_a_visit(speaker, "prefix hint") then
        local hint = settings.words.prefix:gsub("{(%l+)}", { prefix = prefix })
        speaker:SendBroadcastMessage(text.chat_line(hint))
    end
end

---@param found Listener[]
---@return Listener[] named
local function named_in(line, found)
    local folded, named = text.fold(line), {}
    for _, listener in ipairs(found) do
        if folded:find(text.fold(listener.player:GetName()), 1, true) then
            named[#named + 1] = listener
        end
    end
    return named
end

---@class Talk
---@field channel "say"|"whisper"|"party"|"yell"|"guild"|"general"|"trade"|"lfg"|"battleground"
---@field speaker Player
---@field line string
---@field bots Listener[]
---@field party_humans integer?
---@field is_request true? it reads as an order, but will not work as one
---@field relay (fun(): boolean)? sends the line to the humans alone, if it can

local function is_request(talk)
    local is_parsed = TAKES_ORDERS[talk.channel] and engine.command_prefix() == ""
    return (TAKES_ORDERS[talk.channel] or talk.channel == "say" or talk.channel == "yell")
        and parties.has_bots(talk.speaker:GetGUIDLow()) and classify.is_lost_request(talk.line, is_parsed)
end

---@return Talk|nil
local function if_talk(talk)
    local kind = talk.bots[1]
        and classify.line(talk.line, settings.not_talk, engine.command_separator(), settings.words.also_words)
    if kind == "order" and is_request(talk) then
        talk.is_request, talk.relay = true, nil
        return talk
    elseif kind == "order" and TAKES_ORDERS[talk.channel] then
        hint_at_prefix(talk.speaker)
    end
    return kind == "talk" and talk or nil
end

local function bots_who_understand(speaker, yards)
    local is_understood_by_all = engine.has_two_side_chat()
    return listeners.around(speaker, yards, function(bot)
        return is_understood_by_all or listeners.are_allies(speaker, bot)
    end)
end

---An emote of the player's own words fires the same hook, and is passed over.
function chat.filter_aloud(speaker, line, chat_type, language)
    if chat_type == CHAT_YELL and is_for_us_at_large(speaker, line, language) then
        return if_talk({ channel = "yell", speaker = speaker, line = line,
            bots = bots_who_understand(speaker, engine.yell_range()) })
    elseif chat_type ~= CHAT_SAY or not is_for_us(speaker, line, language) then
        return nil
    end
    local bots = bots_who_understand(speaker, engine.say_range())
    return if_talk({ channel = "say", speaker = speaker, line = line, bots = bots, relay = function()
        return relay.say(speaker, line, language)
    end })
end

function chat.filter_whisper(speaker, line, _, language, receiver)
    return is_for_us(speaker, line, language) and if_talk({ channel = "whisper", speaker = speaker,
        line = line, bots = listeners.among(speaker, { receiver }), relay = function()
            return relay.whisper(speaker, line, receiver)
        end })
end

---Playerbots hands a party's line to every bot of the group: dead, far away or in another part of the raid.
function chat.filter_group(speaker, line, chat_type, language, group)
    if not (PARTY_TYPES[chat_type] and is_for_us(speaker, line, language)
            or BATTLEGROUND_TYPES[chat_type] and is_for_us_at_large(speaker, line, language))
        or not engine.offers(group.GetMembers, "GetMembers", "no bot hears party chat") then
        return nil
    end
    local members = group:GetMembers()
    local bots = listeners.among(speaker, members)
    if BATTLEGROUND_TYPES[chat_type] then
        return if_talk({ channel = "battleground", speaker = speaker, line = line, bots = bots })
    end
    -- A raid warning that names a bot orders it to run.
    return not (chat_type == CHAT_RAID_WARNING and named_in(line, bots)[1]) and if_talk({ channel = "party",
        speaker = speaker, line = line, bots = bots, party_humans = #members - #bots, relay = function()
            return relay.to_group(speaker, line, chat_type, language, group)
        end })
end

---Officers' chat fires the same hook, and is passed over.
function chat.filter_guild(speaker, line, chat_type, language, guild)
    return chat_type == CHAT_GUILD and is_for_us_at_large(speaker, line, language)
        and if_talk({ channel = "guild", speaker = speaker, line = line,
            bots = listeners.among(speaker, guild:GetMembers()) })
end

function chat.filter_channel(speaker, line, _, language, id)
    local channel = channels.BY_ID[id]
    return channel and is_for_us_at_large(speaker, line, language) and if_talk({ channel = channel,
        speaker = speaker, line = line, bots = channels.bots_with(channel, speaker, line) })
end

---A bot that the line names is always listed, and turns to one who has said its name aloud.
---@param talk Talk
---@return table[] characters
function chat.describe_listeners(talk)
    for _, listener in ipairs(named_in(talk.line, talk.bots)) do
        listener.hold = listeners.ALWAYS
        if talk.channel == "say" then
            attention.pay(listener.guid, talk.speaker:GetGUIDLow())
        end
    end
    return listeners.describe(talk.bots)
end

---Keeps from playerbots the talk that the sidecar will see in time.
---@param talk Talk
---@param is_written boolean|nil
---@return boolean|nil is_relayed whether the humans have the line, so that the game must drop it
function chat.withhold(talk, is_written)
    return is_written and talk.relay and settings.withholds and connection.is_sidecar_listening()
        and text.could_be_typed(talk.line) and talk.relay()
end

return chat
