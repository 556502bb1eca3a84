-- The engine's methods. Each gets the engine, the thing behind the object, and the checked arguments.
local Objects = require("realm.objects")
local World = require("realm.world")
local atlas = require("realm.atlas")
local manners = require("realm.manners")

local calls = {}

for _, more in ipairs({ require("realm.action_calls"), require("realm.progress_calls"),
    require("realm.story_calls"), require("realm.packets").calls }) do
    for name, call in pairs(more) do
        calls[name] = call
    end
end

local CHAT_CHANNEL = 17
local CHAT_NAMES = { [1] = "say", [2] = "party", [51] = "party", [3] = "raid", [39] = "raid", [40] = "raid",
    [4] = "guild", [6] = "yell", [7] = "whisper", [9] = "whisper to", [12] = "townsfolk",
    [44] = "battleground" }
local STATE_IN_FLIGHT = 0x100
local HIGH_GUID = { Player = 0, Creature = 2 ^ 40, Group = 2 ^ 41 }

local FIELDS = {
    ["Object:GetEntry"] = "entry",
    ["Object:GetGUIDLow"] = "guid",
    ["WorldObject:GetName"] = "name",
    ["WorldObject:GetMap"] = "map",
    ["WorldObject:GetX"] = "x",
    ["WorldObject:GetY"] = "y",
    ["WorldObject:GetZ"] = "z",
    ["Unit:GetLevel"] = "level",
    ["Unit:GetRace"] = "race",
    ["Unit:GetClass"] = "class",
    ["Unit:GetGender"] = "gender",
    ["Unit:GetCreatureType"] = "creature_type",
    ["Unit:IsInCombat"] = "is_in_combat",
    ["Player:IsGMVisible"] = "is_visible",
    ["Player:GetGroup"] = "group",
    ["Player:GetOriginalGroup"] = "original_group",
    ["Item:GetName"] = "name",
    ["Item:GetQuality"] = "quality",
    ["Quest:GetId"] = "id",
    ["AchievementEntry:GetId"] = "id",
    ["AchievementEntry:GetName"] = "name",
    ["Guild:GetId"] = "id",
    ["Group:IsBGGroup"] = "is_battleground",
    ["Unit:IsInnkeeper"] = "is_innkeeper",
    ["Creature:IsGuard"] = "is_guard",
    ["Creature:GetRank"] = "rank",
    ["Creature:IsWorldBoss"] = "has_skull",
    ["Creature:IsDungeonBoss"] = "is_encounter",
    ["Map:IsBattleground"] = "is_battleground",
    ["Map:IsArena"] = "is_arena",
}
for name, field in pairs(FIELDS) do
    calls[name] = function(_, thing)
        return thing[field]
    end
end

calls["Player:GetGMRank"] = function(_, player)
    return player.gm_rank or 0
end

calls["Player:GetGuildId"] = function(_, player)
    return player.guild and player.guild.id or 0
end

calls["Player:GetDbcLocale"] = function()
    return 0
end

calls["Map:GetWorldObject"] = function(engine, map, guid)
    for _, creature in ipairs(guid >= HIGH_GUID.Creature and engine.realm.world.creatures or {}) do
        if HIGH_GUID.Creature + creature.guid == guid and creature.map == map then
            return creature
        end
    end
    local player = engine.realm.world.characters[guid]
    return player and player.is_online and player.map == map and player or nil
end

calls["Guild:GetMembers"] = function(engine, guild)
    return engine.realm.world:players_where(function(player)
        return player.map and player.guild == guild
    end)
end

calls["Unit:PerformEmote"] = function(engine, unit, animation)
    table.insert(engine.realm.gestures, { by = unit, animation = animation })
end

calls["Object:GetGUID"] = function(_, thing)
    return Objects.uint64(HIGH_GUID[thing.class_name] + thing.guid)
end

calls["Object:ToPlayer"] = function(_, thing)
    return thing.class_name == "Player" and thing or nil
end

calls["Object:IsInWorld"] = function(_, thing)
    return thing.map ~= nil
end

-- A group still lists a member who is between maps.
calls["WorldObject:GetMapId"] = function(_, thing)
    return (thing.map or thing.last_map).id
end

calls["WorldObject:GetInstanceId"] = function(_, thing)
    return (thing.map or thing.last_map).instance
end

calls["WorldObject:GetZoneId"] = function(_, thing)
    return atlas.zone_at(thing.map.id, thing.x).id
end

calls["WorldObject:GetAreaId"] = function(_, thing)
    return atlas.area_at(thing.map.id, thing.x, thing.y)
end

local function gap_between(a, b)
    return math.max(0, World.distance(a, b) - (a.body_radius or 0) - (b.body_radius or 0))
