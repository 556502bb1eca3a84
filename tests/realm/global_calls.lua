-- The engine's global functions. Each gets the engine, then its arguments as checked against calls.txt.
local Objects = require("realm.objects")
local atlas = require("realm.atlas")
local packets = require("realm.packets")

local calls = {}

local function register(engine, family, id, handler, shots)
    if shots == 1 then
        engine.realm.traps:spring("one_shot", family .. " event " .. id)
    end
    local handlers = engine.handlers[family]
    handlers[id] = handlers[id] or {}
    table.insert(handlers[id], handler)
end

function calls.RegisterPlayerEvent(engine, ...)
    register(engine, "player", ...)
end

function calls.RegisterServerEvent(engine, ...)
    register(engine, "server", ...)
end

function calls.RegisterPacketEvent(engine, opcode, event, ...)
    register(engine, event == engine.PACKET_EVENTS.received and "received" or "packet", opcode, ...)
end

function calls.RegisterGuildEvent(engine, ...)
    register(engine, "guild", ...)
end

function calls.CreateLuaEvent(engine, handler, delay, repeats)
    if delay == 0 and repeats == 0 then
        engine.realm.traps:spring("endless", "a timer with no delay and no end")
    end
    local due = engine.realm.clock:read() + delay
    table.insert(engine.timers, { handler = handler, delay = delay, repeats = repeats or 1, due = due })
    return #engine.timers
end

function calls.GetConfigValue(engine, key)
    local value = engine.realm.config[key]
    return value == nil and "" or value
end

function calls.GetCurrTime(engine)
    return engine.realm.clock:uptime()
end

function calls.GetGameTime(engine)
    return Objects.uint64(engine.realm.clock:wall_seconds())
end

function calls.GetAreaName(_, id)
    return atlas.area_names[id] or error("bad argument: valid Area or Zone ID expected", 0)
end

function calls.GetPlayersInWorld(engine)
    return engine.realm.world:players_where(function(player)
        return player.map
    end)
end

function calls.GetPlayerCount(engine)
    return #engine.realm.world:players_where(function(player)
        return not player.is_bot and not player.lost_connection
    end)
end

function calls.GetPlayerByGUID(engine, guid)
    local player = engine.realm.world.characters[guid]
    return player and player.is_online and player.map and player or nil
end

function calls.GetPlayerByName(engine, name)
    return engine.realm.world:players_where(function(player)
        return player.map and player.name:lower() == name:lower()
    end)[1]
end

function calls.GetPlayerGUID(_, low)
    return Objects.uint64(low)
end

function calls.GetGUIDLow(_, guid)
    return guid % 16777216
end

function calls.PrintError(engine, message)
    table.insert(engine.realm.log, tostring(message))
end

-- The game sets up its log before it reads mod_ale.conf, so only errors show unless worldserver.conf asks.
function calls.PrintInfo(engine, message)
    if engine.realm.config["Logger.ALE"] then
        calls.PrintError(engine, message)
    end
end

function calls.SendWorldMessage(engine, text)
    engine.realm.clients:announce(text)
end

function calls.SendMail(engine, subject, body, receiver, sender, _, _, copper)
    engine.realm.clients:post({ subject = subject, body = body, receiver = receiver, sender = sender or 0,
        copper = copper or 0 })
end

local function query_result(rows)
    return rows and { class_name = "ALEQuery", rows = rows, current = 1 }
end

function calls.CharDBQuery(engine, statement)
    if not engine.in_timer then
        engine.realm.traps:spring("blocking_sql", "a read outside a timer: " .. statement)
    end
    return query_result(engine.realm.game_database:read(statement))
end

function calls.CharDBQueryAsync(engine, statement, callback)
    local thread, is_main = coroutine.running()
    if thread and not is_main then
        engine.realm.traps:spring("async_coroutine", statement)
    end
    engine.queries_in_flight = engine.queries_in_flight + 1
    engine.realm.game_database:enqueue(statement, function(rows)
        engine.queries_in_flight = engine.queries_in_flight - 1
        engine:call_back(callback, engine.objects:to_script(query_result(rows)))
    end)
end

function calls.CharDBExecute(engine, statement)
    engine.realm.game_database:enqueue(statement)
end

function calls.GetMapById(engine, id, instance)
    return engine.realm.world.maps[id .. "/" .. (instance or 0)]
end

function calls.PerformIngameSpawn(engine, _, entry, map, instance, x, y, z, _, is_saved)
    assert(not is_saved, "a saved spawn would be written to the world database")
    for _, template in ipairs(calls.GetMapById(engine, map, instance) and engine.realm.world.templates
        or {}) do
        if template.entry == entry then
            return engine.realm:add_creature(entry, { map = map, x = x, y = y, z = z, is_summon = true })
        end
    end
end

function calls.GetGuildByName(engine, name)
    for _, character in ipairs(engine.realm.world.characters) do
        if character.guild and character.guild.name:lower() == name:lower() then
            return character.guild
        end
    end
end

-- Only the two commands that found a guild are known. As in the game, they run at a later tick.
function calls.RunCommand(engine, line)
    local verb, name, guild = line:match('^guild (%a+) (%S+) "([^"]+)"$')
    assert(verb == "create" or verb == "invite", "no such command: " .. line)
    table.insert(engine.realm.queued_commands, function()
        local player = calls.GetPlayerByName(engine, name)
        if verb == "create" then
            engine.realm:found_guild(guild, { player })
        else
            engine.realm:join_guild(player, calls.GetGuildByName(engine, guild))
        end
    end)
end

function calls.CreatePacket(_, opcode)
    return packets.new(opcode, {})
end

return calls
