-- A human's line of chat. Talk that a bot heard becomes an event, and is kept from playerbots; orders and
-- addons' reports pass untouched, and cost nothing. Each handler returns whether it has sent the line on by
-- itself, so that the game must drop it.
--
-- A line typed in a client arrives on the world thread while the maps are idle, so a party's members may be
-- touched wherever they are. A bot's line arrives on its map's thread: only the speaker is touched then.
local attention = require("hearsay_attention")
local budget = require("hearsay_budget")
local classify = require("hearsay_classify")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local link = require("hearsay_link")
local listeners = require("hearsay_listeners")
local outbox = require("hearsay_outbox")
local relay = require("hearsay_relay")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

local chat = {}

local CHAT_SAY, CHAT_RAID_WARNING = 1, 40
local PARTY_TYPES = { [2] = "party", [51] = "party leader", [3] = "raid", [39] = "raid leader",
    [CHAT_RAID_WARNING] = "raid warning" }
local ADDON_LANGUAGES = { [-1] = true, [0xFFFFFFFF] = true }
local LONGEST_TEXT = 1024 -- what the sidecar accepts; only another script can make a human say more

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

---@param channel "say"|"whisper"|"party"
---@param found Listener[]
---@param party_humans integer|nil
---@return boolean is_ours whether it is talk that the sidecar will see in time, and that playerbots need not
local function take(channel, speaker, line, found, party_humans)
    local kind = found[1] and classify.line(line, settings.not_talk, engine.command_separator())
    if kind == "order" and channel ~= "say" then
        hint_at_prefix(speaker)
    end
    if kind ~= "talk" or not outbox.admit(channel == "whisper" and budget.ESSENTIAL or budget.REST) then
        return false
    end
    for _, listener in ipairs(named_in(line, found)) do
        listener.hold = listeners.ALWAYS
        if channel == "say" then
            attention.pay(listener.guid, speaker:GetGUIDLow())
        end
    end
    outbox.add("chat", {
        who = describe.character(speaker),
        channel = channel,
        text = text.first_characters(text.repair(line), LONGEST_TEXT),
        to = listeners.describe(found),
        place = describe.place(speaker),
        party_humans = party_humans,
    })
    return settings.withholds and link.is_sidecar_listening() and text.could_be_typed(line)
end

---Yells and emotes come this way too, and are passed over.
---@param speaker Player
---@param line string
---@param chat_type integer
---@param language integer
---@return boolean
function chat.on_say(speaker, line, chat_type, language)
    if chat_type ~= CHAT_SAY or not is_for_us(speaker, line, language) then
        return false
    end
    local is_understood_by_all = engine.has_two_side_chat()
    local bots = listeners.around(speaker, engine.say_range(), function(bot)
        return is_understood_by_all or listeners.are_allies(speaker, bot)
    end)
    return take("say", speaker, line, bots) and relay.say(speaker, line, language)
end

---@param speaker Player
---@param line string
---@param language integer
---@param receiver Player
---@return boolean
function chat.on_whisper(speaker, line, _, language, receiver)
    return is_for_us(speaker, line, language)
        and take("whisper", speaker, line, listeners.among(speaker, { receiver }))
        and relay.whisper(speaker, line, receiver)
end

---Playerbots hands such a line to every bot of the group: dead, far away or in another part of the raid.
---@param speaker Player
---@param line string
---@param chat_type integer
---@param language integer
---@param group Group
---@return boolean
function chat.on_party(speaker, line, chat_type, language, group)
    if not PARTY_TYPES[chat_type] or not is_for_us(speaker, line, language)
        or not engine.offers(group.GetMembers, "GetMembers", "no bot hears party chat") then
        return false
    end
    local members = group:GetMembers()
    local bots = listeners.among(speaker, members)
    -- A raid warning that names a bot orders it to run.
    return not (chat_type == CHAT_RAID_WARNING and named_in(line, bots)[1])
        and take("party", speaker, line, bots, #members - #bots)
        and relay.to_group(speaker, line, chat_type, language, group)
end

return chat
