-- Which lines of chat become events: a human's, if a bot heard it. Nothing here speaks, which would fire
-- these hooks again.
--
-- A line typed in a client arrives on the world thread while the maps are idle, so a party's members may be
-- touched wherever they are. A bot's line arrives on its map's thread: only the speaker is touched then.
local budget = require("hearsay_budget")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local outbox = require("hearsay_outbox")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

local chat = {}

local CHAT_SAY = 1
local PARTY_TYPES = { [2] = "party", [51] = "party leader", [3] = "raid", [39] = "raid leader",
    [40] = "raid warning" }
local ADDON_LANGUAGES = { [-1] = true, [0xFFFFFFFF] = true }
local LONGEST_TEXT = 1024 -- what the sidecar accepts; only another script can make a human say more

-- The roster is not asked: someone on their way out of the game may still whisper.
local function is_conversation(speaker, line, language)
    if not settings.wants_chat or not humans.is_human(speaker) or ADDON_LANGUAGES[language] or line == ""
        or line:find("\t", 1, true) then
        return false
    end
    local prefix = engine.command_prefix()
    return prefix == "" or line:sub(1, #prefix) ~= prefix
end

---@param found Listener[]
local function keep_the_named(found, line)
    local folded = text.fold(line)
    for _, listener in ipairs(found) do
        if folded:find(text.fold(listener.player:GetName()), 1, true) then
            listener.hold = listeners.ALWAYS
        end
    end
end

---@param found Listener[]
---@param party_humans integer|nil
local function record(channel, speaker, line, found, party_humans)
    if found[1] and outbox.admit(channel == "whisper" and budget.ESSENTIAL or budget.REST) then
        keep_the_named(found, line)
        outbox.add("chat", {
            who = describe.character(speaker),
            channel = channel,
            text = text.first_characters(text.repair(line), LONGEST_TEXT),
            to = listeners.describe(found),
            place = describe.place(speaker),
            party_humans = party_humans,
        })
    end
end

---Yells and emotes come this way too, and are passed over.
---@param speaker Player
---@param line string
---@param chat_type integer
---@param language integer
function chat.on_say(speaker, line, chat_type, language)
    if chat_type == CHAT_SAY and is_conversation(speaker, line, language) then
        record("say", speaker, line, listeners.around(speaker, engine.say_range(), function(bot)
            return listeners.are_allies(speaker, bot)
        end))
    end
end

---@param speaker Player
---@param line string
---@param language integer
---@param receiver Player
function chat.on_whisper(speaker, line, _, language, receiver)
    if is_conversation(speaker, line, language) then
        record("whisper", speaker, line, listeners.among(speaker, { receiver }))
    end
end

---Playerbots hands such a line to every bot of the group: dead, far away or in another part of the raid.
---@param speaker Player
---@param line string
---@param chat_type integer
---@param language integer
---@param group Group
function chat.on_party(speaker, line, chat_type, language, group)
    if PARTY_TYPES[chat_type] and is_conversation(speaker, line, language)
        and engine.offers(group.GetMembers, "GetMembers", "no bot hears party chat") then
        local members = group:GetMembers()
        local bots = listeners.among(speaker, members)
        record("party", speaker, line, bots, #members - #bots)
    end
end

return chat
