-- The pool's traffic: what it costs, acks, snapshots and the pulse.
local Coordinator = require("lua.coordinator")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal, within = suite.test, suite.equal, suite.within
local at = Coordinator.at

local POLL, WRITE = "FROM hearsay_pool_leases", "^[ID].* hearsay_pool_"
local SNAPSHOT, ACK = "^INSERT INTO hearsay_pool_snapshots", "^INSERT IGNORE INTO hearsay_pool_acks"

local function count(realm, pattern, milliseconds)
    return realm:count_statements(pattern, function()
        realm:run(milliseconds)
    end)
end

test("switched off, it looks once for holds and then costs nothing", function()
    local realm = fixture.stopped_realm()
    realm:start()
    equal(count(realm, "FROM hearsay_pool_holds", 3000), 1)
    equal(count(realm, " hearsay_pool_", 20000), 0)
end)

test("it polls once a second with no lease and four times with one, and writes only what changed", function()
    local pool, realm = Coordinator.new()
    within(count(realm, POLL, 10000), 9, 11)
    equal(count(realm, WRITE, 5000), 0)
    local bots = { realm:add_playerbot("Brom", at(0, 0)), realm:add_playerbot("Cade", at(0, 9)) }
    for _, bot in ipairs(bots) do
        pool:hold(bot)
    end
    realm:run(2000)
    within(count(realm, POLL, 10000), 39, 41)
    equal(count(realm, SNAPSHOT, 5000), 0)
    within(count(realm, "^INSERT INTO hearsay_pool_pulse", 10000), 9, 11)
    for _, bot in ipairs(bots) do
        pool:order(bot, "move", at(200, 0))
    end
    within(count(realm, SNAPSHOT, 10000), 39, 41)
    for _, bot in ipairs(bots) do
        pool:release(bot)
    end
    pool:await_no_holds()
    equal(count(realm, WRITE, 5000), 0)
end)

test("each order gets the fence's word, and a refused one moves nothing", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local function answer(subject, verb, fields)
        return { pool:ack(pool:send(subject, verb, fields)) }
    end
    local x = bot.x
    equal(pool:order(bot, "wait"), "accepted")
    equal(answer(bot, "move", at(50, 0, { sequence = 1 })), { "duplicate", 1 })
    equal(answer(bot, "move", at(50, 0, { version = 0 })), { "stale_version", 1 })
    equal(answer(bot, "move", at(50, 0, { epoch = 0 })), { "stale_epoch", 1 })
    equal(answer(bot, "move", at(50, 0, { expires_in = -1 })), { "expired", 1 })
    equal(answer(realm:add_bot("Cade"), "wait"), { "no_lease", 0 })
    equal(answer(bot, "dance"), { "bad_order", 2 })
    equal(bot.x, x)
    pool:set("reject_stale_versions", 0)
    realm:run(5100)
    equal(answer(bot, "wait", { version = 0 }), { "accepted", 3 })
    pool:release(bot)
    equal(answer(bot, "wait"), { "no_lease", 3 })
end)

test("a poll takes eight orders and answers in one statement", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    for version = 0, 19 do
        pool:send(bot, "wait", { version = version })
    end
    equal(count(realm, ACK, 2000), 3)
    equal({ pool:ack(20) }, { "accepted", 20 })
end)

test("no order is judged while the leases cannot be read", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm.game_database.time_out = POLL
    local id = pool:send(bot, "wait")
    equal(count(realm, ACK, 3000), 0)
    realm.game_database.time_out = nil
    equal({ pool:ack(id) }, { "accepted", 1 })
end)

test("a lost ack is sent again, and no later one lands without it", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm.game_database.lose = ACK
    local first = pool:send(bot, "level", { amount = 20 })
    realm:run(400)
    realm.game_database.lose = nil
    pool:ack(pool:send(bot, "wait", { version = 1 }))
    equal(realm.db:value("SELECT outcome FROM hearsay_pool_acks WHERE order_id = ?", first), "accepted")
    realm.game_database.lose = ACK
    local last = pool:send(bot, "wait", { version = 2 })
    realm:run(2000)
    realm.game_database.lose = nil
    equal({ pool:ack(last) }, { "accepted", 3 })
    equal(realm.call_counts.SetLevel, 1)
end)

test("an order from before a reload is answered but never applied again", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm.game_database.lose = ACK
    local id = pool:send(bot, "level", { amount = 20 })
    realm:run(1000)
    realm:reload()
    realm:run(100)
    realm.game_database.lose = nil
    equal(pool:ack(id), "no_lease")
    pool:await(bot, "standing", "taking")
    equal(pool:hold_count(), 1)
    pool:hold(bot)
    equal(pool:order(bot, "wait"), "accepted")
    equal(realm.call_counts.SetLevel, 1)
end)

test("a new epoch stops the bot, and shuts the old worker out", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    pool:order(bot, "move", at(200, 0))
    equal(pool:hold(bot).doing, nil)
    local x = bot.x
    equal(pool:order(bot, "move", at(200, 0, { epoch = 1 })), "stale_epoch")
    realm:run(2000)
    equal(bot.x, x)
end)

test("a lease that only looks gets a snapshot, and the bot is left alone", function()
    local pool, realm = Coordinator.new()
    local bot = realm:add_bot("Brom", { class = 8, level = 12, at = at(0.26, 0, { map = 0, instance = 0 }) })
    pool:lease(bot, { held = false })
    equal(pool:await(bot, "standing", "free"), { standing = "free", epoch = 1, version = 0, sequence = 0,
        map = 0, instance = 0, x = -8799.7, y = -170, z = 82, level = 12, class = 8, health = 100,
        combat = false, target = 0, leader = 0, watching = 0 })
    equal(pool:order(bot, "wait"), "no_lease")
    equal({ pool:hold_count(), realm.call_counts.Whisper }, { 0 })
    realm:logout(bot)
    equal(pool:await(bot, "standing", "offline"), { standing = "offline", epoch = 1, version = 0,
        sequence = 0 })
end)

test("a lost snapshot is repaired, and a late one overwrites nothing", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm.game_database.lose = SNAPSHOT
    bot.level = 31
    realm:run(600)
    realm.game_database.lose = nil
    pool:await(bot, "level", 31, 2000)
    local function row()
        return realm.db:run("SELECT * FROM hearsay_pool_snapshots")
    end
    local before = row()
    realm:module("hearsay_pool_sql").write_snapshots(pool:server(), 1, { { bot = bot.guid, state = "{}" } })
    realm:run(100)
    equal(row(), before)
end)

test("a stalled queue is not filled with snapshots", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    pool:order(bot, "move", at(100, 0))
    realm.game_database.stalled = true
    within(count(realm, SNAPSHOT, 20000), 8, 13)
    realm.game_database.stalled = false
    pool:await(bot, "x", at(100, 0).x)
end)

test("the pulse tells of a slow world, in which the script polls less", function()
    local pool, realm = Coordinator.with_held_bot()
    local function pulse()
        realm:run(3000)
        return realm.db:run("SELECT server, tick_ms FROM hearsay_pool_pulse")[1]
    end
    equal(pulse(), { pool:server(), "50" })
    realm.tick_ms = 250
    equal(pulse()[2], "250")
    within(count(realm, POLL, 10000), 9, 11)
    realm.tick_ms = 50
    equal(pulse()[2], "50")
    within(count(realm, POLL, 10000), 39, 41)
end)
