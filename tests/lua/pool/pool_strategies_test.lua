-- What taming costs playerbots' database, that it outlasts resets, and that half a save misleads nobody.
local Coordinator = require("lua.coordinator")
local DEFAULTS = require("realm.playerbots").DEFAULTS
local World = require("realm.world")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal, within = suite.test, suite.equal, suite.within
local at = Coordinator.at

local OWN = { nc = "+chat,+gather,+grind,+loot,+stay", co = "+chat,+tank" }
local TAMED = "+chat,+dps assist,+food,+gather,+loot"

local function writes_during(bot, action)
    local before = bot.store_writes
    action()
    return bot.store_writes - before
end

test("playerbots' database is found with or without `ssl` after its name", function()
    local realm = fixture.realm()
    local engine = realm:module("hearsay_engine")
    for _, option in ipairs({ "", ";ssl" }) do
        realm.config.CharacterDatabaseInfo = "db;3306;acore;secret;acore_characters" .. option
        realm.config.PlayerbotsDatabaseInfo = "db;3306;acore;;acore_playerbots" .. option
        equal(engine.playerbots_database(), "acore_playerbots")
        realm.config.PlayerbotsDatabaseInfo = "db;3307;acore;;acore_playerbots" .. option
        equal(engine.playerbots_database(), nil)
    end
end)

local SIGHTS = { ["in sight"] = { taking = 15, reset = 20, joining = 45 },
    ["out of sight"] = { options = { hidden_store = true }, taking = 90, reset = 55, joining = 230 } }
for name, sight in pairs(SIGHTS) do
    test("a bot that idles or walks costs no writes once tamed, with the table " .. name, function()
        local pool, realm, bot = Coordinator.with_held_bot(sight.options)
        realm:run(60000)
        pool:order(bot, "move", at(100, 0))
        pool:await(bot, "doing", nil)
        equal(realm:count_statements("playerbots_db_store", function()
            realm:run(5000)
        end), 0)
        equal({ bot.store_writes, realm:strategies(bot).nc }, { sight.taking, TAMED })
    end)

    test("a reset that nothing announces is undone, idle or on the way, with the table " .. name, function()
        local pool, realm, bot = Coordinator.with_held_bot(sight.options)
        realm:run(35000)
        within(writes_during(bot, function()
            bot.ai:adopt(DEFAULTS)
            realm:run(5000)
        end), 1, sight.reset)
        equal(realm:strategies(bot).nc, TAMED)
        pool:order(bot, "move", at(80, 0))
        bot.ai:adopt(DEFAULTS)
        realm:run(4000)
        equal(realm:strategies(bot).nc, TAMED)
        pool:await(bot, "doing", nil)
        within(World.distance(bot, at(80, 0)), 0, 2)
    end)

    test("a new party and level cost a bounded number of writes, with the table " .. name, function()
        local pool, realm, leader = Coordinator.with_held_bot(sight.options)
        local bot = realm:add_playerbot("Cade", at(0, 1))
        pool:hold(bot)
        realm:run(3000)
        within(writes_during(bot, function()
            pool:order(bot, "party", { target = leader })
            pool:order(bot, "level", { amount = 12 })
            realm:run(2500)
            equal(realm:strategies(bot).nc, TAMED)
            realm:run(40000)
        end), 1, sight.joining)
    end)
end

test("a slow AI that resets just after a reminder is tamed again", function()
    local pool, realm, leader = Coordinator.with_held_bot()
    local bot = realm:add_playerbot("Cade", at(0, 1, { think_ms = 10000 }))
    pool:hold(bot)
    pool:order(bot, "party", { target = leader })
    realm:run(35000)
    equal({ bot.group == leader.group, realm:strategies(bot).nc }, { true, TAMED })
end)

test("a reset is undone even while reads of the table fail", function()
    local _, realm, bot = Coordinator.with_held_bot()
    realm.game_database.time_out = "playerbots_db_store"
    realm:run(1000)
    bot.ai:adopt(DEFAULTS)
    realm:run(20000)
    equal(realm:strategies(bot).nc, TAMED)
end)

test("a bot that is stuck is checked at a falling rate", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm:add_rock(at(10, 0, { yards = 5 }))
    within(writes_during(bot, function()
        pool:order(bot, "move", at(60, 0))
        realm:run(60000)
    end), 5, 35)
end)

test("giving back names only what differs, even after the rows were erased", function()
    local own = { nc = DEFAULTS.nc .. ",+stay", co = DEFAULTS.co }
    local pool, realm, bot = Coordinator.with_held_bot(nil, { saved = own })
    pool:release(bot)
    bot.ai:reset()
    equal(writes_during(bot, function()
        pool:await_no_holds()
    end), 10)
    equal(realm:saved_strategies(bot), own)
end)

local TEARS = { ["no rows"] = { rows = {}, ms = 800 }, ["one row"] = { rows = { co = OWN.co }, ms = 5000 } }
for name, tear in pairs(TEARS) do
    test("a save that has got to " .. name .. " is not recorded as the bot's own", function()
        local pool, realm = Coordinator.new()
        local bot = realm:add_playerbot("Brom", at(0, 0, { saved = OWN }))
        bot.ai:save(tear.rows)
        pool:lease(bot)
        pool:await(bot, "standing", "taking")
        realm:run(tear.ms)
        bot.ai:save(OWN)
        pool:await(bot, "standing", "held")
        pool:release(bot)
        pool:await_no_holds()
        equal(realm:saved_strategies(bot), OWN)
    end)
end

test("a save that a crash left half written counts as none in the end", function()
    local pool, realm = Coordinator.new()
    local bot = realm:add_playerbot("Brom", at(0, 0))
    bot.ai:save({ co = OWN.co })
    pool:hold(bot)
    pool:release(bot)
    pool:await_no_holds()
    equal({ realm:strategies(bot), realm:saved_strategies(bot) }, { DEFAULTS })
end)

test("rows that are gone for a moment do not confirm a reset", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local tamed = realm:saved_strategies(bot)
    bot.is_deaf = true
    pool:release(bot)
    realm:run(14000)
    for _ = 1, 3 do
        bot.ai:save(nil)
        realm:run(3200)
        bot.ai:save(tamed)
        realm:run(3200)
    end
    equal(pool:hold_count(), 1)
end)
