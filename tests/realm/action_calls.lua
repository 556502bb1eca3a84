-- The engine's methods for moving, fighting and grouping, in the form of method_calls.lua.
local Objects = require("realm.objects")
local World = require("realm.world")
local atlas = require("realm.atlas")
local fights = require("realm.fights")
local manners = require("realm.manners")
local playerbots = require("realm.playerbots")

local calls = {}

local SELECTION_FIELD = 18
local CRITTER = 8
local PARTY_SIZE = 5
local BODIES_YARDS = 3
local AI_STATES = { [0] = "co", [1] = "nc" }

for name, field in pairs({ ["Player:InBattlegroundQueue"] = "is_queued", ["Group:IsLFGGroup"] = "is_lfg",
    ["Group:IsRaidGroup"] = "is_raid", ["Creature:HasLootRecipient"] = "tapped_by" }) do
    calls[name] = function(_, thing)
        return thing[field] and true or false
    end
end

local function those_of(units, test)
    local found = {}
    for _, unit in ipairs(units) do
        found[#found + 1] = test(unit) and unit or nil
    end
    return found
end

local function is_within(thing, unit, range)
    return unit ~= thing and unit.map == thing.map and World.distance(thing, unit) <= (range or 533.33)
end

-- `hostile` and `dead` are 0 for all. Otherwise 1 asks for the hostile and the living, and 2 for the rest.
calls["WorldObject:GetCreaturesInRange"] = function(engine, thing, range, entry, hostile, dead)
    entry, hostile, dead = entry or 0, hostile or 0, dead or 1
    return those_of(engine.realm.world.creatures, function(creature)
        return is_within(thing, creature, range) and (entry == 0 or creature.entry == entry)
            and (creature.phase or 1) == (thing.phase or 1)
            and (hostile == 0 or (hostile == 1) == (creature.attitude == "hostile"))
            and (dead == 0 or (dead == 1) == (creature.life == "alive"))
    end)
end

-- The living, neutral ones and the other faction's players among them.
calls["Unit:GetUnfriendlyUnitsInRange"] = function(engine, thing, range)
    local units = engine.realm.world:players_where(function(player)
        return is_within(thing, player, range) and player.life == "alive"
            and World.is_horde(player) ~= World.is_horde(thing)
    end)
    for _, creature in ipairs(engine.realm.world.creatures) do
        if is_within(thing, creature, range) and creature.life == "alive" and creature.attitude ~= "friendly"
            and creature.creature_type ~= CRITTER then
            table.insert(units, creature)
        end
    end
    return units
end

calls["Object:SetUInt64Value"] = function(_, thing, index, value)
    assert(index == SELECTION_FIELD, "only the selection is simulated")
    thing.selection = value % 16777216
end

calls["Unit:GetHealthPct"] = function(_, unit)
    return unit.life == "alive" and (unit.health or 100) or 0
end

calls["Unit:GetVictim"] = function(_, unit)
    return unit.victim
end

calls["Unit:GetAttackers"] = function(engine, unit)
    local function attacks(other)
        return other.victim == unit
    end
    local attackers = engine.realm.world:players_where(attacks)
    for _, creature in ipairs(those_of(engine.realm.world.creatures, attacks)) do
        table.insert(attackers, creature)
    end
    return attackers
end

calls["Unit:GetControllerGUID"] = function(_, unit)
    return Objects.uint64(unit.owner and unit.owner.guid or 0)
end

calls["Unit:SetLevel"] = function(_, unit, level)
    assert(level >= 1, "bad argument: the level is below 1")
    if unit.ai and level ~= unit.level then
        unit.ai.has_new_level = true
    end
    unit.level = level
end

calls["Unit:SetFacingToObject"] = function(_, unit, other)
    if not unit.motion or World.distance(unit, unit.motion.to) <= unit.motion.yards + 0.01 then
        unit.faces, unit.is_turned_away = other, nil
    end
end

-- A unit looks at its victim, unless it `is_turned_away`.
calls["WorldObject:GetO"] = function(_, unit)
    local other = unit.victim or unit
    return (math.atan2 or math.atan)(other.y - unit.y, other.x - unit.x)
        + (unit.is_turned_away and math.pi or 0)
end

calls["Unit:AddThreat"] = function(_, creature, player)
    creature.threats[player] = true
end

calls["Unit:SetInCombatWith"] = function(engine, unit)
    if unit.class_name == "Player" then
        engine.realm:enter_combat(unit)
    end
end

calls["Unit:MoveTo"] = function(_, unit, _, x, y, z)
    unit.motion = { to = { x = x, y = y, z = z }, yards = 0 }
end

-- Within 45 degrees of the line from `target` to the one that it fights.
local function is_faced_by(unit, target)
    local foe = target.victim or unit
    local along = (unit.x - target.x) * (foe.x - target.x) + (unit.y - target.y) * (foe.y - target.y)
    return along >= World.distance(unit, target) * World.distance(foe, target) * math.cos(math.pi / 4)
end

-- As in the game, a unit chases only its victim, and `yards` leaves out both bodies. It makes for the
-- victim's front, so from any other side it runs right up to it.
calls["Unit:MoveChase"] = function(_, unit, target, yards)
    local short = is_faced_by(unit, target) and (yards or 0) + BODIES_YARDS or 0
    unit.motion = unit.victim == target and { to = target, yards = short } or nil
end

calls["Unit:MoveStop"] = function(_, unit)
    unit.motion = nil
end

calls["Unit:MoveClear"] = function(_, unit)
    unit.motion, unit.is_in_flight = nil, nil
end

calls["Unit:Attack"] = function(_, unit, victim, is_melee)
    if unit.is_mounted or unit.life ~= "alive" or victim.life ~= "alive" then
        return false
    end
    unit.victim, unit.is_in_melee = victim, is_melee
    return true
end

calls["Unit:AttackStop"] = function(_, unit)
    local had_victim = unit.victim ~= nil
    unit.victim = nil
    return had_victim
end

calls["Unit:Dismount"] = function(_, unit)
    unit.is_mounted = nil
end

calls["Player:GetAccountId"] = function(_, player)
    return player.account
end

calls["Player:Teleport"] = function(engine, player, map, x, y, z)
    if not atlas.maps[map] or atlas.maps[map].is_battleground or atlas.maps[map].is_arena then
        return false
    end
    playerbots.teleport(engine.realm, player, World.spot_in({ map = map, x = x, y = y, z = z }))
    return true
end

calls["Player:GroupCreate"] = function(engine, leader, invited)
    if not leader.group and not invited.group then
        return engine.realm.world:form_group({ leader, invited })
    end
end

calls["Player:RemoveFromGroup"] = function(engine, player)
    if player.group then
        engine.realm.world:leave_group(player)
    end
end

calls["Creature:IsTargetableForAttack"] = function(_, creature)
    return creature.life == "alive" and not creature.is_untouchable
end

calls["Creature:IsTappedBy"] = function(_, creature, player)
    return creature.tapped_by ~= nil and fights.are_together(creature.tapped_by, player)
end

calls["Creature:AttackStart"] = function(engine, creature, player)
    engine.realm:provoke(creature, player)
end

calls["Group:GetLeaderGUID"] = function(_, group)
    return Objects.uint64(group.members[1].guid)
end

calls["Group:AddMember"] = function(engine, group, player)
    if player.group or #group.members >= PARTY_SIZE then
        return false
    end
    engine.realm.world:join(group, player)
    return true
end

calls["Player:GetBotAI"] = function(_, player)
    return player.is_bot and player.ai or nil
end

calls["PlayerbotAI:GetStrategies"] = function(_, ai, state)
    local names = {}
    for name in pairs(ai.strategies[AI_STATES[state or 1]]) do
        table.insert(names, name)
    end
    table.sort(names)
    return names
end

calls["PlayerbotAI:ChangeStrategy"] = function(_, ai, changes, state)
    ai:change(AI_STATES[state or 1], changes)
end

calls["PlayerbotAI:ResetStrategies"] = function(_, ai)
    ai:adopt(playerbots.DEFAULTS)
end

calls["PlayerbotAI:Reset"] = function(_, ai)
    ai:drop_everything()
end

calls["PlayerbotAI:HandleCommand"] = function(engine, ai, _, text, from)
    manners.hear(engine.realm, ai.bot, from, text, true)
end

return calls
