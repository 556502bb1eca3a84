-- The direction `gone SPAWN ENTRY MAP X Y QUEST...`: a townsperson is out of sight, unless a human has one of
-- those quests. They are moved to a phase of their own. Unlike a death, that writes no respawn time and works
-- on every core, and a restart forgets it.
local humans = require("hearsay_humans")

local CONTINENT, ANY_ATTITUDE, LIVING = 0, 0, 1
local USUAL_PHASE, HIDDEN_PHASE = 1, 2 ^ 30
local SIGHT_YARDS, WANDER_YARDS = 200, 40
local LOOK_MS = 2000
local FIRST_QUEST = 6

---@type StoryVerb
local gone = { least_numbers = 5, most = 30, needs = { Map = "GetWorldObject", Player = "HasQuest",
    Creature = "GetPhaseMask SetPhaseMask GetDBTableGUIDLow" } }

local function find(part)
    local map = part.guid and GetMapById(part.numbers[3], CONTINENT)
    return map and map:GetWorldObject(part.guid)
end

local function is_needed_by(human, part)
    for index = FIRST_QUEST, #part.numbers do
        if part.numbers[index] > 0 and human:HasQuest(part.numbers[index]) then
            return true
        end
    end
    return false
end

-- The game loads a town only around players, so it is searched when a human comes near.
local function hide_if_near(human, part)
    local spawn, entry, map, x, y = part.numbers[1], part.numbers[2], part.numbers[3], part.numbers[4],
        part.numbers[5]
    local yards = math.sqrt((human:GetX() - x) ^ 2 + (human:GetY() - y) ^ 2)
    for _, creature in ipairs(human:GetMapId() == map and yards <= SIGHT_YARDS
        and human:GetCreaturesInRange(yards + WANDER_YARDS, entry, ANY_ATTITUDE, LIVING) or {}) do
        if creature:GetDBTableGUIDLow() == spawn and creature:GetPhaseMask() == USUAL_PHASE
            and not creature:IsInCombat() then
            part.guid = creature:GetGUID()
            creature:SetPhaseMask(HIDDEN_PHASE)
        end
    end
end

function gone.undo(part)
    local creature = find(part)
    if creature and creature:GetPhaseMask() == HIDDEN_PHASE then
        creature:SetPhaseMask(USUAL_PHASE)
    end
end

function gone.tend(part, now)
    if not part.is_spared and now >= (part.look_at or 0) then
        part.look_at = now + LOOK_MS
        local present = humans.in_world()
        for _, human in ipairs(present) do
            part.is_spared = part.is_spared or is_needed_by(human, part)
        end
        for _, human in ipairs(not part.is_spared and present or {}) do
            if not find(part) then
                hide_if_near(human, part)
            end
        end
        if part.is_spared then
            gone.undo(part)
        end
    end
    return part.is_spared and "spared" or nil
end

return gone
