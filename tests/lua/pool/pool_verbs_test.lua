-- What each order does, and which creatures a bot is shown.
local Coordinator = require("lua.coordinator")
local World = require("realm.world")
local suite = require("lua.suite")
local test, equal, within = suite.test, suite.equal, suite.within
local at = Coordinator.at

local function ids(snapshot)
    local found = {}
    for index, creature in ipairs(snapshot.creatures or {}) do
        found[index] = creature.id
    end
    return found
end

local function hold_more(pool, count, lease)
    local bots = {}
    for index = 1, count do
        local name = "Bot" .. #pool.realm.world.characters
        bots[index] = pool.realm:add_playerbot(name, at(0, index, { saved = { nc = "+chat,+grind,+loot",
            co = "+chat,+heal" } }))
        pool:hold(bots[index], lease)
    end
    return bots
end

test("move arrives, even if the AI takes over on the way", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    equal(pool:order(bot, "move", at(60, 20)), "accepted")
    equal(pool:snapshot(bot).doing, "move")
    realm:run(2000)
    bot.motion = nil
    pool:await(bot, "doing", nil)
    within(World.distance(bot, at(60, 20)), 0, 2)
    equal(realm.call_counts.MoveTo, 2)
end)

test("against a wall a move gets nowhere for a minute, at a bounded cost", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm:add_wall({ x1 = at(20, 0).x, y1 = at(0, -30).y, x2 = at(20, 0).x, y2 = at(0, 30).y })
    realm:add_rock(at(-20, 0, { yards = 5 }))
    pool:order(bot, "move", at(60, 0))
    realm:run(55000)
    equal(pool:snapshot(bot).doing, "move")
    within(bot.x, at(18, 0).x, at(20, 0).x)
    pool:await(bot, "doing", nil, 6000)
    within(realm.call_counts.MoveTo, 2, 61)
    pool:order(bot, "move", at(-60, 0))
    realm:run(10000)
    within(bot.x, at(-15.5, 0).x, at(-14, 0).x)
end)

test("wait stops the bot for that long", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    pool:order(bot, "move", at(100, 0))
    pool:order(bot, "wait", { amount = 3000 })
    local x = bot.x
    realm:run(2500)
    equal(pool:snapshot(bot).doing, "wait")
    pool:await(bot, "doing", nil, 1000)
    equal(bot.x, x)
end)

