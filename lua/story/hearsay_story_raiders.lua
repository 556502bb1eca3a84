-- The direction `raider NUMBER ENTRY HEALTH MAP X Y Z MAP X Y Z`: a creature that appears at the first spot
-- and marches to the second. It is a summon, which the game never saves. HEALTH is in percent of its usual.
local clock = require("hearsay_clock")
local shield = require("hearsay_story_shield")

local CREATURE, CONTINENT, UNSAVED = 1, 0, false
local ARRIVED_YARDS, SCATTER_YARDS = 4, 2.5
local STEER_MS, SUMMON_MS = 2000, 10000
local LEADER_SCALE = 1.3
local POINT_ID = 0
local LIFE_MS = 20 * 60000 -- out of combat. It outlives no script for longer, and is summoned anew if need be

---@type StoryVerb
local raider = { least_numbers = 11, most = 30, needs = { Map = "GetWorldObject",
    Creature = "SetHomePosition MoveTo DespawnOrUnsummon SetMaxHealth GetMaxHealth SetHealth SetScale"
        .. " GetNPCFlags HasFlag SetFlag RemoveFlag" } }

---@type table<Part, true>
local summoned = {}

-- Each raider has a place of its own in the ranks.
local function spot_at(part, first)
    local numbers = part.numbers
    local angle, yards = numbers[1] * 2.4, numbers[1] == 0 and 0 or SCATTER_YARDS
    return numbers[first + 1] + yards * math.cos(angle), numbers[first + 2] + yards * math.sin(angle),
        numbers[first + 3]
end

local function find(part)
    local map = part.guid and GetMapById(part.numbers[4], CONTINENT)
    return map and map:GetWorldObject(part.guid)
end

local function summon(part)
    local entry, health, x, y, z = part.numbers[2], part.numbers[3], spot_at(part, 4)
    local creature = PerformIngameSpawn(CREATURE, entry, part.numbers[4], CONTINENT, x, y, z, 0, UNSAVED,
        LIFE_MS)
    part.guid, part.summoned_at = creature and creature:GetGUID(), clock.steady()
    summoned[part] = true
    if creature then
        shield.raise_around(creature)
    end
    if creature and health > 100 then
        creature:SetMaxHealth(math.floor(creature:GetMaxHealth() * health / 100))
        creature:SetHealth(creature:GetMaxHealth())
        creature:SetScale(LEADER_SCALE)
    end
    return creature
end

-- A creature fights only near its home, and runs back there afterwards, so its home goes with it.
local function march(part, creature)
    local x, y, z = spot_at(part, 8)
    creature:SetHomePosition(creature:GetX(), creature:GetY(), creature:GetZ(), 0)
    if (creature:GetX() - x) ^ 2 + (creature:GetY() - y) ^ 2 > ARRIVED_YARDS ^ 2 then
        creature:MoveTo(POINT_ID, x, y, z)
    end
end

function raider.tend(part, now)
    local creature = find(part)
    part.is_slain = part.is_slain or creature and not creature:IsAlive()
    if part.is_slain then
        return "slain"
    elseif not creature and now - (part.summoned_at or -math.huge) >= SUMMON_MS then
        return not summon(part) and "unable" or nil
    elseif creature and now >= (part.steer_at or 0) then
        part.steer_at = now + STEER_MS
        shield.raise_around(creature)
        if not creature:IsInCombat() then
            march(part, creature)
        end
    end
end

-- A corpse is left to be looted. The game removes it, and a summon does not come back.
function raider.undo(part)
    local creature = find(part)
    if creature and creature:IsAlive() then
        creature:DespawnOrUnsummon(0)
    end
    summoned[part] = nil
    if not next(summoned) then
        shield.lower()
    end
end

return raider
