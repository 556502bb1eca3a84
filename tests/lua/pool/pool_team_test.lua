-- The pool among bots that behave as real ones were seen to: parties that dissolve, teleports, and a master
-- who reads what they say. With and without an engine that hands over the AI.
local Coordinator = require("lua.coordinator")
local DEFAULTS = require("realm.playerbots").DEFAULTS
local World = require("realm.world")
local suite = require("lua.suite")
local equal, within = suite.equal, suite.within
local at = Coordinator.at

local MAGE = 8
local OWN = { nc = "+chat,+gather,+grind,+loot,+stay", co = "+chat,+tank" }
local TAMED = "+chat,+dps assist,+food,+gather,+loot"

local function test(name, body)
    suite.test(name .. ", by whispers", function()
        body({ parties_dissolve = true })
    end)
    suite.test(name .. ", through the AI", function()
        body({ parties_dissolve = true, bot_ai = true })
    end)
end

test("a match fights as a team when its party has dissolved", function(options)
    local pool, realm, bots = Coordinator.with_party(options)
    pool:order(bots[1], "party", { target = bots[1] })
    realm:run(3000)
    bots[2].class = MAGE
    local wolf = realm:add_creature("Thicket Wolf", at(30, 0, { aggro_yards = 0, damage = 0 }))
    for _, bot in ipairs(bots) do
        bot.damage = 2
        equal({ pool:watch(bot, 30, 0, 20).leader, realm:strategies(bot).nc, bot.group },
            { bots[1].guid, TAMED })
    end
    pool:order(bots[1], "attack", { target = wolf })
    pool:await(bots[1], "combat", true)
    equal(pool:order(bots[2], "attack", { target = wolf, amount = 25 }), "accepted")
    equal(pool:order(bots[3], "attack", { target = wolf }), "accepted")
    for index, bot in ipairs(bots) do
        local corpse = pool:await(bot, "doing", nil, 40000).creatures[1]
        equal({ wolf.hurt_by[bot], corpse.health, corpse.loot }, { true, 0, index == 1 }, bot.name)
    end
end)

test("a quarry that is tagged by a fallen member is still the team's", function(options)
    local pool, realm, bots = Coordinator.with_party(options)
    realm:run(3000)
    local wolf = realm:add_creature("Thicket Wolf", at(30, 0, { aggro_yards = 0, tapped_by = bots[2] }))
    realm:kill(wolf, bots[2])
    pool:release(bots[2])
    equal(pool:watch(bots[1], 30, 0, 20).creatures[1].id, wolf.guid)
    realm.world:form_group({ realm:add_human("Ada"), bots[2] })
    equal(pool:watch(bots[1], 30, 0, 20).watching, 0)
end)

test("a fighter whose chase has ended, or who has its back to the foe, fights on", function(options)
    local pool, realm, bot = Coordinator.with_held_bot(options, { body_radius = 3 })
    local wolf = realm:add_creature("Thicket Wolf", at(25, 0, { aggro_yards = 0, damage = 0 }))
    wolf.victim, wolf.is_in_combat, bot.is_turned_away, bot.think_ms = bot, true, true, 60000
    pool:watch(bot, 30, 0, 20)
    pool:order(bot, "attack", { target = wolf })
    bot.motion = nil
    realm:run(12000)
    equal(wolf.life, "dead")
end)

test("ground is not clear while an outsider is still fighting on it", function(options)
    local pool, realm, bot = Coordinator.with_held_bot(options)
    local stranger = realm:add_bot("Stranger", { at = bot })
    local wolf = realm:add_creature("Thicket Wolf", at(30, 0, { tapped_by = stranger }))
    equal(pool:watch(bot, 30, 0, 20).watching, 0)
    realm:kill(stranger, wolf)
    equal(pool:await(bot, "watching", 7).creatures, nil)
end)

test("a new level sends nobody away, even straight after a party and with a slow AI", function(options)
    local pool, realm, bots = Coordinator.with_party(options)
    for _, bot in ipairs(bots) do
        bot.think_ms = 20000
        equal(pool:order(bot, "level", { amount = 12 }), "accepted")
    end
    realm:run(3000)
    equal({ bots[1].level, bots[2].level, bots[3].level }, { 12, 12, 12 })
    realm:run(45000)
    for _, bot in ipairs(bots) do
        equal({ bot.banishments, realm:strategies(bot).nc }, { 0, TAMED })
    end
end)