end

calls["WorldObject:GetDistance"] = function(_, thing, other)
    return gap_between(thing, other)
end

calls["WorldObject:GetExactDistance"] = function(_, thing, other)
    return World.distance(thing, other)
end

-- `dead` is 0 for everyone, 1 for the living and 2 for the dead. The object itself is left out.
calls["WorldObject:GetPlayersInRange"] = function(engine, thing, range, _, dead)
    dead = dead or 1
    return engine.realm.world:players_where(function(player)
        return player ~= thing and player.map == thing.map
            and gap_between(thing, player) <= (range or 533.33)
            and (dead == 0 or (dead == 1) == (player.life == "alive"))
    end)
end

calls["Unit:GetOwner"] = function(_, thing)
    return thing.owner and thing.owner.map == thing.map and thing.owner or nil
end

calls["Unit:IsAlive"] = function(_, thing)
    return thing.life == "alive"
end

calls["Unit:IsDead"] = function(_, thing)
    return thing.life == "dead"
end

calls["Unit:HasUnitState"] = function(_, thing, mask)
    return thing.is_in_flight == true and math.floor(mask / STATE_IN_FLIGHT) % 2 == 1
end

calls["Unit:SendChatMessageToPlayer"] = function(engine, speaker, chat_type, language, text, listener)
    if chat_type == CHAT_CHANNEL then
        engine.realm.traps:spring("channel_chat", text)
    end
    assert(language < 19, "bad argument: valid Language expected")
    engine.realm.clients:show(listener, CHAT_NAMES[chat_type] or chat_type, text, speaker)
end

calls["Player:IsBot"] = function(engine, player)
    return player.is_bot and not engine.realm.options.is_bot_always_false
end

calls["Player:GetPlayerIP"] = function(engine, player)
    return player.is_bot and (engine.realm.options.bot_address or "bot") or "192.0.2.7"
end

calls["Player:GetTeam"] = function(_, player)
    return World.is_horde(player) and 1 or 0
end

-- The hook fires before this returns.
calls["Player:Say"] = function(engine, speaker, text, language)
    engine:fire("player", 18, nil, speaker, text, 1, language)
    engine.realm.clients:show_to_all(engine.realm:in_say_range(speaker), "say", text, speaker)
    manners.overhear(engine.realm, speaker, text)
end

calls["Player:Whisper"] = function(engine, speaker, text, language, listener)
    engine:fire("player", 19, nil, speaker, text, 7, language, listener)
    engine.realm.clients:show(listener, "whisper", text, speaker)
    if listener.ai or listener.is_bot and not speaker.is_bot then
        manners.hear(engine.realm, listener, speaker, text, true)
    end
end

calls["Player:SendBroadcastMessage"] = function(engine, listener, text)
    for line in text:gmatch("[^\n]+") do
        engine.realm.clients:show(listener, "notice", line)
    end
end

calls["Player:GossipSendPOI"] = function(engine, listener, x, y, icon, flags, importance, label)
    engine.realm.clients:pin({ to = listener, x = x, y = y, icon = icon, flags = flags,
        importance = importance, label = label })
end

calls["Creature:IsElite"] = function(_, creature)
    return creature.rank ~= 0 and creature.rank ~= 4
end

calls["Group:GetGUID"] = calls["Object:GetGUID"]

calls["Group:GetMembers"] = function(engine, group)
    return engine.realm.world:players_where(function(player)
        return player.group == group or player.original_group == group
    end)
end

calls["Group:GetMemberGroup"] = function(engine, _, guid)
    return engine.realm.world.characters[guid].subgroup or 0
end

calls["Group:GetMembersCount"] = function(_, group)
    return #group.members
end

calls["Group:IsMember"] = function(engine, group, guid)
    local character = engine.realm.world.characters[guid]
    return character ~= nil and (character.group == group or character.original_group == group)
end

local function field(result, column)
    local value = assert(result.rows[result.current], "the result has no more rows")[column + 1]
    assert(value ~= nil, "bad argument: no such column")
    return value
end

calls["ALEQuery:GetString"] = function(_, result, column)
    local text = field(result, column) or ""
    return text:sub(1, (text:find("\0", 1, true) or 0) - 1)
end

calls["ALEQuery:GetUInt64"] = function(_, result, column)
    return Objects.uint64(tonumber(field(result, column) or 0))
end

calls["ALEQuery:IsNull"] = function(_, result, column)
    return not field(result, column)
end

calls["ALEQuery:NextRow"] = function(_, result)
    result.current = result.current + 1
    return result.rows[result.current] ~= nil
end

return calls
