-- What an event says, and how it reaches the table.
local Clients = require("realm.clients")
local Random = require("realm.random")
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local REPLACEMENT = "\239\191\189"

test("a kill and a death have the published shapes", function()
    local realm = fixture.realm()
    local town = { map = 0, instance = 0, x = 1100.25, y = 500, z = -3.5 }
    local human = realm:add_human("Ada", { at = town, race = 3, class = 5, level = 41, gender = 1 })
    local bot = realm:add_bot("Brom", { at = town })
    local group = realm.world:form_group({ human, bot })
    realm:slay(bot, "Abbot Undertow")
    realm:maul("Sootmane", human)

    local ada = { guid = 1, name = "Ada", race = 3, class = 5, level = 41, gender = 1, bot = false }
    local brom = { guid = 2, name = "Brom", race = 1, class = 1, level = 30, gender = 0, bot = true }
    local place = { map = 0, instance = 0, zone = 9001, area = 9100, name = "Thistledown Vale", x = 1100.25,
        y = 500, z = -3.5 }
    equal(realm:events("login", "kill", "death"), {
        { who = ada, place = place },
        { killer = brom, credit = ada, near = { ada }, place = place, group = { id = group.guid, size = 2 },
            victim = { entry = 80024, name = "Abbot Undertow", rank = 1, level = 35, boss = true } },
        { victim = ada, near = { brom }, place = place, group = { id = group.guid, size = 2 },
            killer = { entry = 80018, name = "Sootmane", rank = 4, level = 51 } },
    })
end)

test("near is the 8 closest within 40 yards, the dead too, but no hidden GM", function()
    local realm = fixture.realm()
    local killer = realm:add_bot("Brom")
    realm:add_human("Warden", { is_visible = false })
    for yards = 41, 3, -4 do
        realm:add_bot("At" .. yards, { north = yards, life = yards == 9 and "dead" or "alive" })
    end
    realm:slay(killer, "Sootmane")
    realm:move(killer, killer, 78)
    realm:slay(killer, "Sootmane")
    local names = {}
    for index, kill in ipairs(realm:events("kill")) do
        names[index] = {}
        for _, witness in ipairs(kill.near) do
            table.insert(names[index], witness.name)
        end
    end
    equal(names, { { "At5", "At9", "At13", "At17", "At21", "At25", "At29", "At33" }, { "At41" } })
end)

test("quotes and backslashes are stored byte for byte, and bad bytes are replaced", function()
    local realm = fixture.realm()
    local bot = realm:add_bot("Brom")
    local names = { "Gor'mak", "ends in \\", '"Quoted" 100% {x} ?', "Жрец 🐗", "tab\there", "nil); --" }
    for _, name in ipairs(names) do
        realm:slay(bot, "Sootmane", { name = name })
    end
    realm:slay(bot, "Sootmane", { name = "Caf\233 \237\160\128" })
    table.insert(names, "Caf" .. REPLACEMENT .. " " .. REPLACEMENT:rep(3))
    equal(realm:count_statements("INSERT IGNORE", function()
        equal(realm:victims(), names)
    end), 1)
end)

