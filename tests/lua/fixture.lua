-- A clean realm for each test, and short ways to give it commands and to look at what it wrote.
local Database = require("realm.database")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local json = require("lua.json")

local fixture = {}

-- A Realm with the methods below.
local TestRealm = setmetatable({}, { __index = Realm })
TestRealm.__index = TestRealm

local SHARED = "luatest"
local EMPTIED = { "hearsay_events", "hearsay_commands", "hearsay_heartbeat", "hearsay_presence", "mail",
    "characters", "hearsay_pool_coordinator", "hearsay_pool_leases", "hearsay_pool_orders",
    "hearsay_pool_acks", "hearsay_pool_snapshots", "hearsay_pool_pulse", "hearsay_pool_holds",
    "hearsay_stories" }

local shared_exists = false
local open_realms = {}

local function create(name, is_migrated)
    Realm.create_databases(name)
    if is_migrated then
        Sidecar.new(name):command("migrate")
    end
end

local function reset_shared()
    if not shared_exists then
        create(SHARED, true)
        shared_exists = true
    end
    local db = Database.open(SHARED .. "_chars")
    for _, name in ipairs(EMPTIED) do
        db:run("DELETE FROM " .. name)
    end
    db:run("DELETE FROM hearsay_control WHERE name <> 'schema'")
    db:run("UPDATE hearsay_control SET value = '10'")
    db:close()
end

-- A realm that is not started. With options.name it gets databases of its own, for a test that changes
-- tables or runs the sidecar; options.unmigrated leaves hearsay's tables out of those. The sidecar
-- greets nobody without options.greets.
function fixture.stopped_realm(options)
    options = options or {}
    if options.name then
        create(options.name, not options.unmigrated)
    else
        reset_shared()
    end
    options.name, options.keep_history = options.name or SHARED, true
    local realm = setmetatable(Realm.new(options), TestRealm)
    realm.sidecar = Sidecar.new(options.name, { ["feed.poll_interval"] = "10ms",
        ["greeting.enabled"] = options.greets and "on" or "off" })
    table.insert(open_realms, realm)
    return realm
end

-- The names in a list of characters.
function fixture.names(characters)
    local names = {}
    for index, character in ipairs(characters) do
        names[index] = character.name
    end
    return names
end

-- A running realm, whose script has found its tables.
function fixture.realm(options)
    local realm = fixture.stopped_realm(options)
    realm:start()
    realm:run(100)
    return realm
end

-- The same, with the human Ada and the bot Brom side by side, and the script polling.
function fixture.inhabited_realm(options)
    local realm = fixture.realm(options)
    local human, bot = realm:add_human("Ada"), realm:add_bot("Brom")
    realm:run(realm.game_database.longest_lag + 500)
    return realm, human, bot
end

-- The same, with the two in a party that the script knows of.
function fixture.party_realm(options)
    local realm, human, bot = fixture.inhabited_realm(options)
    realm:join_party(bot, human)
    realm:run(500)
    return realm, human, bot
end

-- Also fails the test for what would go unseen on a real server, unless it has set `expects_errors`.
function fixture.clean_up()
    local realms, problem = open_realms, nil
    open_realms = {}
    for _, realm in ipairs(realms) do
        local counters = realm.engine and realm.engine.globals.package.loaded.hearsay_counters
        if not realm.expects_errors then
            problem = problem or realm.traps.sprung or realm.game_database.errors[1]
                or counters and counters.errors > 0 and table.concat(realm.log, "\n")
        end
        if realm.on_clean_up then
            realm.on_clean_up()
        end
        realm:close()
        realm.sidecar:stop()
    end
    assert(not problem, problem)
end

-- One of the script's modules, as the running script has it.
function TestRealm:module(name)
    return self.engine.globals.require(name)
end

-- Long enough for a flush to land, even with nobody online.
function TestRealm:settle()
    self:run(1100 + self.game_database.longest_lag)
end

-- The payloads of all events of the given kinds, oldest first, once those on their way have landed.
function TestRealm:events(...)
    self:settle()
    local payloads = {}
    for index, row in ipairs(self.db:run("SELECT payload FROM hearsay_events WHERE FIND_IN_SET(kind, ?)"
        .. " ORDER BY id", table.concat({ ... }, ","))) do
        payloads[index] = json.decode(row[1])
    end
    return payloads
