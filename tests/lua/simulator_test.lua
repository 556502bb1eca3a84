-- The simulated realm itself: it must be as unforgiving as the engine, or the other tests prove little.
local Crowd = require("realm.crowd")
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local function realm_running(source)
    local realm = fixture.stopped_realm({ scripts = { { name = "trial", source = source } } })
    realm.expects_errors = true
    return realm
end

-- Plays a little of everything, and returns the error that this ends in.
local function failure_of(source)
    local realm = realm_running(source)
    local _, failure = pcall(function()
        realm:start()
        local human = realm:add_human("Ada")
        realm:add_bot("Brom", { at = atlas.spot("The Cinder Steppe") })
        realm:tick()
        realm:say(human, "Hello.")
        realm:open_quest_text(human)
        realm:slay(human, "Sootmane")
        realm:reload()
        realm.game_database:drain()
    end)
    return failure
end

local function in_timer(code)
    return "CreateLuaEvent(function() local ada = GetPlayerByGUID(1)\n"
        .. "pcall(function() " .. code .. " end) end, 1)"
end

local function in_hook(id, code)
    return "RegisterPlayerEvent(" .. id .. ", function(_, ada) pcall(function() " .. code .. " end) end)"
end

local function reading(rest)
    return "CharDBQuery('SELECT /*+ MAX_EXECUTION_TIME(50) */ " .. rest .. " LIMIT 1')"
end

for _, case in ipairs({
    { "a missing table", "fatal_sql", in_timer(reading("1 FROM nowhere")) },
    { "a write to an unknown column", "fatal_sql", in_timer("CharDBExecute('UPDATE mail SET x = 1')") },
    { "two statements in one call", "fatal_sql", in_timer("CharDBExecute('DO 1; DO 2')") },
    { "nil printed into SQL", "fatal_sql", in_timer("CharDBExecute('DO ' .. tostring(nil))") },
    { "inf printed into SQL", "fatal_sql", in_timer("CharDBExecute('DO ' .. math.huge)") },
    { "an unquoted rank", "not_mysql", in_timer(reading("rank FROM guild_member")) },
    { "MariaDB's own syntax", "not_mysql", in_timer("CharDBExecute('DELETE FROM guild RETURNING name')") },
    { "SQL parameters", "sql_parameters", in_timer("CharDBExecute('DO ?', 1)") },
    { "a reload with a query in flight", "async_reload", in_timer("CharDBQueryAsync('SELECT 1', print)") },
    { "an async query from a coroutine", "async_coroutine",
        in_timer("coroutine.wrap(function() CharDBQueryAsync('DO 1', print) end)()") },
    { "channel chat", "channel_chat", in_timer("ada:SendChatMessageToPlayer(17, 0, 'Hi', ada)") },
    { "an endless timer without delay", "endless", in_timer("CreateLuaEvent(print, 0, 0)") },
    { "reading past a packet's end", "packet_overrun",
        in_timer("local p = CreatePacket(1, 4); p:WriteULong(7); p:ReadULong(); p:ReadULong()") },
    { "reading past the end of a hook's packet", "packet_overrun",
        "RegisterPacketEvent(0x188, 7, function(_, packet) pcall(packet.ReadULong, packet) end)" },
    { "a chat handler that speaks", "chat_loop", in_hook(18, "ada:Say('Echo.', 0)") },
    { "a pipe in chat", "pipe_in_text", in_timer("SendWorldMessage('|0')") },
    { "a pipe in mail", "pipe_in_text", in_timer("SendMail('Hi', 'a|b', 1)") },
    { "a handler with one shot", "one_shot", "pcall(RegisterPlayerEvent, 7, print, 1)" },
    { "a line over 255 bytes", "bad_text", in_timer("ada:Say(('x'):rep(256), 0)") },
    { "a line cut inside a character", "bad_text", in_timer("ada:Say('\\208', 0)") },
    { "touching another map from a combat hook", "other_map", in_hook(7, "GetPlayerByGUID(2):GetName()") },
    { "a read from a hook", "blocking_sql", in_hook(7, reading("1")) },
    { "a read without a time limit", "blocking_sql", in_timer("CharDBQuery('SELECT 1 LIMIT 1')") },
    { "a hook that returns false", "hook_result", "RegisterPlayerEvent(7, function() return false end)" },
    { "an uncaught error", "lua_error", "RegisterPlayerEvent(7, function() error('Oops') end)" },
}) do
    test("trap: " .. case[1], function()
        suite.contains(failure_of(case[3]), "[" .. case[2] .. "]")
    end)
