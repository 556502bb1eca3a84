-- Game objects as the shapes of an event's payload, within the limits that the sidecar accepts.
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local settings = require("hearsay_settings")
local text = require("hearsay_text")

local describe = {}

local LONGEST_NAME, LONGEST_TEXT = 100, 1024
local FURTHEST_COORDINATE = 100000
local RANK_NORMAL, RANK_BOSS, RANK_RARE = 0, 3, 4
local STATE_IN_FLIGHT = 0x100 -- IsTaxi() is true of flight masters, not of their passengers

local function clamp(value, least, most)
    if value ~= value then
        value = 0 -- NaN
    end
    return math.max(least, math.min(most, value))
end

local function clean_name(name)
    return name ~= "" and text.first_characters(text.repair(name), LONGEST_NAME) or nil
end

---@type fun(name: string): string|nil
describe.name = clean_name

---@param line string what a player typed; only another script can make it too long
---@return string
function describe.text(line)
    return text.first_characters(text.repair(line), LONGEST_TEXT)
end

-- GetAreaName raises on an id that it does not know, so each zone is asked about once. Its name is
-- English, unless the game's DBC files are only in another language.
local LAST_LOCALE = 8
local zone_names = {}

local function zone_name(zone)
    if zone_names[zone] == nil then
        zone_names[zone] = false
        for locale = 0, LAST_LOCALE do
            local known, name = pcall(GetAreaName, zone, locale)
            zone_names[zone] = known and name and clean_name(name) or false
            if zone_names[zone] or not known then
                break
            end
        end
    end
    return zone_names[zone] or nil
end

---@param creature Creature
---@return integer rank 0 to 4; the few creatures with another are normal ones
function describe.rank(creature)
    local rank = creature:GetRank()
    return rank <= RANK_RARE and rank or RANK_NORMAL
end

---Many bosses are plain elites by rank. At most two engine calls.
---@param creature Creature
---@param rank integer
---@return boolean
function describe.is_boss(creature, rank)
    return rank == RANK_BOSS or creature:IsWorldBoss()
        or creature.IsDungeonBoss ~= nil and creature:IsDungeonBoss()
end

---An arena counts as a battleground.
---@param object WorldObject
---@return boolean
function describe.in_battleground(object)
    local map = object:GetMap()
    return map:IsBattleground() or map:IsArena()
end

---@param player Player
---@return table
function describe.character(player)
    return {
        guid = player:GetGUIDLow(),
        name = clean_name(player:GetName()) or "Unknown",
        race = clamp(player:GetRace(), 1, 32),
        class = clamp(player:GetClass(), 1, 32),
        level = clamp(player:GetLevel(), 1, 255),
        gender = clamp(player:GetGender(), 0, 2),
        bot = not humans.is_human(player),
    }
end

---@param creature Creature
---@return table
function describe.creature(creature)
    local rank = describe.rank(creature)
    return {
        entry = creature:GetEntry(),
        name = clean_name(creature:GetName()) or "Unknown",
        rank = rank,
        level = clamp(creature:GetLevel(), 1, 255),
        boss = describe.is_boss(creature, rank) or nil,
    }
end

---@param item Item
---@return table
function describe.item(item)
    return { entry = item:GetEntry(), name = clean_name(item:GetName()) or "Unknown",
        quality = clamp(item:GetQuality(), 0, 7) }
end

---@param object WorldObject
---@return table
function describe.place(object)
    local zone = object:GetZoneId()
    return {
        map = object:GetMapId(),
        instance = object:GetInstanceId(),
        zone = zone,
        area = object:GetAreaId(),
        name = zone_name(zone),
        x = clamp(object:GetX(), -FURTHEST_COORDINATE, FURTHEST_COORDINATE),
        y = clamp(object:GetY(), -FURTHEST_COORDINATE, FURTHEST_COORDINATE),
        z = clamp(object:GetZ(), -FURTHEST_COORDINATE, FURTHEST_COORDINATE),
        battleground = describe.in_battleground(object) or nil,
    }
end

---@param player Player
---@return table|nil
function describe.group(player)
    local group = player:GetGroup()
    return group and { id = GetGUIDLow(group:GetGUID()), size = clamp(group:GetMembersCount(), 1, 40) }
end

---By the account's rank. IsGM would only say whether GM mode is on.
---@param player Player
---@return boolean
function describe.is_gm(player)
    return engine.offers(player.GetGMRank, "GetGMRank", "nobody can use .hs status or .hs test")
        and player:GetGMRank() > 0
end

---@param player Player
---@return boolean
function describe.is_hidden_gm(player)
    return player.IsGMVisible ~= nil and not player:IsGMVisible()
end

---@param player Player
---@return boolean
function describe.is_in_flight(player)
    return engine.offers(player.HasUnitState, "HasUnitState", "a flight path goes unnoticed")
        and player:HasUnitState(STATE_IN_FLIGHT)
end

---An order for table.sort.
---@param a {distance: number, guid: integer}
---@param b {distance: number, guid: integer}
---@return boolean
function describe.is_closer(a, b)
    return a.distance < b.distance or a.distance == b.distance and a.guid < b.guid
end

---The closest onlookers, living or dead. This searches the grid: call it only for an event to be written.
---@param victim Unit
---@param killer Player|nil not an onlooker
---@return table[]|nil characters nil if there are none
function describe.witnesses(victim, killer)
    if settings.witness_count == 0 then
        return nil
    end
    local killer_guid = killer and killer:GetGUIDLow()
    local found = {}
    for _, player in ipairs(engine.players_in_range(victim, settings.witness_yards) or {}) do
        local guid = player:GetGUIDLow()
        if guid ~= killer_guid and not describe.is_hidden_gm(player) then
            found[#found + 1] = { player = player, guid = guid, distance = victim:GetDistance(player) }
        end
    end
    table.sort(found, describe.is_closer)
    local characters = {}
    for index = 1, math.min(#found, settings.witness_count) do
        characters[index] = describe.character(found[index].player)
    end
    return characters[1] and characters
end

return describe