end

-- The names of the victims of all kills and deaths.
function TestRealm:victims()
    local names = {}
    for index, payload in ipairs(self:events("kill", "death")) do
        names[index] = payload.victim.name
    end
    return names
end

-- Inserts a command as the sidecar would, and returns its id. `from` and `to` are characters.
function TestRealm:order(kind, fields)
    self.db:run("INSERT INTO hearsay_commands"
        .. " (kind, speaker_guid, target_guid, subject, text, copper, expires_at)"
        .. " VALUES (?, ?, ?, ?, ?, ?, UTC_TIMESTAMP(3) + INTERVAL ? SECOND)", kind,
        fields.from and fields.from.guid, fields.to and fields.to.guid, fields.subject,
        fields.text or "Hail.", fields.copper or 0, kind ~= "mail" and (fields.expires_in or 60))
    local id = self.db:number("SELECT LAST_INSERT_ID()")
    if fields.links then
        self.db:run("UPDATE hearsay_commands SET links = ? WHERE id = ?", fields.links, id)
    end
    return id
end

function TestRealm:order_many(count, kind, fields)
    self.db:run("START TRANSACTION")
    for _ = 1, count do
        self:order(kind, fields)
    end
    self.db:run("COMMIT")
end

function TestRealm:state_of(id)
    return self.db:value("SELECT state FROM hearsay_commands WHERE id = ?", id)
end

-- Runs until every command is finished.
function TestRealm:finish_commands()
    self:run_until("the commands to finish", function()
        self:run(200)
        return not self.db:value("SELECT id FROM hearsay_commands WHERE state IN ('pending', 'claimed')")
    end)
end

-- "state: outcome", once every command is finished.
function TestRealm:outcome_of(id)
    self:finish_commands()
    return self.db:value("SELECT CONCAT(state, ': ', outcome) FROM hearsay_commands WHERE id = ?", id)
end

-- What humans have seen, each as "listener channel speaker: text".
function TestRealm:heard()
    local lines = {}
    for index, line in ipairs(self.clients.lines) do
        local speaker = line.from and " " .. line.from.name or ""
        lines[index] = line.to.name .. " " .. line.channel .. speaker .. ": " .. line.text
    end
    return lines
end

-- Sets a row of hearsay_control, and runs until the script has read it.
function TestRealm:control(name, value, age_seconds)
    self.db:run("REPLACE INTO hearsay_control VALUES (?, ?, UTC_TIMESTAMP(3) - INTERVAL ? SECOND)", name,
        tostring(value), age_seconds or 0)
    self:run(5100)
end

-- The next heartbeat.
function TestRealm:heartbeat()
    self:run(10200)
    local row = self.db:run("SELECT counters, abilities, humans, version, boot FROM hearsay_heartbeat")[1]
    return { counters = json.decode(row[1]), abilities = json.decode(row[2]), humans = tonumber(row[3]),
        version = row[4], boot = row[5] }
end

-- How many of the statements that the game was given while `action` ran match `pattern`.
function TestRealm:count_statements(pattern, action)
    local history, count = self.game_database.history, 0
    local first = #history + 1
    action()
    for index = first, #history do
        count = count + (history[index].sql:find(pattern) and 1 or 0)
    end
    return count
end

-- The engine calls and the bytes of garbage that the script spends on one `action`, on average.
function TestRealm:cost_of(action)
    local times, calls = 200, 0
    -- Lua's stack grows on the first calls, and LuaJIT's compiler makes garbage of its own.
    if jit then
        jit.off()
        jit.flush()
    end
    collectgarbage("stop")
    -- The first round is not counted. It runs in this loop too, so that it needs as much stack as the others.
    for round = 0, times do
        action()
        if round == 0 then
            for name in pairs(self.call_counts) do
                self.call_counts[name] = 0
            end
            self.bytes_allocated = 0
        end
    end
    collectgarbage("restart")
    if jit then
        jit.on()
    end
    for _, count in pairs(self.call_counts) do
        calls = calls + count
    end
    return { calls = calls / times, bytes = self.bytes_allocated / times }
end

function TestRealm:count_in_log(part)
    local count = 0
    for _, line in ipairs(self.log) do
        count = count + (line:find(part, 1, true) and 1 or 0)
    end
    return count
end

return fixture
