-- The creatures on a lease's ground that a bot may fight or loot.
local party = require("hearsay_pool_party")

---The searches of one poll. A party shares one; none outlives the timer's call, as game objects expire.
---@class Watch
---@field private searches table<string, Sighting[]>
local Watch = {}
Watch.__index = Watch

---@class Sighting
---@field creature Creature
---@field id integer
---@field x number
---@field y number
---@field z number
---@field is_alive boolean

local WIDEST_YARDS = 60
local SIGHT_YARDS = 30 -- from the circle's edge
local FRINGE_YARDS = 20 -- a fight may drift this far out of the circle
local MOST_LISTED = 8
local ANY, HOSTILE, LIVING, DEAD = 0, 1, 1, 2
local NEVER_PREY = { [8] = "critter", [11] = "totem", [12] = "companion", [13] = "gas cloud" }

---@return Watch
function Watch.new()
    return setmetatable({ searches = {} }, Watch)
end

local function from_centre(lease, x, y)
    return math.sqrt((x - lease.watch_x) ^ 2 + (y - lease.watch_y) ^ 2)
end

local function radius_of(lease)
    return math.max(0, math.min(lease.watch_yards, WIDEST_YARDS))
end

-- A pet counts as its owner.
local function is_of_party(unit, player)
    local other = (unit:GetOwner() or unit):ToPlayer()
    local group = other and player:GetGroup()
    return other ~= nil
        and (other:GetGUIDLow() == player:GetGUIDLow() or group ~= nil and group:IsMember(other:GetGUID()))
end

local function is_fair_game(creature, player, is_inside)
    if not creature:IsTargetableForAttack()
        or creature:HasLootRecipient() and not creature:IsTappedBy(player) then
        return false
    end
    for _, attacker in ipairs(creature.GetAttackers and creature:GetAttackers() or {}) do
        if not is_of_party(attacker, player) then
            return false
        end
    end
    local victim = creature:GetVictim()
    if victim then
        return is_of_party(victim, player)
    end
    return is_inside or creature:IsInCombat() and creature:IsTappedBy(player)
end

local function search(player, lease, range)
    local radius, entries, sightings = radius_of(lease), {}, {}
    for entry in lease.watch_entries:gmatch("[1-9]%d*") do
        entries[tonumber(entry)] = true
    end
    local takes_any = next(entries) == nil
    local function consider(creature, is_alive)
        if not (takes_any or entries[creature:GetEntry()]) then
            return
        end
        local x, y = creature:GetX(), creature:GetY()
        local yards = from_centre(lease, x, y)
        if yards <= radius + FRINGE_YARDS and not NEVER_PREY[creature:GetCreatureType()]
            and tostring(creature:GetControllerGUID()) == "0"
            and (is_alive and is_fair_game(creature, player, yards <= radius)
                or not is_alive and creature:IsTappedBy(player)) then
            sightings[#sightings + 1] = { creature = creature, id = creature:GetGUIDLow(), x = x, y = y,
                z = creature:GetZ(), is_alive = is_alive }
        end
    end
    -- One that is asked for by its entry may be neutral. The players in that list have the entry 0.
    for _, creature in ipairs(takes_any and player:GetCreaturesInRange(range, ANY, HOSTILE, LIVING)
        or player:GetUnfriendlyUnitsInRange(range)) do
        consider(creature, true)
    end
    for _, creature in ipairs(player:GetCreaturesInRange(range, ANY, ANY, DEAD)) do
        consider(creature, false)
    end
    return sightings
end

local function all_in_sight(self, player, lease)
    local yards = lease.watch > 0 and from_centre(lease, player:GetX(), player:GetY())
    if not yards or yards > radius_of(lease) + SIGHT_YARDS then
        return nil
    end
    local group = party.of(player)
    local key = table.concat({ group, group == 0 and lease.bot or 0, player:GetMapId(),
        player:GetInstanceId(), lease.watch_x, lease.watch_y, lease.watch_yards, lease.watch_entries }, " ")
    self.searches[key] = self.searches[key] or search(player, lease, yards + radius_of(lease) + FRINGE_YARDS)
    return self.searches[key]
end

---@param player Player
---@param lease Lease
---@return Sighting[]|nil listed the living first, then the nearest; nil unless it can see all the ground
function Watch:list(player, lease)
    local sightings = all_in_sight(self, player, lease)
    if not sightings then
        return nil
    end
    local x, y, nearness, listed = player:GetX(), player:GetY(), {}, {}
    for _, sighting in ipairs(sightings) do
        nearness[sighting] = (sighting.x - x) ^ 2 + (sighting.y - y) ^ 2
    end
    table.sort(sightings, function(a, b)
        if a.is_alive ~= b.is_alive then
            return a.is_alive
        end
        return nearness[a] < nearness[b] or nearness[a] == nearness[b] and a.id < b.id
    end)
    for index = 1, math.min(#sightings, MOST_LISTED) do
        listed[index] = sightings[index]
    end
    return listed
end

---Also finds one that nearer ones have pushed off the list since it was chosen.
---@param player Player
---@param lease Lease
---@param id number
---@return Sighting|nil
function Watch:find(player, lease, id)
    for _, sighting in ipairs(all_in_sight(self, player, lease) or {}) do
        if sighting.id == id then
            return sighting
        end
    end
end

return Watch
