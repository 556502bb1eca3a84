-- Telling humans from bots, and keeping track of them.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

for name, options in pairs({
    ["IsBot is missing"] = { lacks = { IsBot = true } },
    ["IsBot is always false"] = { is_bot_always_false = true },
    ["bots are called headless"] = { is_bot_always_false = true, bot_address = "headless" },
}) do
    test("bots are known by their address when " .. name, function()
        local realm, human, bot = fixture.inhabited_realm(options)
        realm:kill(bot, human)
        local death, beat = realm:events("death")[1], realm:heartbeat()
        equal({ death.killer.bot, death.victim.bot }, { true, false })
        equal({ beat.humans, beat.abilities.bot_detection }, { 1, "address" })
    end)
end

suite.test_once("an engine that cannot tell at all gives one message, and never 650 humans", function()
    local realm = fixture.realm({ lacks = { IsBot = true }, bot_address = "127.0.0.1" })
    local bot
    for index = 1, 650 do
        bot = realm:add_bot("Bot" .. index)
    end
    realm:slay(bot, "Burdock Boar")
    realm:slay(bot, "Sootmane")
    local beat = realm:heartbeat()
    equal({ beat.humans, beat.counters.budget, beat.abilities.bot_detection }, { 0, 450, "failed" })
    equal(realm:victims(), { "Sootmane" })
    suite.within(#realm:events("login"), 0, 5)
    equal(realm:count_in_log("bot detection"), 1)
    equal(realm:outcome_of(realm:order("say", { from = bot })), "dropped: the speaker is not a bot")
end)

test("a human whose connection dropped is still a human", function()
    local realm = fixture.realm()
    local human = realm:add_human("Ada")
    human.lost_connection = true
    equal(realm:heartbeat().humans, 1)
    realm:logout(human)
    equal(#realm:events("logout"), 1)
end)

test("the script runs on an engine without the optional calls", function()
    local realm, human, bot = fixture.inhabited_realm({ lacks = { IsBot = true, IsDungeonBoss = true,
        IsGMVisible = true, GetCreatureType = true, GetConfigValue = true, GetAreaName = true } })
    realm:slay(bot, "Burdock Boar")
    equal(realm:victims(), { "Burdock Boar" })
    equal(realm:outcome_of(realm:order("say", { from = bot, to = human })), "done: said")
    equal(realm:heartbeat().abilities.ordered_queue, false)
end)

test("a reload finds the humans online, and those between maps when they arrive", function()
    local realm, _, bot = fixture.inhabited_realm()
    local traveller, far = realm:add_human("Cy"), atlas.spot("The Cinder Steppe")
    realm:leave_map(traveller)
    realm:reload()
    realm:slay(bot, "Burdock Boar")
    realm:move(traveller, far)
    realm:move(bot, far)
    realm:slay(bot, "Fen Leech")
    equal(realm:victims(), { "Burdock Boar", "Fen Leech" })
    equal(realm:heartbeat().humans, 2)
    equal(#realm:events("login"), 2)
end)

test("a human between maps is online, near nothing, and forgotten if they never arrive", function()
    local realm, human, bot = fixture.inhabited_realm({ tick_ms = 1000 })
    realm:leave_map(human)
    realm:slay(bot, "Burdock Boar")
    realm:run(1000)
    equal(realm:heartbeat().humans, 1)
    equal(realm:victims(), {})
    realm:run(300000)
    equal(realm:heartbeat().humans, 0)
end)
