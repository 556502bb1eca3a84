-- Which bots the pool may take, and that each gets its strategies back.
local Coordinator = require("lua.coordinator")
local DEFAULTS = require("realm.playerbots").DEFAULTS
local suite = require("lua.suite")
local test, test_once, equal, within = suite.test, suite.test_once, suite.equal, suite.within
local at = Coordinator.at

local OWN = { nc = "+chat,+gather,+grind,+loot,+stay", co = "+chat,+tank" }
local TAMED = "+chat,+dps assist,+food,+gather,+loot"

local function expect_back(pool, bot, saved)
    pool:await_no_holds()
    equal(pool.realm:saved_strategies(bot), saved)
    equal(pool.realm:strategies(bot), saved or DEFAULTS)
end

test("the simulated AI overrides MoveTo until its strategies change, and the change is saved", function()
    local _, realm = Coordinator.new()
    local bot = realm:add_playerbot("Brom", at(0, 0))
    local function walk()
        realm:run(500)
        realm.engine:call_back(function()
            realm.engine.globals.GetPlayerByGUID(bot.guid):MoveTo(0, at(30, 0).x, bot.y, bot.z)
        end)
        realm:run(6000)
        return bot.x - at(0, 0).x
    end
    within(walk(), -4, 6)
    bot.ai:hear("nc -grind,-new rpg,-follow")
    within(walk(), 29.9, 30.1)
    realm:crash()
    realm:start()
    equal(realm:strategies(realm:login(bot)).nc, TAMED)
end)

test("nothing is whispered until the hold has been read back", function()
    local pool, realm = Coordinator.new({ command_prefix = "#" })
    local bot = realm:add_playerbot("Brom", at(0, 0))
    realm.game_database.lose = "^INSERT INTO hearsay_pool_holds"
    pool:lease(bot)
    realm:run(4000)
    equal({ pool:snapshot(bot).standing, #realm.bot_orders }, { "taking", 0 })
    equal(pool:order(bot, "wait"), "no_lease")
    realm.game_database.lose = nil
    pool:await(bot, "standing", "held")
    equal({ pool:hold_count(), realm:saved_strategies(bot).nc }, { 1, TAMED })
    equal(realm:events("chat"), {})
end)

local ENDINGS = {
    ["its lease ends"] = function(pool, bot)
        pool:release(bot)
    end,
    ["its lease only looks"] = function(pool, bot)
        pool:lease(bot, { held = false })
    end,
    ["the pool is switched off"] = function(pool)
        pool:set("enabled", 0)
    end,
}
for name, ending in pairs(ENDINGS) do
    test("a bot stops and gets its own strategies back when " .. name, function()
        local pool, realm, bot = Coordinator.with_held_bot(nil, { saved = OWN })
        pool:order(bot, "move", at(400, 0))
        bot.is_deaf = true
        ending(pool, bot)
        realm:run(6000)
        equal(bot.motion, nil)
        bot.is_deaf = false
        expect_back(pool, bot, OWN)
        equal(realm:count_in_log("not got its strategies"), 0)
    end)
end

test("one that had none saved is left with none", function()
    local pool, _, bot = Coordinator.with_held_bot()
    pool:release(bot)
    expect_back(pool, bot, nil)
end)

test("with playerbots' table out of sight a bot gets its defaults, even if its AI is slow", function()
    local pool, realm, bot = Coordinator.with_held_bot({ hidden_store = true },
        { saved = OWN, think_ms = 10000 })
    pool:release(bot)
    expect_back(pool, bot, nil)
    equal(realm:count_statements("playerbots_db_store", function()
        pool:hold(bot)
    end), 0)
end)

test("a change that is still waiting in a slow AI is not taken for no change", function()
    local pool, realm = Coordinator.new()
    local bot = realm:add_playerbot("Brom", at(0, 0, { saved = OWN, think_ms = 10000 }))
    pool:lease(bot)
    realm:run_until("a whisper", function()
        return realm.bot_orders[1]
    end)
    pool:release(bot)
    expect_back(pool, bot, OWN)
    realm:run(11000)
    equal(realm:saved_strategies(bot), OWN)
end)

test_once("the hold stays for as long as the bot ignores the whispers", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, { saved = OWN })
    bot.is_deaf = true
    pool:release(bot)
    realm:run(70000)
    equal({ pool:hold_count(), realm:count_in_log("Brom has not got its strategies back") }, { 1, 1 })
    bot.is_deaf = false
    expect_back(pool, bot, nil)
end)

test("taken again while on its way back, it still ends with what it had at first", function()
    local pool, realm, bot = Coordinator.with_held_bot({ worker_threads = 2 }, { saved = OWN })
    bot.is_deaf = true
    pool:release(bot)
    realm:run(2000)
    bot.is_deaf = false
    pool:hold(bot)
    realm.game_database.lose = "^DELETE"
    pool:release(bot)
    realm:run(16000)
    equal(pool:hold_count(), 1)
    realm.game_database.lose = nil
    expect_back(pool, bot, OWN)
end)

test("after a crash it is owed until it logs in, even with the pool switched off", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, { saved = OWN })
    realm:crash()
    pool:set("enabled", 0)
    realm:start()
    realm:run(3000)
    equal(realm:count_statements(" hearsay_pool_", function()
        realm:run(30000)
    end), 0)
    equal(realm:strategies(realm:login(bot)).nc, "+chat,+gather,+loot")
    expect_back(pool, bot, OWN)
end)

