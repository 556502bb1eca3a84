-- Keeps raiders off every townsperson who has a service or a quest, for as long as any raider stands. The
-- game never saves the flag that does it.
local shield = {}

local CONTINENT, ANY_ENTRY, ANY_ATTITUDE, LIVING = 0, 0, 0, 1
local UNIT_FLAGS, IMMUNE_TO_CREATURES = 59, 0x200
local ONLY_GOSSIP = 1 -- the NPC flags of a guard
local YARDS = 65 -- the furthest that a creature notices a foe, and what it runs between two looks

---@type {map: integer, guid: userdata}[]
local shielded = {}

---@param raider Creature
function shield.raise_around(raider)
    for _, npc in ipairs(raider:GetCreaturesInRange(YARDS, ANY_ENTRY, ANY_ATTITUDE, LIVING)) do
        if npc:GetNPCFlags() > ONLY_GOSSIP and not npc:HasFlag(UNIT_FLAGS, IMMUNE_TO_CREATURES) then
            shielded[#shielded + 1] = { map = raider:GetMapId(), guid = npc:GetGUID() }
            npc:SetFlag(UNIT_FLAGS, IMMUNE_TO_CREATURES)
        end
    end
end

function shield.lower()
    for _, one in ipairs(shielded) do
        local npc = GetMapById(one.map, CONTINENT):GetWorldObject(one.guid)
        if npc then
            npc:RemoveFlag(UNIT_FLAGS, IMMUNE_TO_CREATURES)
        end
    end
    shielded = {}
end

return shield
