-- Sends a line straight to the humans who would have read it, so that no bot gets it. Playerbots parses what
-- is whispered to a bot or said in its party, and gives canned replies to what it overhears.
--
-- A function that returns false has sent nothing. World thread only.
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")

local relay = {}

local CHAT_SAY, CHAT_WHISPER_SENT = 1, 9
local FOR_SUBGROUP = { [2] = "party", [51] = "party leader" }
local EVERY_LANGUAGE = 0
local LAST_LANGUAGE = 18 -- the engine refuses the later ones, Draenei and Gutterspeak

---@param speaker Player
---@param chat_type integer
---@param language integer
---@param line string
---@param players Player[]
function relay.to_humans(speaker, chat_type, language, line, players)
    for _, player in ipairs(players) do
        if not humans.is_bot(player) then
            speaker:SendChatMessageToPlayer(chat_type, language, line, player)
        end
    end
end

---@param players Player[]
---@param except table<integer, true> guids
---@return Player[] humans
function relay.humans_among(players, except)
    local found = {}
    for _, player in ipairs(players) do
        found[#found + 1] = not humans.is_bot(player) and not except[player:GetGUIDLow()] and player or nil
    end
    return found
end

---@param bot Player
---@param yards number
---@param except table<integer, true> guids
---@return Player[] humans
function relay.humans_within(bot, yards, except)
    local found = {}
    for _, player in ipairs(relay.humans_among(engine.players_in_range(bot, yards) or {}, except)) do
        found[#found + 1] = listeners.distance(bot, player) <= yards and player or nil
    end
    return found
end

function relay.say(speaker, line, language)
    local yards, readers = engine.say_range(), {}
    local players = language <= LAST_LANGUAGE and engine.players_in_range(speaker, yards)
    if not players then
        return false
    end
    for _, player in ipairs(players) do
        if not humans.is_bot(player) and listeners.distance(speaker, player) <= yards then
            -- Only the game knows whether an enemy can see the speaker. The line would give a rogue away.
            if not listeners.are_allies(speaker, player) then
                return false
            end
            readers[#readers + 1] = player
        end
    end
    readers[#readers + 1] = speaker
    relay.to_humans(speaker, CHAT_SAY, language, line, readers)
    return true
end

---Shows the speaker their own whisper.
function relay.whisper(speaker, line, bot)
    bot:SendChatMessageToPlayer(CHAT_WHISPER_SENT, EVERY_LANGUAGE, line, speaker)
    return true
end

---In a raid, party chat stays in the speaker's own group of five.
function relay.to_group(speaker, line, chat_type, language, group)
    local is_divided, readers = FOR_SUBGROUP[chat_type] and group:IsRaidGroup(), {}
    if language > LAST_LANGUAGE or is_divided
        and not engine.offers(group.GetMemberGroup, "GetMemberGroup", "bots read /p in a raid") then
        return false
    end
    -- Not SameSubGroup, which is false for anyone who is away in a battleground.
    local subgroup = is_divided and group:GetMemberGroup(speaker:GetGUID())
    for _, member in ipairs(group:GetMembers()) do
        if not is_divided or group:GetMemberGroup(member:GetGUID()) == subgroup then
            readers[#readers + 1] = member
        end
    end
    relay.to_humans(speaker, chat_type, language, line, readers)
    return true
end

return relay