test("any bytes make a valid name, and valid ones are unchanged", function()
    local realm, random = fixture.realm(), Random.new(7)
    local bot, names = realm:add_bot("Brom"), {}
    local pieces = { "a", "'", '"', "\\", "\n", "\1", "\127", "ж", "€", "🐗", "\128", "\192\175", "\224\128",
        "\244\144\128\128", "\255", "\240\159" }
    for index = 1, 200 do
        names[index] = ""
        for _ = 1, random:between(1, 6) do
            names[index] = names[index] .. random:pick(pieces)
        end
        realm:slay(bot, "Sootmane", { name = names[index] })
    end
    local stored = realm:victims()
    equal(#stored, #names)
    for index, name in ipairs(names) do
        assert(Clients.is_utf8(stored[index]), "invalid UTF-8 was stored")
        equal(stored[index] == name, Clients.is_utf8(name), name)
    end
end)

test("values are brought within the sidecar's limits", function()
    local realm = fixture.realm({ name = "limits" })
    local bot = realm:add_bot("Brom")
    bot.race, bot.level, bot.y, bot.z = 0, 0, math.huge, 0 / 0
    realm:slay(bot, "Sootmane", { name = ("ж"):rep(150) })
    realm:slay(bot, "Abbot Undertow", { name = "", rank = 5 })
    local kills = realm:events("kill")
    equal({ kills[1].killer.race, kills[1].killer.level, kills[1].place.y, kills[1].place.z },
        { 1, 1, 100000, 0 })
    equal({ kills[1].victim.name, kills[2].victim.name, kills[2].victim.rank },
        { ("ж"):rep(100), "Unknown", 0 })
    realm.sidecar:command("run --once")
    equal(realm.db:run("SELECT state, error FROM hearsay_events"), { { "done", false }, { "done", false } })
end)

test("a zone without a name is asked about once", function()
    local realm = fixture.realm()
    local bot = realm:add_bot("Brom", { at = atlas.spot("Gallowglass Heights", 5000) })
    realm:slay(bot, "Sootmane")
    realm:slay(bot, "Sootmane")
    local place = realm:events("kill")[2].place
    equal({ place.zone, place.name }, { 9999 })
    equal(realm.call_counts.GetAreaName, 1)
end)

-- How far ahead of the true time an event is stamped, in milliseconds.
local function stamp_error(realm, bot)
    local now = realm.clock.now
    realm:slay(bot, "Sootmane")
    realm:settle()
    return realm.db:number("SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01', happened_at) DIV 1000"
        .. " FROM hearsay_events ORDER BY id DESC LIMIT 1") - now
end

test("an event is stamped in the hook, through the wrap of the uptime and steps of the clock", function()
    local realm = fixture.realm({ start = 2000000000123, uptime = 2 ^ 32 - 5000, tick_ms = 17 })
    local bot = realm:add_bot("Brom")
    realm:run(2000)
    for _ = 1, 6 do
        suite.within(stamp_error(realm, bot), -51, 0)
    end
    for _, wall_error in ipairs({ 3600400, -86400000, -86400700 }) do
        realm.clock.wall_error = wall_error
        realm:run(2000)
        suite.within(stamp_error(realm, bot) - wall_error, -51, 51)
    end
end)

test("an INSERT that is sent twice adds its rows once", function()
    local realm = fixture.realm()
    realm.game_database.send_twice = "."
    local bot = realm:add_bot("Brom")
    realm:slay(bot, "Sootmane")
    realm:slay(bot, "Sootmane")
    equal(#realm:victims(), 2)
end)

test("reloads, a stop and a restart lose no event and repeat no key", function()
    local realm, _, bot = fixture.inhabited_realm()
    for _ = 1, 5 do
        realm:slay(bot, "Sootmane")
        realm:reload()
        realm:slay(bot, "Sootmane")
        realm:tick()
    end
    realm:slay(bot, "Sootmane")
    realm:stop()
    realm:start()
    realm:slay(realm:login(bot), "Sootmane")
    equal(#realm:victims(), 12)
    equal(#realm:events("logout"), 1)
end)

test("a flush is one INSERT, each tick with a human online and each second without", function()
    local realm, human, bot = fixture.inhabited_realm()
    local function inserts_in_two_seconds()
        return realm:count_statements("INTO hearsay_events", function()
            for _ = 1, 40 do
                realm:slay(bot, "Sootmane")
                realm:slay(bot, "Sootmane")
                realm:tick()
            end
        end)
    end
    equal(inserts_in_two_seconds(), 40)
    realm:logout(human)
    equal(inserts_in_two_seconds(), 2)
end)

suite.test_once("a full buffer is flushed at once, and overflows only without a database", function()
    local realm = fixture.stopped_realm()
    realm.game_database.time_out = "."
    realm:start()
    local human = realm:add_human("Ada")
    local function die_600_times()
        for _ = 1, 600 do
            realm:kill(human, human)
        end
    end
    die_600_times()
    realm:run(1000)
    realm.game_database.time_out = nil
    local counters = realm:heartbeat().counters
    equal({ counters.written, counters.unrecorded }, { 500, 101 })
    die_600_times()
    equal(#realm:victims(), 499 + 600)
end)