test("a bot that is teleported away is fetched back, and goes on", function(options)
    local pool, realm, bot = Coordinator.with_held_bot(options)
    pool:order(bot, "move", at(80, 0))
    realm:run(3000)
    bot.ai:adopt(DEFAULTS)
    realm:banish(bot)
    realm:run_until("the bot to be back", function()
        local snapshot = pool:snapshot(bot)
        assert(snapshot.standing ~= "held" or snapshot.map == 0, "the coordinator would give it up")
        return bot.map and bot.map.id == 0 and snapshot.standing == "held"
            and not realm:strategies(bot).nc:find("grind")
    end, 6000)
    within(bot.x, at(10, 0).x, at(35, 0).x)
    local spot = { x = bot.x, y = bot.y, z = bot.z }
    pool:order(bot, "wait", { amount = 60000 })
    bot.x = bot.x + 500
    realm:run(1000)
    within(World.distance(bot, spot), 0, 5)
end)

test("a resting bot hits back, however often it is told to wait", function(options)
    local pool, realm, bot = Coordinator.with_held_bot(options, { damage = 15 })
    local wolf = realm:add_creature("Thicket Wolf", at(4, 0))
    realm:run(500)
    bot.victim = nil
    for _ = 1, 4 do
        pool:order(bot, "wait", { amount = 2000 })
        realm:run(2000)
    end
    equal(wolf.life, "dead")
end)

test("those who wait help a member that is attacked, and those of another match do not", function(options)
    local pool, realm, bots = Coordinator.with_party(options)
    local other = realm:add_playerbot("Edda", at(0, 4))
    pool:hold(other, { match = 2 })
    realm:run(3000)
    bots[1].damage = 0
    local wolf = realm:add_creature("Thicket Wolf", at(12, 0, { aggro_yards = 0 }))
    realm:provoke(wolf, bots[1])
    realm:run(8000)
    equal({ wolf.life, wolf.hurt_by[bots[2]], wolf.hurt_by[bots[3]], wolf.hurt_by[other] },
        { "dead", true, true })
end)

test("a human who invites a held bot reads nothing of it, and the bot follows them", function(options)
    local pool, realm, bot = Coordinator.with_held_bot(options)
    local group = realm.world:form_group({ realm:add_human("Ada"), bot })
    realm:run(90000)
    equal({ realm:heard(), realm:strategies(bot).nc:match("follow"), realm.log }, { {}, "follow", {} })
    bot.ai:change("nc", "-follow,+passive")
    realm:reload()
    realm:run(10000)
    equal(realm:strategies(bot).nc:match("passive"), "passive", "the human's own order")
    realm.world:disband(group)
    pool:await_no_holds()
    equal({ realm:heard(), realm:strategies(bot), realm:saved_strategies(bot) }, { {}, DEFAULTS })
end)

test("after a party nobody goes on following its leader", function(options)
    local pool, realm, bots = Coordinator.with_party(options)
    realm:run(3000)
    for _, bot in ipairs(bots) do
        pool:release(bot)
    end
    pool:await_no_holds()
    bots[1].roams = true
    realm:run(10000)
    within(World.distance(bots[1], bots[2]), 50, 90)
end)

test("its own strategies come back after a party has erased them", function(options)
    local pool, realm, leader = Coordinator.with_held_bot(options)
    local bot = realm:add_playerbot("Cade", at(0, 1, { saved = OWN }))
    pool:hold(bot)
    pool:order(bot, "party", { target = leader })
    realm:run(3000)
    realm:reload()
    pool:release(bot)
    pool:release(leader)
    pool:await_no_holds()
    equal({ realm:strategies(bot), realm:saved_strategies(bot) }, { OWN, OWN })
end)

for _, hidden_store in ipairs({ false, true }) do
    local sight = hidden_store and "out of sight" or "in sight"
    suite.test("through the AI nothing is whispered or saved, with the table " .. sight, function()
        local pool, realm, bot = Coordinator.with_held_bot({ bot_ai = true, hidden_store = hidden_store },
            { saved = OWN })
        pool:order(bot, "level", { amount = 12 })
        realm:run(3000)
        bot.ai:adopt(DEFAULTS)
        realm:run(300)
        equal({ bot.level, realm:strategies(bot).nc }, { 12, TAMED })
        realm:reload()
        pool:release(bot)
        pool:await_no_holds()
        equal({ realm:strategies(bot), bot.store_writes, realm.call_counts.Whisper }, { OWN, 0 })
    end)
end

suite.test("a bot that was tamed by whispers is given back by a newer engine", function()
    local pool, realm, bot = Coordinator.with_held_bot(nil, { saved = OWN })
    realm:crash()
    realm.options.bot_ai = true
    realm:start()
    pool:release(realm:login(bot))
    pool:await_no_holds()
    equal({ realm:strategies(bot), realm:saved_strategies(bot) }, { OWN, OWN })
end)
