-- The script and its database: the probe, the settings, the heartbeat, and never making the game wait.
local Database = require("realm.database")
local fixture = require("lua.fixture")
local sandbox = require("realm.sandbox")
local suite = require("lua.suite")
local test, test_once, equal = suite.test, suite.test_once, suite.equal

local OUR_TABLES = "[^']hearsay_" -- the probe names them only in quotes

local function play_a_while(realm, bot)
    return function()
        realm:slay(bot, "Old Gristlejaw")
        realm:run(30000)
        realm:reload()
        realm:run(1000)
    end
end

test("before migrate it touches no table and says so once, then starts by itself", function()
    local realm, _, bot = fixture.inhabited_realm({ name = "r2", unmigrated = true })
    equal(realm:count_statements(OUR_TABLES, function()
        realm:slay(bot, "Old Gristlejaw")
        realm:run(120000)
    end), 0)
    equal(#realm.log, 1)
    suite.contains(realm.log[1], "hearsay migrate")

    realm.sidecar:command("migrate")
    realm:run(5100)
    realm:slay(bot, "Sootmane")
    equal(realm:victims(), { "Sootmane" })
    equal(realm:outcome_of(realm:order("announce", {})), "done: said")
    equal(realm:count_in_log("running, version"), 1)
end)

test_once("a good start is logged only if the game's log is set to show more than errors", function()
    local realm = fixture.inhabited_realm()
    equal(realm.log, {})
    realm.config["Logger.ALE"] = "4,Console Server"
    realm:reload()
    realm:run(1000)
    equal(realm:count_in_log("running, version"), 1)
end)

test_once("a missing table, column or schema row keeps it out; a newer schema does not", function()
    local realm, _, bot = fixture.inhabited_realm({ name = "partial" })
    for _, case in ipairs({
        { "RENAME TABLE hearsay_heartbeat TO aside", "RENAME TABLE aside TO hearsay_heartbeat" },
        { "ALTER TABLE hearsay_commands RENAME COLUMN boot TO shoe",
            "ALTER TABLE hearsay_commands RENAME COLUMN shoe TO boot" },
        { "RENAME TABLE hearsay_presence TO aside", "RENAME TABLE aside TO hearsay_presence" },
        { "RENAME TABLE hearsay_pool_holds TO aside", "RENAME TABLE aside TO hearsay_pool_holds" },
        { "UPDATE hearsay_control SET value = '9'", "UPDATE hearsay_control SET value = '10'" },
        { "DELETE FROM hearsay_control",
            "INSERT INTO hearsay_control (name, value) VALUES ('schema', '99')" },
    }) do
        realm:stop()
        realm.db:run(case[1])
        realm:start()
        equal(realm:count_statements("^[IU]", play_a_while(realm, realm:login(bot))), 0, case[1])
        realm.db:run(case[2])
    end
    realm.db:run("ALTER TABLE hearsay_events ADD COLUMN added_later INT NULL")
    realm:run(5100)
    realm:slay(bot, "Sootmane")
    equal(realm:victims(), { "Sootmane" })
end)

test_once("it records and pays on schema 10, whose commands have no date of birth", function()
    local realm = fixture.stopped_realm({ name = "oldest" })
    realm.db:run("ALTER TABLE hearsay_commands DROP COLUMN target_born")
    realm.db:run("UPDATE hearsay_control SET value = '10' WHERE name = 'schema'")
    realm:start()
    equal(realm:outcome_of(realm:order("mail", { to = realm:add_human("Ada") })), "done: sent")
    equal(#realm:events("login"), 1)
end)

test_once("without the game's mail table, mail waits and the rest works", function()
    local realm = fixture.stopped_realm({ name = "nomail" })
    realm.db:run("DROP TABLE mail")
    realm:start()
    local human = realm:add_human("Ada")
    local letter, line = realm:order("mail", { to = human }), realm:order("notice", { to = human })
    equal(realm:heartbeat().abilities.mail, false)
    equal({ realm:state_of(letter), realm:state_of(line) }, { "pending", "done" })
end)

test_once("taking away the schema row stops it, so that its tables can be dropped and made anew", function()
    local realm, human = fixture.inhabited_realm({ name = "anew" })
    local function pay()
        equal(realm:order("mail", { to = human, copper = 100 }), 1)
        equal(realm:outcome_of(1), "done: sent")
    end
    pay()
    realm:control("schema", 0)
    realm.db:run("DROP TABLE hearsay_events, hearsay_commands, hearsay_control, hearsay_heartbeat")
    play_a_while(realm, human)()
    realm.sidecar:command("migrate")
    pay()
    equal(#realm.clients:mailbox(human), 2)
end)

test("the order in which files load does not matter", function()
    local scripts = sandbox.read_folder("lua")
    table.sort(scripts, function(a, b)
        return a.name > b.name
    end)
    local realm, _, bot = fixture.inhabited_realm({ scripts = scripts })
    realm:slay(bot, "Sootmane")
    equal(realm:victims(), { "Sootmane" })
end)

test_once("its defaults and limits are those of the sidecar", function()
    local units = { [""] = 1, ms = 1, s = 1000, m = 60000, h = 3600000, d = 86400000 }
    local function value(text)
        local number, unit = text:match("^(%d+)(%a*)$")
        return tonumber(number) * units[unit]
    end
    local settings, expected = fixture.realm():module("hearsay_settings"), { script = {}, pool = {} }
    local declared = io.open("pipeline/settings/settings.def"):read("*a")
        .. io.open("pool/settings.def"):read("*a")
    for line in declared:gmatch("[^\n]+") do
        local section, key, kind, default, least, most =
            line:match('^SETTING%((%a+), ([%w_]+), (%u+), "(.-)", "(.-)", "(.-)"')
        if section == "script" or section == "pool" and settings.POOL_RANGES[key] then
            expected[section][key] = kind == "SWITCH"
                and { default = default == "on" and 1 or 0, least = 0, most = 1 }
                or { default = value(default), least = value(least), most = value(most) }
        end
    end
    equal({ script = settings.RANGES, pool = settings.POOL_RANGES }, expected)
end)

test("a published setting applies, a wild one is clamped and a bad one ignored", function()
    local realm = fixture.realm()
    local settings = realm:module("hearsay_settings")
    for value, expected in pairs({ ["20"] = 20, ["-5"] = 1, [("9"):rep(200)] = 533, nan = 100, ["1.5"] = 100,
        [""] = 100 }) do
        realm:control("script.near_yards", value)
        equal(settings.near_yards, expected, value)
    end
end)

test("with the sidecar gone for a day it stops writing, until it is back", function()
    local realm, human = fixture.inhabited_realm()
    realm:control("sidecar", "", 86000)
    realm:slay(human, "Sootmane")
    realm:control("sidecar", "", 86400)
    equal(realm:count_statements("^INSERT", function()
        realm:slay(human, "Old Gristlejaw")
        realm:kill(human, human)
        realm:run(30000)
    end), 0)
    equal(realm:count_in_log("gone too long"), 1)
    equal(realm:outcome_of(realm:order("mail", { to = human })), "done: sent")
    realm:control("sidecar", "", 0)
    realm:slay(human, "Lesser Gerald")
    equal(realm:victims(), { "Sootmane", "Lesser Gerald" })
end)

local function version_of_sidecar()
    local header = assert(io.open("core/base.h"))
    local version = header:read("*a"):match('#define HEARSAY_VERSION "(.-)"')
    header:close()
    return version
end

test("the heartbeat has the sidecar's version, the abilities, the counters and both clocks", function()
    local realm = fixture.inhabited_realm()
    realm.clock.wall_error = 3600000
    local beat = realm:heartbeat()
    equal(beat.version, version_of_sidecar())
    equal({ beat.humans, beat.counters.written, beat.counters.errors }, { 1, 1, 0 })
    equal({ beat.abilities.bot_detection, beat.abilities.ordered_queue }, { "IsBot", true })
    suite.within(realm.db:number("SELECT TIMESTAMPDIFF(SECOND, beat_at, game_clock) FROM hearsay_heartbeat"),
        3599, 3600)
    realm:reload()
    assert(realm:heartbeat().boot ~= beat.boot)
end)

test("an error in a hook is counted, and logged once a minute", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm.expects_errors = true
    realm:module("hearsay_describe").witnesses = error
    for _ = 1, 50 do
        realm:slay(bot, "Sootmane")
    end
    equal(realm:heartbeat().counters.errors, 50)
    equal(realm:count_in_log("[hearsay] kill: "), 1)
    equal(realm:outcome_of(realm:order("notice", { to = human })), "done: said")
end)

test("slow reads back off, and recover", function()
    local realm, human = fixture.inhabited_realm()
    realm.game_database.time_out = "hearsay_commands"
    suite.within(realm:count_statements("FROM hearsay_commands", function()
        realm:run(60000)
    end), 4, 10)
    realm.game_database.time_out = nil
    equal(realm:outcome_of(realm:order("notice", { to = human })), "done: said")
end)

test_once("the server ends a read of a locked table", function()
    local realm = fixture.inhabited_realm()
    local dump = Database.open(realm.db.name)
    dump:run("LOCK TABLES hearsay_commands WRITE")
    realm.game_database.reader:run("SET lock_wait_timeout = 2") -- reaching this would spring a trap
    realm.game_database.enforce_time_limits, realm.expects_errors = true, true
    realm:run(300)
    dump:close()
    suite.contains(realm.game_database.errors[1], "interrupted")
    suite.within(realm:module("hearsay_counters").slow_reads, 1, 3)
end)

test_once("a sidecar frozen in mid-batch makes no statement wait", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:order("notice", { to = human })
    realm:order("notice", { to = human, expires_in = -1 })
    realm:order("notice", { to = human, expires_in = -3600 })
    local letter = realm:order("mail", { to = human })
    realm:slay(bot, "Sootmane")
    realm:module("hearsay_outbox").flush()
    local insert = realm.game_database.queue[#realm.game_database.queue].sql
    realm.game_database:drain()

    local frozen = Database.open(realm.db.name)
    frozen:run("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
    frozen:run("START TRANSACTION")
    frozen:run("UPDATE hearsay_events SET state = 'done'")
    frozen:run("UPDATE hearsay_control SET updated_at = UTC_TIMESTAMP(3)")
    frozen:run("INSERT INTO hearsay_commands (kind, text) VALUES ('announce', 'Not committed.')")

    realm.game_database:enqueue(insert)
    realm:slay(bot, "Old Gristlejaw")
    equal(realm:outcome_of(letter), "done: sent")
    equal(realm:heartbeat().counters.slow_reads, 0)
    frozen:close()
    equal(realm:victims(), { "Sootmane", "Old Gristlejaw" })
end)