end

-- LuaJIT's compiled loops take no notice of the hook that counts instructions.
suite.test_once("trap: a handler that never returns", function()
    suite.contains(failure_of(in_timer("while true do end")), "[endless]")
end)

test("a harmless script springs no trap", function()
    equal(failure_of(in_timer(reading("`rank` FROM guild_member") .. "; ada:Say('Hi', 0)")), nil)
end)

test("objects expire, guids are userdata, and arguments are checked", function()
    equal(failure_of([[
        local kept
        RegisterPlayerEvent(3, function(_, player) kept = player end)
        RegisterPlayerEvent(7, function(_, killer, creature)
            assert(type(killer) == "userdata" and killer.NoSuchMethod == nil and creature.IsBot == nil)
            assert(not pcall(killer.GetName, kept))
            local guid = killer:GetGUID()
            assert(guid ~= 1 and guid == GetPlayerGUID(1) and tostring(guid) == "1")
            assert(not pcall(function() return "" .. guid end) and not ({ [guid] = true })[killer:GetGUID()])
            assert(not pcall(GetPlayerGUID, -1) and not pcall(GetAreaName, 9999))
            assert(not pcall(killer.Say, killer, "No language."))
            assert(not creature:IsElite() and not creature:IsAlive() and not creature:IsDead())
        end)]]), nil)
end)

test("a script has its own globals, and none of the names that the engine's Lua lacks", function()
    local realm = realm_running([[
        left_behind = (left_behind or 0) + 1
        found = { host = pcall(require, "host"), unpack = _VERSION ~= "Lua 5.1" and unpack ~= nil }]])
    realm:start()
    realm:reload()
    equal({ realm.engine.globals.left_behind, rawget(_G, "left_behind") }, { 1 })
    equal(realm.engine.globals.found, { host = false, unpack = false })
end)

test("hearsay's script defines no global but hearsay_event", function()
    local realm, bare = fixture.inhabited_realm(), realm_running("")
    bare:start()
    for name in pairs(realm.engine.globals) do
        assert(bare.engine.globals[name] ~= nil or name == "hearsay_event", name)
    end
end)

test("a read overtakes a queued write, and both have the virtual time", function()
    local realm = realm_running([[
        seen = {}
        CreateLuaEvent(function()
            CharDBExecute("INSERT IGNORE INTO mail (id, deliver_time) VALUES (1, UNIX_TIMESTAMP())")
            local result = ]] .. reading("deliver_time FROM mail") .. [[;
            table.insert(seen, result and tonumber(result:GetString(0)) - os.time() or "nothing")
        end, 3600000, 2)]])
    realm.tick_ms, realm.game_database.longest_lag = 1800000, 0
    realm:start()
    realm:run(5 * 3600000)
    equal(realm.engine.globals.seen, { "nothing", -1800 })
end)

suite.test_once("the same seed gives the same rows, and another seed others", function()
    local function rows_of(seed)
        local realm = fixture.realm({ seed = seed, start = 2000000000000 })
        Crowd.new(realm, 200)
        realm:run(60000)
        return realm.db:run("SELECT happened_at, payload FROM hearsay_events ORDER BY id")
    end
    local first = rows_of(1)
    equal(rows_of(1), first)
    assert(rows_of(2)[1][2] ~= first[1][2])
end)

suite.test_once("the town is 40 spawns in its box", function()
    local town = atlas.town
    equal(fixture.realm().db:run("SELECT COUNT(*), MIN(guid), MAX(guid) FROM luatest_world.creature"
        .. " WHERE map = ? AND position_x BETWEEN ? AND ? AND position_y BETWEEN ? AND ?",
        town.map, town.x1, town.x2, town.y1, town.y2), { { "40", "5001", "5040" } })
end)
