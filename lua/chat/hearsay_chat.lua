-- A human's line of chat. Talk that a bot heard becomes an event, and is kept from playerbots; orders and
-- addons' reports pass untouched, and cost nothing. Each filter returns the talk, or nothing.
--
-- A line typed in a client arrives on the world thread while the maps are idle, so a party's members may be
-- touched wherever they are. A bot's line arrives on its map's thread: only the speaker is touched then.
local attention = require("hearsay_attention")
local classify = require("hearsay_classify")
local connection = require("hearsay_connection")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

local chat = {}

local CHAT_SAY, CHAT_RAID_WARNING = 1, 40
local PARTY_TYPES = { [2] = "party", [51] = "party leader", [3] = "raid", [39] = "raid leader",
    [CHAT_RAID_WARNING] = "raid warning" }
local ADDON_LANGUAGES = { [-1] = true, [0xFFFFFFFF] = true }

local PREFIX_HINT = "On this realm, orders to bots start with %s, as in: %sfollow"

-- The roster is not asked: someone on their way out of the game may still whisper.
local function is_for_us(speaker, line, language)
    if not settings.wants_chat or not humans.is_human(speaker) or ADDON_LANGUAGES[language] or line == "" then
        return false
    end
    local prefix = engine.command_prefix()
    return prefix == "" or line:sub(1, #prefix) ~= prefix
end

-- With a prefix set, playerbots ignores a bare order without a word. An addon may send dozens.
local function hint_at_prefix(speaker)
    local prefix = engine.command_prefix()
    if prefix ~= "" and humans.once_a_visit(speaker, "prefix hint") then
        speaker:SendBroadcastMessage(text.chat_line(PREFIX_HINT:format(prefix, prefix)))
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
---@field channel "say"|"whisper"|"party"
---@field speaker Player
---@field line string
---@field bots Listener[]
---@field party_humans integer?
---@field relay fun(): boolean sends the line to the humans alone, if it can

---@return Talk|nil
local function if_talk(talk)
    local kind = talk.bots[1] and classify.line(talk.line, settings.not_talk, engine.command_separator())
    if kind == "order" and talk.channel ~= "say" then
        hint_at_prefix(talk.speaker)
    end
    return kind == "talk" and talk or nil
end

---Yells and emotes fire the same hook, and are passed over.
function chat.filter_say(speaker, line, chat_type, language)
    if chat_type ~= CHAT_SAY or not is_for_us(speaker, line, language) then
        return nil
    end
    local is_understood_by_all = engine.has_two_side_chat()
    local bots = listeners.around(speaker, engine.say_range(), function(bot)
        return is_understood_by_all or listeners.are_allies(speaker, bot)
    end)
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
function chat.filter_party(speaker, line, chat_type, language, group)
    if not PARTY_TYPES[chat_type] or not is_for_us(speaker, line, language)
        or not engine.offers(group.GetMembers, "GetMembers", "no bot hears party chat") then
        return nil
    end
    local members = group:GetMembers()
    local bots = listeners.among(speaker, members)
    -- A raid warning that names a bot orders it to run.
    return not (chat_type == CHAT_RAID_WARNING and named_in(line, bots)[1]) and if_talk({ channel = "party",
        speaker = speaker, line = line, bots = bots, party_humans = #members - #bots, relay = function()
            return relay.to_group(speaker, line, chat_type, language, group)
        end })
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
    return is_written and settings.withholds and connection.is_sidecar_listening()
        and text.could_be_typed(talk.line) and talk.relay()
end

return chat