test("a hold outlasts a crash while its lease does", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, { saved = OWN })
    realm:crash()
    realm:start()
    pool:await(bot, "standing", "offline")
    realm:login(bot)
    realm:run(20000)
    equal({ pool:snapshot(bot).standing, realm:strategies(bot).nc }, { "taking", "+chat,+gather,+loot" })
    pool:hold(bot)
    pool:release(bot)
    expect_back(pool, bot, OWN)
end)

test("with the coordinator gone it lets go and falls quiet", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, nil, { abandon_after = 5000 })
    pool.is_gone = true
    pool:await(bot, "standing", "abandoned", 6000)
    expect_back(pool, bot, nil)
    equal(realm:count_statements("^INSERT.* hearsay_pool_", function()
        within(realm:count_statements("FROM hearsay_pool_leases", function()
            realm:run(10000)
        end), 9, 11)
    end), 0)
end)

test("it lets go too if the leases cannot be read for that long", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, nil, { abandon_after = 5000 })
    realm.game_database.time_out = "FROM hearsay_pool_leases"
    expect_back(pool, bot, nil)
end)

test("a human who joins a held bot's party keeps the bot, and the pool does not", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local group = realm.world:form_group({ realm:add_human("Ada"), bot })
    equal(pool:order(bot, "level", { amount = 1 }), "no_lease")
    pool:await(bot, "standing", "human_party")
    realm:run(30000)
    assert(bot.group == group and bot.level == 30)
    realm.world:disband(group)
    expect_back(pool, bot, nil)
end)

test("a human who plays a character that is owed is never whispered to", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm:logout(bot)
    bot.is_bot = false
    local whispers = realm.call_counts.Whisper
    realm:login(bot)
    pool:await(bot, "standing", "human")
    realm:run(20000)
    equal({ realm.call_counts.Whisper, pool:hold_count() }, { whispers, 1 })
end)

