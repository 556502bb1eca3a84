-- `hearsay uninstall --drop-tables` beside a live realm. A statement on a missing table fails any of these.
local Coordinator = require("lua.coordinator")
local Database = require("realm.database")
local fixture = require("lua.fixture")
local host = require("host")
local shell = require("realm.shell")
local suite = require("lua.suite")
local test_once, equal, contains = suite.test_once, suite.equal, suite.contains

local LOG = os.getenv("SCRATCH_DB") .. "/uninstall.log"
local COMMAND = "uninstall --drop-tables --yes --json"
local PATIENCE_MS = 120000
local DROPPED, UNCONFIRMED = '"tables_dropped"', "has not confirmed"

local function printed()
    local file = assert(io.open(LOG))
    local text = file:read("*a")
    file:close()
    return text
end

local function start_uninstall(program, options)
    assert(io.open(LOG, "w")):close()
    return host.spawn(program .. COMMAND .. " " .. (options or "") .. " >" .. shell.quoted(LOG) .. " 2>&1")
end

local function play_until(what, condition, play)
    local deadline = host.now() + PATIENCE_MS
    while not condition() do
        assert(host.now() < deadline, "waited in vain for " .. what)
        play()
        host.sleep(10)
    end
end

-- What it printed, with `play` called over and over meanwhile.
local function uninstall(realm, play, options, program)
    local process = start_uninstall(program or realm.sidecar.program_of_admin, options)
    play_until("uninstall to end", function()
        return printed():find("}%s*$")
    end, play or function() end)
    host.stop(process)
    return printed()
end

local function has_tables(realm)
    return realm.db:value("SHOW TABLES LIKE 'hearsay%'") ~= nil
end

-- The game's clock runs ahead of the database's, so it starts well behind.
local function busy_realm(options)
    options = options or {}
    options.name, options.start = "leaving", math.floor(host.now()) - 86400000
    local realm, human, bot = fixture.inhabited_realm(options)
    return realm, function()
        realm:kill(bot, human)
        realm:run(500)
    end, human
end

local function expect_usable(realm, human)
    equal(realm:outcome_of(realm:order("mail", { to = human, copper = 5 })), "done: sent")
    equal(#realm.clients:mailbox(human), 1)
end

test_once("the tables go from under a busy script, through a slow queue and reloads", function()
    local realm, play, human = busy_realm({ queue_lag = 3000 })
    local rounds = 0
    contains(uninstall(realm, function()
        play()
        rounds = rounds + 1
        if rounds % 40 == 0 then
            realm:reload()
        end
    end), DROPPED)
    assert(not has_tables(realm))
    realm:run(30000)
    realm.sidecar:command("migrate")
    expect_usable(realm, human)
end)

test_once("writes that are still queued hold it back, and a refusal leaves the realm usable", function()
    local realm, play, human = busy_realm()
    realm.game_database.stalled = true
    contains(uninstall(realm, play, "--wait 1"), UNCONFIRMED)
    realm.game_database.stalled = false
    expect_usable(realm, human)
end)

test_once("an old farewell does not count once a later load has begun", function()
    local realm = busy_realm()
    realm:reload()
    realm.game_database:drain()
    realm.game_database.stalled = true
    realm:run(1000)
    local counters = realm.db:value("SELECT counters FROM hearsay_heartbeat")
    contains(counters, '"running":0')
    contains(counters, '"settled":1')
    contains(uninstall(realm, nil, "--wait 1"), UNCONFIRMED)
    realm.game_database:drain()
end)

test_once("a silent heartbeat does not pass for a game that is down", function()
    local realm, play = busy_realm()
    realm:control("sidecar", "", 86400)
    contains(uninstall(realm, nil, "--wait 1"), "the game is up")
    contains(uninstall(realm, play), DROPPED)
    play()
end)

test_once("an unordered queue can confirm nothing, so the game has to stop", function()
    local realm, play = busy_realm({ worker_threads = 2 })
    contains(uninstall(realm, play, "--wait 1"), "WorkerThreads")
    realm:stop()
    contains(uninstall(realm), DROPPED)
end)

test_once("a script that was removed and reloaded away has confirmed already", function()
    local realm = busy_realm()
    realm.scripts = {}
    realm:reload()
    realm:settle()
    contains(uninstall(realm), DROPPED)
    assert(not has_tables(realm))
end)

test_once("after a crash it goes ahead, and a game that starts meanwhile touches nothing", function()
    local realm = busy_realm()
    realm:crash()
    contains(uninstall(realm), DROPPED)

    realm.sidecar:command("migrate")
    local uninstaller = Database.open(realm.db.name)
    uninstaller:run("DO GET_LOCK(CONCAT('hearsay.', LEFT(SHA2('leaving_chars/stop', 256), 40)), 0)")
    equal(realm:count_statements("[^']hearsay_", function()
        realm:start()
        realm:run(20000)
    end), 0)
    uninstaller:close()
end)

test_once("killed halfway, it leaves a script that carries on", function()
    local realm, play, human = busy_realm()
    realm.game_database.stalled = true
    local process = start_uninstall(realm.sidecar.program_of_admin)
    play_until("the script to stop", function()
        return realm:count_in_log("hearsay uninstall") > 0
    end, play)
    equal(host.stop(process), 128 + 15)
    realm.game_database.stalled = false
    expect_usable(realm, human)
end)

test_once("it refuses while the pool holds a bot, with or without --drop-tables", function()
    local pool, realm, bot = Coordinator.with_held_bot({ name = "leaving" })
    contains(uninstall(realm), "such as Brom; end its matches")
    local _, refusal = pcall(realm.sidecar.command, realm.sidecar,
        "uninstall --yes --script-dir " .. shell.quoted(os.getenv("SCRATCH_DB")) .. " 2>&1")
    contains(refusal, "such as Brom; end its matches")
    pool:release(bot)
    pool:await_no_holds()
    contains(uninstall(realm, function()
        realm:run(500)
    end), DROPPED)
end)

test_once("a held bot that is not in the world is named with a remedy, and holds nothing up", function()
    local _, realm, bot = Coordinator.with_held_bot({ name = "leaving",
        start = math.floor(host.now()) - 86400000 })
    realm:crash()
    local printed_text = uninstall(realm)
    contains(printed_text, "DELETE FROM playerbots_db_store WHERE guid IN (" .. bot.guid .. ")")
    contains(printed_text, DROPPED)
end)
