-- How a held bot is made to fight a creature. Its AI chooses the spells, but ends a chase as it likes, casts
-- only at what is fighting it or its party, and does not notice when an attack has been stopped. So all of
-- this is done again every second.
local engine = require("hearsay_engine")
local listeners = require("hearsay_listeners")

local fighting = {}

local MELEE_YARDS, TOUCHING_YARDS, HELPING_YARDS = 5, 1, 30
local TOKEN_THREAT = 1
local LEAST_FACING = 0.5 -- the cosine of 60 degrees, the most that the game allows a blow

---@param unit Unit
---@param other Unit
---@return boolean
function fighting.is_at(unit, other)
    local victim = unit:GetVictim()
    return victim ~= nil and victim:GetGUID() == other:GetGUID()
end

---Whether the bot is attacking something that attacks it.
---@param player Player
---@return boolean
function fighting.is_defending(player)
    local victim = player:GetVictim()
    return victim ~= nil and fighting.is_at(victim, player)
end

-- No blow lands on what is behind. A turn may break a spell, so it is made only then.
local function face(player, creature)
    if engine.offers(player.GetO, "GetO", "a held bot may fight with its back to its foe") then
        local north, west = creature:GetX() - player:GetX(), creature:GetY() - player:GetY()
        local ahead = north * math.cos(player:GetO()) + west * math.sin(player:GetO())
        if ahead < math.sqrt(north ^ 2 + west ^ 2) * LEAST_FACING then
            player:SetFacingToObject(creature)
        end
    end
end

---Whatever its range, a bot strikes what has come up to it. The engine's chase adds both bodies to its
---distance, so in melee any distance may end out of reach.
---@param player Player
---@param creature Creature
---@param range number
---@return boolean must_close whether it fights from afar, and is not in range yet
function fighting.engage(player, creature, range)
    local yards = player:GetDistance(creature)
    local is_melee = range <= MELEE_YARDS or yards <= TOUCHING_YARDS
    if is_melee or not fighting.is_at(player, creature) then
        player:Dismount()
        player:Attack(creature, is_melee)
    end
    if yards <= TOUCHING_YARDS then
        face(player, creature)
    elseif is_melee then
        player:MoveChase(creature)
    end
    return not is_melee and yards > range
end

---Makes the creature one that the bot's AI will cast at. The game may have kept no party.
---@param creature Creature
---@param player Player
function fighting.draw_notice(creature, player)
    if not creature:IsInCombat() then
        creature:AttackStart(player)
    elseif engine.offers(creature.AddThreat, "AddThreat", "held casters need a party to join in") then
        creature:AddThreat(player, TOKEN_THREAT)
        creature:SetInCombatWith(player)
        player:SetInCombatWith(creature)
    end
end

-- Players and their pets are the AI's affair.
local function wild_attacker_of(member)
    for _, attacker in ipairs(member:IsInCombat() and member.GetAttackers and member:GetAttackers() or {}) do
        if not attacker:ToPlayer() and tostring(attacker:GetControllerGUID()) == "0" then
            return attacker
        end
    end
end

---For a living bot with no order to attack: it hits back, or else its AI is shown what attacks one of its
---team.
---@param player Player
---@param team table<integer, Player>
function fighting.defend(player, team)
    local foe, victim = wild_attacker_of(player), player:GetVictim()
    if foe and not victim then
        fighting.engage(player, foe, 0)
    elseif foe and not victim:ToPlayer() then
        fighting.engage(player, victim, math.huge) -- its AI has chosen, and may be casting
    end
    for _, member in pairs(not victim and team or {}) do
        foe = listeners.distance(player, member) <= HELPING_YARDS and wild_attacker_of(member)
        if foe then
            return fighting.draw_notice(foe, player)
        end
    end
end

return fighting
