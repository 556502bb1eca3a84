-- A player's quest log and bags as they are now. The game's tables lag by up to a quarter of an hour.
local engine = require("hearsay_engine")
local json = require("hearsay_json")
local log = require("hearsay_log")

local progress = {}

-- PLAYER_QUEST_LOG_1_1 and on. The 3.3.5a client fixes this layout, and an index beyond the last field
-- would abort the server. A slot has the id, the state, two fields of two 16-bit counts, and a timer.
local FIRST_FIELD, FIELDS_A_SLOT, LOG_SLOTS = 158, 5, 25
local STATE, COUNTS = 1, 2
local COMPLETE, FAILED = 1, 2
local HALF = 65536

local OWN_SLOTS = 255 -- the "bag" of a character's own slots
local FIRST_BAG, LAST_BAG = 19, 22
local FIRST_OF_BACKPACK, LAST_OF_BACKPACK = 23, 38
local FIRST_KEY, LAST_TOKEN = 86, 149 -- the keyring, and then the currency tab, which quests count too

local function has_bit(flags, bit)
    return math.floor(flags / bit) % 2 == 1
end

local function quest_at(player, field)
    local id = player:GetUInt32Value(field)
    local state = id ~= 0 and player:GetUInt32Value(field + STATE)
    if not state or has_bit(state, FAILED) then
        return nil
    end
    local low, high = player:GetUInt32Value(field + COUNTS), player:GetUInt32Value(field + COUNTS + 1)
    return { quest = id, complete = has_bit(state, COMPLETE),
        kills = { low % HALF, math.floor(low / HALF), high % HALF, math.floor(high / HALF) } }
end

local function read_log(player)
    local quests = {}
    for slot = 0, LOG_SLOTS - 1 do
        quests[#quests + 1] = quest_at(player, FIRST_FIELD + slot * FIELDS_A_SLOT)
    end
    return quests[1] and quests or json.empty_array
end

local function read_bags(player)
    local totals, by_entry = {}, {}
    local function count(bag, first, last)
        for slot = first, last do
            local item = player:GetItemByPos(bag, slot)
            local entry = item and item:GetEntry()
            if by_entry[entry] then
                by_entry[entry][2] = by_entry[entry][2] + item:GetCount()
            elseif item then
                by_entry[entry] = { entry, item:GetCount() }
                totals[#totals + 1] = by_entry[entry]
            end
        end
    end
    count(OWN_SLOTS, FIRST_OF_BACKPACK, LAST_OF_BACKPACK)
    for slot = FIRST_BAG, LAST_BAG do
        local bag = player:GetItemByPos(OWN_SLOTS, slot)
        count(slot, 0, bag and bag:GetBagSize() - 1 or -1)
    end
    count(OWN_SLOTS, FIRST_KEY, LAST_TOKEN)
    return totals[1] and totals or json.empty_array
end

---@param player Player
---@param quest integer
---@return boolean has_failed whether the log shows it so
function progress.has_failed(player, quest)
    for slot = 0, player.GetUInt32Value and LOG_SLOTS - 1 or -1 do
        local field = FIRST_FIELD + slot * FIELDS_A_SLOT
        if player:GetUInt32Value(field) == quest then
            return has_bit(player:GetUInt32Value(field + STATE), FAILED)
        end
    end
    return false
end

---Gives the payload its `log` and `bags`, as far as the engine can tell. An error costs only these keys.
---@param payload table
---@param player Player
---@return table payload
function progress.add_to(payload, player)
    if engine.offers(player.GetUInt32Value, "GetUInt32Value", "answers go by the saved quest log") then
        payload.log = log.attempt("reading a quest log", read_log, player)
    end
    if payload.log and payload.log[1]
        and engine.offers(player.GetItemByPos, "GetItemByPos", "answers do not count quest items") then
        payload.bags = log.attempt("reading bags", read_bags, player)
    end
    return payload
end

return progress
