-- More verbs for stage.lua: what a story has put into the game, seen without asking the script.
local json = require("hearsay_json")

local verbs = {}

local ANY, LIVING, RAID_YARDS = 0, 1, 300

local function named(name)
    return assert(GetPlayerByName(name), name .. " is not in the world")
end

local function summons_around(player, entries)
    local found = {}
    for _, entry in ipairs(entries) do
        for _, creature in ipairs(player:GetCreaturesInRange(RAID_YARDS, entry, ANY, LIVING)) do
            found[#found + 1] = creature:GetDBTableGUIDLow() == 0 and creature or nil
        end
    end
    return found
end

---@param name string
---@param entries integer[]
---@return {entry: integer, x: number, y: number, in_combat: boolean}[] raiders the living around that player
function verbs.raiders(name, entries)
    local raiders = {}
    for index, creature in ipairs(summons_around(named(name), entries)) do
        raiders[index] = { entry = creature:GetEntry(), x = creature:GetX(), y = creature:GetY(),
            in_combat = creature:IsInCombat() }
    end
    return raiders[1] and raiders or json.empty_array
end

---@param name string who kills them
---@param entries integer[]
function verbs.slay_raiders(name, entries)
    for _, creature in ipairs(summons_around(named(name), entries)) do
        named(name):Kill(creature)
    end
end

---@param name string
---@param entry integer
---@return integer[] spawns those that the player can see
function verbs.spawns_in_sight(name, entry)
    local spawns = {}
    for index, creature in ipairs(named(name):GetCreaturesInRange(RAID_YARDS, entry, ANY, LIVING)) do
        spawns[index] = creature:GetDBTableGUIDLow()
    end
    return spawns[1] and spawns or json.empty_array
end

---@param name string
---@return integer[] spawns
function verbs.immune_to_creatures(name)
    local UNIT_FLAGS, IMMUNE = 59, 0x200
    local spawns = {}
    for _, creature in ipairs(named(name):GetCreaturesInRange(RAID_YARDS, ANY, ANY, LIVING)) do
        spawns[#spawns + 1] = creature:HasFlag(UNIT_FLAGS, IMMUNE) and creature:GetDBTableGUIDLow() or nil
    end
    return spawns[1] and spawns or json.empty_array
end

---@param name string
---@param victim_name string
function verbs.strike_down(name, victim_name)
    named(name):Kill(named(victim_name))
end

---@param name string
---@return number percent
function verbs.health(name)
    return named(name):GetHealthPct()
end

return verbs
