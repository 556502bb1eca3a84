-- The engine's calls with which a story changes the world, in the form of method_calls.lua.
local calls = {}

local FULL_HEALTH = 100

for name, field in pairs({ ["Unit:IsPvPFlagged"] = "is_flagged", ["Player:IsAFK"] = "is_afk" }) do
    calls[name] = function(_, unit)
        return unit[field] == true
    end
end

for name, field in pairs({ ["Unit:SetPvP"] = "is_flagged", ["WorldObject:SetPhaseMask"] = "phase",
    ["Object:SetScale"] = "scale", ["Unit:SetMaxHealth"] = "max_health" }) do
    calls[name] = function(_, unit, value)
        unit[field] = value
    end
end

calls["WorldObject:GetPhaseMask"] = function(_, thing)
    return thing.phase or 1
end

calls["Unit:GetMaxHealth"] = function(_, unit)
    return unit.max_health or FULL_HEALTH
end

calls["Unit:SetHealth"] = function(_, unit, health)
    unit.health = health
end

calls["Player:HasQuest"] = function(_, player, id)
    for _, quest in pairs(player.quests or {}) do
        if quest.id == id then
            return true
        end
    end
    return false
end

calls["Creature:GetDBTableGUIDLow"] = function(_, creature)
    return creature.spawn or 0
end

calls["Creature:GetNPCFlags"] = function(_, creature)
    return creature.npc_flags or 0
end

calls["Object:HasFlag"] = function(_, thing, index, flag)
    return thing[index .. " " .. flag] == true
end

for name, is_set in pairs({ ["Object:SetFlag"] = true, ["Object:RemoveFlag"] = false }) do
    calls[name] = function(_, thing, index, flag)
        thing[index .. " " .. flag] = is_set
    end
end

calls["Player:ResurrectPlayer"] = function(engine, player)
    engine.realm:resurrect(player)
end

calls["Creature:SetHomePosition"] = function(_, creature, x, y, z)
    creature.home = { x = x, y = y, z = z }
end

calls["Creature:DespawnOrUnsummon"] = function(engine, creature)
    assert(creature.is_summon, "only a summon's despawning is simulated")
    engine.realm:remove_creatures(function(other)
        return other == creature
    end)
end

return calls