test("each kind of character that may not be taken says why", function()
    local pool, realm = Coordinator.new()
    local ada, absent = realm:add_human("Ada"), realm:add_human("Abe")
    local function bot(name, fields)
        return realm:add_playerbot(name, at(0, 0, fields))
    end
    local mate, finder = bot("Mate"), bot("Finder")
    realm.world:form_group({ absent, mate })
    realm.world:form_group({ finder, bot("Other") }).is_lfg = true
    realm:logout(absent)
    local expected = { [ada] = "human", [mate] = "human_party", [finder] = "busy",
        [bot("Alt", { account = ada.account })] = "humans_account",
        [bot("Flyer", { is_in_flight = true })] = "busy", [bot("Queuer", { is_queued = true })] = "busy",
        [bot("Soldier", { map = 901 })] = "busy", [bot("Ghost", { life = "dead" })] = "dead" }
    for character in pairs(expected) do
        pool:lease(character)
    end
    realm:run(4000)
    for character, standing in pairs(expected) do
        equal(pool:snapshot(character).standing, standing, character.name)
    end
    equal({ pool:hold_count(), #realm.bot_orders }, { 0, 0 })
end)

test("a held bot that boards a flight is given back without being dropped", function()
    local pool, _, bot = Coordinator.with_held_bot()
    bot.is_in_flight = true
    expect_back(pool, bot, nil)
    equal(bot.is_in_flight, true)
end)

test("beyond max_bots a bot waits for room", function()
    local pool, realm, first = Coordinator.with_held_bot(nil, nil, { max_bots = 1 })
    local second = realm:add_playerbot("Cade", at(0, 0))
    pool:lease(second)
    pool:await(second, "standing", "full")
    equal(pool:snapshot(first).standing, "held")
    pool:release(first)
    pool:await(second, "standing", "held")
end)

test("an engine that lacks a call holds nobody", function()
    local pool, realm = Coordinator.new({ lacks = { MoveTo = true, GetHealthPct = true } })
    local bot = realm:add_playerbot("Brom", at(0, 0))
    pool:lease(bot)
    pool:await(bot, "standing", "unable")
    equal({ pool:hold_count(), realm:count_in_log("lacks MoveTo") }, { 0, 1 })
end)

local JOININGS = {
    ["a human joins"] = function() end,
    ["a human joins and logs out"] = function(pool, _, ada)
        pool.realm:logout(ada)
    end,
    ["a human joins as another match takes its bots"] = function(pool, bots)
        for _, bot in ipairs(bots) do
            pool:lease(bot, { match = 2 })
        end
    end,
}
for name, sequel in pairs(JOININGS) do
    test("the pool's party is left whole when " .. name, function()
        local pool, realm, bots = Coordinator.with_party()
        local ada, group = realm:add_human("Ada"), bots[1].group
        realm.world:join(group, ada)
        sequel(pool, bots, ada)
        realm:run(30000)
        equal({ #group.members, ada.group == group }, { 4, true })
        realm.world:disband(group)
        pool:await_no_holds()
    end)
end

test("an owed bot stays in a human's party that has the id of the pool's", function()
    local pool, realm, bots = Coordinator.with_party()
    local late, id = bots[3], bots[3].group.guid
    realm:logout(late)
    for _, bot in ipairs(bots) do
        pool:release(bot)
    end
    realm:run(4000)
    equal(late.group, nil)
    realm.world.last_group = id - 1
    local group = realm.world:form_group({ realm:add_human("Ada"), late })
    realm:login(late)
    realm:run(30000)
    equal({ group.guid, late.group == group }, { id, true })
end)

test("a bar that passes between two snapshots is still told, and lasts until the next epoch", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, nil, { snapshot_interval = 5000 })
    local group = realm.world:form_group({ realm:add_human("Ada"), bot })
    realm:run(600)
    realm.world:disband(group)
    equal(pool:order(bot, "wait"), "no_lease")
    pool:await(bot, "standing", "human_party")
    expect_back(pool, bot, nil)
    realm:logout(bot)
    realm:run(6000)
    equal(pool:snapshot(bot).standing, "human_party")
    equal(pool:hold(realm:login(bot)).epoch, 2)
end)

test("an abandoned bot is taken again in the same epoch when the coordinator is back", function()
    local pool, _, bot = Coordinator.with_held_bot(nil, nil, { abandon_after = 5000 })
    pool.is_gone = true
    pool:await(bot, "standing", "abandoned")
    pool.is_gone = false
    equal(pool:await(bot, "standing", "held").epoch, 1)
end)
