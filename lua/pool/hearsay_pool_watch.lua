-- The creatures on a lease's ground that a bot may fight or loot. The bots of a match are a team,
-- whether or not the game has them in one party.
local humans = require("hearsay_humans")

---The searches of one poll. A team shares one; none outlives the timer's call, as game objects expire.
---@class Watch
---@field private bots table<integer, PoolBot>
---@field private members table<number, table<integer, Player>>|nil by match
---@field private searches table<string, Sighting[]|false>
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

---@param bots table<integer, PoolBot>
---@return Watch
function Watch.new(bots)
    return setmetatable({ bots = bots, searches = {} }, Watch)
end

local function from_centre(lease, x, y)
    return math.sqrt((x - lease.watch_x) ^ 2 + (y - lease.watch_y) ^ 2)
end

local function radius_of(lease)
    return math.max(0, math.min(lease.watch_yards, WIDEST_YARDS))
end

---A bot that the match has lost still counts, since the quarry that killed it may be tagged by it.
---@param match number
---@return table<integer, Player> team those who are in the world, by guid
function Watch:team(match)
    if not self.members then
        self.members = {}
        for guid, bot in pairs(self.bots) do
            local player = bot.served_in and humans.find_player(guid)
            if player and not humans.involve(player) then
                self.members[bot.served_in] = self.members[bot.served_in] or {}
                self.members[bot.served_in][guid] = player
            end
        end
    end
    return self.members[match] or {}
end

-- A pet counts as its owner.
local function is_of_team(unit, team)
    local player = (unit:GetOwner() or unit):ToPlayer()
    return player ~= nil and team[player:GetGUIDLow()] ~= nil
end

local function is_tapped_by(team, creature)
    for _, member in pairs(team) do
        if creature:IsTappedBy(member) then
            return true
        end
    end
    return false
end

local function is_claimed_by_others(creature, team)
    for _, attacker in ipairs(creature.GetAttackers and creature:GetAttackers() or {}) do
        if not is_of_team(attacker, team) then
            return true
        end
    end
    local victim = creature:GetVictim()
    return victim ~= nil and not is_of_team(victim, team)
        or creature:HasLootRecipient() and not is_tapped_by(team, creature)
end

-- An empty list means that the ground is clear. So there is none while all that lives there is someone
-- else's.
---@return Sighting[]|false
local function search(player, lease, team, range)
    local radius, entries, sightings = radius_of(lease), {}, {}
    for entry in lease.watch_entries:gmatch("[1-9]%d*") do
        entries[tonumber(entry)] = true
    end
    local takes_any, has_foe, has_others_foe = next(entries) == nil, false, false
    local function is_ours(creature, is_alive, is_inside)
        if not is_alive then
            return is_tapped_by(team, creature)
        elseif not creature:IsTargetableForAttack() then
            return false
        elseif is_claimed_by_others(creature, team) then
            has_others_foe = has_others_foe or is_inside
            return false
        end
        return is_inside or creature:GetVictim() or creature:IsInCombat() and is_tapped_by(team, creature)
    end
    local function consider(creature, is_alive)
        if not (takes_any or entries[creature:GetEntry()]) then
            return
        end
        local x, y = creature:GetX(), creature:GetY()
        local yards = from_centre(lease, x, y)
        if yards <= radius + FRINGE_YARDS and not NEVER_PREY[creature:GetCreatureType()]
            and tostring(creature:GetControllerGUID()) == "0"
            and is_ours(creature, is_alive, yards <= radius) then
            has_foe = has_foe or is_alive
            sightings[#sightings + 1] = { creature = creature, id = creature:GetGUIDLow(), x = x, y = y,
                z = creature:GetZ(), is_alive = is_alive }
        end
    end
    -- A creature asked for by its entry may be neutral. The players in that list have the entry 0.
    for _, creature in ipairs(takes_any and player:GetCreaturesInRange(range, ANY, HOSTILE, LIVING)
        or player:GetUnfriendlyUnitsInRange(range)) do
        consider(creature, true)
    end
    for _, creature in ipairs(player:GetCreaturesInRange(range, ANY, ANY, DEAD)) do
        consider(creature, false)
    end
    return (has_foe or not has_others_foe) and sightings
end

local function all_in_sight(self, player, lease)
    local yards = lease.watch > 0 and from_centre(lease, player:GetX(), player:GetY())
    if not yards or yards > radius_of(lease) + SIGHT_YARDS then
        return nil
    end
    local key = table.concat({ lease.match, player:GetMapId(), player:GetInstanceId(), lease.watch_x,
        lease.watch_y, lease.watch_yards, lease.watch_entries }, " ")
    if self.searches[key] == nil then
        self.searches[key] = search(player, lease, self:team(lease.match),
            yards + radius_of(lease) + FRINGE_YARDS)
    end
    return self.searches[key]
end

---@param player Player
---@param lease Lease
---@return Sighting[]|nil listed the living first, then the nearest; nil unless it can judge all the ground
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

---Also finds a creature that nearer ones have pushed off the list since it was chosen.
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
