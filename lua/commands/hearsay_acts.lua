-- The commands whose text is one word of a fixed list: a bot's emote, and an order to its AI.
local ai = require("hearsay_pool_ai")
local attention = require("hearsay_attention")
local engine = require("hearsay_engine")
local listeners = require("hearsay_listeners")
local parties = require("hearsay_parties")
local relay = require("hearsay_relay")

local acts = {}

local TEXT_EMOTE, HEADER_BYTES, FIRST_VARIANT = 0x105, 21, 0

-- The ids in EmotesText.dbc and Emotes.dbc. A hug has no animation, and this dance ends by itself.
local EMOTES = { applaud = { 5, 21 }, bow = { 17, 2 }, bye = { 19, 3 }, cheer = { 21, 4 }, cry = { 31, 18 },
    dance = { 34, 94 }, hello = { 55, 3 }, hug = { 56 }, laugh = { 60, 11 }, nod = { 67, 273 },
    rude = { 77, 14 }, salute = { 78, 66 }, shrug = { 83, 6 }, thank = { 97, 1 }, wave = { 101, 3 } }

local ORDERS = { wait = "stay", follow = "follow", attack = "attack", retreat = "flee" }

-- By class. Playerbots' own `buff` only lists the potions in a bot's bags.
local BUFFS = { [1] = "battle shout", [2] = "blessing of might", [5] = "power word: fortitude",
    [6] = "horn of winter", [8] = "arcane intellect", [9] = "unending breath", [11] = "mark of the wild" }

local function text_emote(bot, id, target_name)
    local packet = CreatePacket(TEXT_EMOTE, HEADER_BYTES + #target_name)
    packet:WriteGUID(bot:GetGUID())
    packet:WriteULong(id)
    packet:WriteULong(FIRST_VARIANT)
    packet:WriteULong(#target_name)
    packet:WriteString(target_name)
    return packet
end

---@param line Line
---@return string|nil refusal
function acts.emote(line)
    local emote, yards = EMOTES[line.parts[1]], engine.emote_range()
    if not emote then
        return "this version of the script does not know the emote"
    elseif not line.speaker:IsAlive() then
        return "the speaker is dead"
    elseif line.listener and listeners.distance(line.speaker, line.listener) > yards then
        return "the listener is out of sight"
    end
    local readers = relay.humans_within(line.speaker, yards, line.except)
    local packet = text_emote(line.speaker, emote[1], line.listener and line.listener:GetName() or "")
    for _, reader in ipairs(readers) do
        reader:SendPacket(packet)
    end
    local other = line.listener or readers[1]
    if other then
        attention.pay(line.speaker:GetGUIDLow(), other:GetGUIDLow(), emote[2])
    end
end

---The order is the human's, so playerbots checks their right to give it.
---@param line Line
---@return string|nil refusal
function acts.order(line)
    local word, bot, human = line.parts[1], line.speaker, line.listener
    local group, order = parties.group_of(bot), ORDERS[word]
    if not order and word ~= "buff" then
        return "this version of the script does not know the order"
    elseif not group or not group:IsMember(human:GetGUID()) then
        return "the listener is not in the party"
    elseif not order and not BUFFS[bot:GetClass()] then
        return "the speaker has no buff"
    elseif not order then
        -- A bot that has to turn first forgets whom the spell was for.
        attention.pay(bot:GetGUIDLow(), human:GetGUIDLow())
    end
    ai.tell(bot, order or "cast " .. BUFFS[bot:GetClass()] .. " on " .. human:GetName(), human)
end

return acts