test("numbers out of range are refused, and the version still moves on", function()
    local pool, _, bot = Coordinator.with_held_bot()
    local orders = { { "move", at(510, 0) }, { "move", { x = 1e308, y = -1e308, z = 1e-300 } },
        { "wait", { amount = -1 } }, { "wait", { amount = 3600001 } }, { "attack", { amount = 41 } },
        { "level", { amount = 0 } }, { "level", { amount = 81 } }, { "level", { amount = 5.5 } },
        { "teleport", { amount = -1 } }, { "teleport", { x = 20000 } }, { ".die", {} } }
    for index, order in ipairs(orders) do
        equal(pool:order(bot, order[1], order[2]), "bad_order", "order " .. index)
    end
    equal({ pool:snapshot(bot).version, bot.level, pool.realm.game_commands }, { #orders, 30, {} })
end)

test("level and teleport set a bot up, and it is held again on the far side", function()
    local pool, _, bot = Coordinator.with_held_bot()
    equal(pool:order(bot, "level", { amount = 12 }), "accepted")
    pool:await(bot, "level", 12, 2000)
    equal(pool:order(bot, "teleport", { amount = 77 }), "not_allowed")
    equal(pool:order(bot, "teleport", { amount = 1, x = 900, y = 300.5, z = 7 }), "accepted")
    pool:await(bot, "standing", "offline")
    local snapshot = pool:await(bot, "standing", "held")
    equal({ snapshot.level, snapshot.map, snapshot.x, snapshot.y, snapshot.z }, { 12, 1, 900, 300.5, 7 })
end)

test("a party of five forms in any order, stays tame, and is undone at the end", function()
    local pool, realm = Coordinator.new()
    local bots, stranger = hold_more(pool, 6), realm:add_playerbot("Stranger", at(0, 0))
    local leader = bots[1]
    realm.world:form_group({ leader, stranger })
    for _, index in ipairs({ 2, 1, 3, 4, 5, 3, 1 }) do
        equal(pool:order(bots[index], "party", { target = leader }), "accepted")
    end
    equal(pool:order(bots[6], "party", { target = leader }), "party_full")
    equal({ #leader.group.members, stranger.group }, { 5 })
    realm:run(3000)
    for index = 1, 5 do
        equal(pool:snapshot(bots[index]).leader, leader.guid)
        equal(realm:strategies(bots[index]).nc:find("follow"), nil)
    end
    realm:crash()
    realm:start()
    for _, bot in ipairs(bots) do
        pool:release(realm:login(bot))
    end
    pool:await_no_holds()
    for _, bot in ipairs(bots) do
        equal({ realm:strategies(bot), bot.group }, { { nc = "+chat,+grind,+loot", co = "+chat,+heal" } })
    end
end)

test("a leader must be held in the same match, and of the same faction", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local orc = realm:add_playerbot("Orc", at(0, 0, { race = 2 }))
    pool:hold(orc)
    equal(pool:order(bot, "party", { target = realm:add_human("Ada") }), "no_target")
    equal(pool:order(bot, "party", { target = hold_more(pool, 1, { match = 2 })[1] }), "no_target")
    equal(pool:order(bot, "party", { target = orc }), "not_allowed")
    equal(bot.group, nil)
end)

test("a party member who logs out is not taken for a human", function()
    local pool, realm = Coordinator.new()
    local bots = hold_more(pool, 2)
    pool:order(bots[2], "party", { target = bots[1] })
    realm:logout(bots[2])
    pool:await(bots[2], "standing", "offline")
    equal(pool:snapshot(bots[1]).standing, "held")
end)

test("only fair game is listed, and only that can be ordered", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local function creature(kind, x, fields)
        fields = at(x, 0, fields)
        fields.aggro_yards, fields.damage = 0, 0
        return realm:add_creature(kind, fields)
    end
    local ada = realm:add_human("Ada", { at = bot })
    realm:add_playerbot("Orc", at(30, 0, { race = 2 }))
    local far, near, neutral = creature(6, 45), creature(257, 25), creature(6, 35, { attitude = "neutral" })
    local busy, hunted = creature(6, 30), creature(6, 30)
    realm:provoke(busy, ada)
    ada.victim = hunted
    local unfair = { busy, hunted, creature(6, 55), creature(6, 30, { attitude = "friendly" }),
        creature(6, 30, { owner = ada }), creature(6, 30, { creature_type = 8 }),
        creature(6, 30, { tapped_by = ada }), creature(6, 30, { is_untouchable = true }),
        creature(6, 30, { life = "dead", tapped_by = ada }) }
    equal(ids(pool:watch(bot, 35, 0, 15)), { near.guid, far.guid })
    local snapshot = pool:watch(bot, 35, 0, 15, "6,80001")
    equal({ snapshot.watching, ids(snapshot) }, { 7, { neutral.guid, far.guid } })
    equal(snapshot.creatures[1], at(35, 0, { id = neutral.guid, entry = 6, health = 100, combat = false,
        loot = false }))
    for index, other in ipairs(unfair) do
        equal(pool:order(bot, "attack", { target = other }), "no_target", "creature " .. index)
    end
    equal(pool:order(bot, "collect", { target = far }), "no_target")
    snapshot = pool:watch(bot, 70, 0, 30)
    equal({ snapshot.watching, snapshot.creatures }, { 0 })
    equal(pool:order(bot, "target", { target = far }), "no_target")
end)

test("eight are listed at most, the living first, and a foe that leaves the circle stays", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local expected = {}
    realm:add_creature(6, at(11, 0, { life = "dead", tapped_by = bot }))
    for index = 1, 9 do
        expected[index] = realm:add_creature(6, at(15 + index, 0, { aggro_yards = 0 })).guid
    end
    expected[9] = nil
    equal(ids(pool:watch(bot, 20, 0, 10)), expected)
    local foe = realm:add_creature(6, at(0, 3, { damage = 0, aggro_yards = 0 }))
    realm:provoke(foe, bot)
    equal(ids(pool:watch(bot, 20, 0, 10))[1], foe.guid)
end)

local FIGHTERS = { ["a warrior"] = { class = 1, yards = 0 }, ["a mage"] = { class = 8, yards = 25 } }
for name, fighter in pairs(FIGHTERS) do
    test(name .. " targets, kills and collects", function()
        local pool, realm, bot = Coordinator.with_held_bot(nil, { class = fighter.class, is_mounted = true })
        local wolf = realm:add_creature("Thicket Wolf", at(45, 0, { aggro_yards = 0, respawn_ms = 20000 }))
        pool:watch(bot, 40, 0, 20)
        equal(pool:order(bot, "target", { target = wolf }), "accepted")
        equal({ pool:snapshot(bot).target, bot.selection }, { wolf.guid, wolf.guid })
        equal(pool:order(bot, "attack", { target = wolf, amount = fighter.yards }), "accepted")
        equal(pool:await(bot, "combat", true).doing, "attack")
        within(World.distance(bot, wolf), fighter.yards - 5, fighter.yards + 5)
        local corpse = pool:await(bot, "doing", nil).creatures[1]
        equal({ corpse.health, corpse.loot, wolf.life }, { 0, true, "dead" })
        equal(pool:order(bot, "attack", { target = wolf }), "no_target")
        equal(pool:order(bot, "collect", { target = wolf }), "accepted")
        equal(pool:snapshot(bot).doing, "collect")
        equal(pool:await(bot, "doing", nil).creatures[1].loot, false)
        assert(wolf.looted_by == bot)

        realm:run(20000)
        pool:order(bot, "attack", { target = wolf })
        equal(pool:await(bot, "doing", nil).creatures[1].loot, true)
    end)
end

-- A wolf at 50 yards fights the party's leader, who stands at `leader_x` and does it no harm.
local function join_a_fight(class, x, leader_x, yards)
    local pool, realm, bots = Coordinator.with_party()
    local leader, helper = bots[1], bots[2]
    helper.class, helper.think_ms, leader.damage = class, 60000, 0
    pool:order(leader, "teleport", at(leader_x, 0))
    pool:order(helper, "teleport", at(x, 0))
    realm:run(2000)
    local wolf = realm:add_creature("Thicket Wolf", at(50, 0, { aggro_yards = 0, damage = 0 }))
    realm:provoke(wolf, leader)
    pool:watch(helper, 50, 0, 30)
    equal(pool:order(helper, "attack", { target = wolf, amount = yards }), "accepted")
    realm:run_until("the wolf to die", function()
        return wolf.life == "dead"
    end, 20000)
    return World.distance(helper, wolf)
end

test("a caster behind a creature closes to its range and no further", function()
    within(join_a_fight(8, 0, 52, 25), 20, 28)
end)

test("a caster that is in range already stays where it is", function()
    equal(join_a_fight(8, 30, 52, 25), 20)
end)

test("a melee range of 5 yards still brings the bot within reach", function()
    within(join_a_fight(1, 30, 48, 5), 0, 5)
end)

test("a party member who comes late sees the corpse, and one that cannot reach it gives up", function()
    local pool, realm = Coordinator.new()
    local bots = hold_more(pool, 2)
    pool:order(bots[2], "party", { target = bots[1] })
    local corpse = realm:add_creature(6, at(30, 0, { life = "dead", tapped_by = bots[1] }))
    realm:add_rock(at(30, 0, { yards = 10 }))
    pool:watch(bots[1], 30, 0, 10)
    equal(pool:watch(bots[2], 30, 0, 10).creatures[1].loot, true)
    pool:order(bots[2], "collect", { target = corpse })
    equal(pool:await(bots[2], "doing", nil).creatures[1].loot, false)
    equal(pool:snapshot(bots[1]).creatures[1].loot, true)
end)

test("an attack is called off when a human takes the creature", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    local wolf = realm:add_creature("Thicket Wolf", at(45, 0))
    pool:watch(bot, 40, 0, 20)
    pool:order(bot, "attack", { target = wolf })
    wolf.tapped_by = realm:add_human("Ada")
    equal(pool:await(bot, "doing", nil).target, 0)
    realm:run(10000)
    equal(wolf.health, 100)
end)

test("a held bot that dies stays held, with no health", function()
    local pool, realm, bot = Coordinator.with_held_bot()
    realm:add_creature("Moss-Grown Ogre", at(20, 0, { damage = 500 }))
    pool:order(bot, "move", at(100, 0))
    local snapshot = pool:await(bot, "health", 0)
    equal({ snapshot.standing, snapshot.doing }, { "held" })
    equal(pool:order(bot, "move", at(0, 0)), "dead")
end)
