-- The script's side of the stories: it makes the game match their directions, and leaves nothing behind.
local Coordinator = require("lua.coordinator")
local World = require("realm.world")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local BANDIT, BAKER, BAKERS_SPAWN, ORC = 80004, 81009, 5009, 2
local TOWN = { map = 0, instance = 0, x = 1100, y = 500 }
local GONE = "gone " .. BAKERS_SPAWN .. " " .. BAKER .. " 0 1172 422 70003"

local function raider(number)
    return "raider " .. number .. " " .. BANDIT .. " 100 0 1100 350 0 0 1100 420 0"
end

-- Plays the sidecar, which tends the story until `realm.is_silent`. The function that it returns sets the
-- directions.
local function tell_story(realm)
    realm.db:run("REPLACE INTO hearsay_control (name, value) VALUES ('script.wants_stories', '1')")
    realm.db:run("INSERT INTO hearsay_stories (id, kind, human, live, state, notes, started_at, stepped_at,"
        .. " tended_at)"
        .. " VALUES (7, 'test', 1, 1, '', '{}', UTC_TIMESTAMP(3), UTC_TIMESTAMP(), UTC_TIMESTAMP())")
    table.insert(realm.each_tick, function()
        if not realm.is_silent and realm.clock.now % 2000 < realm.tick_ms then
            realm.db:try("UPDATE hearsay_stories SET tended_at = UTC_TIMESTAMP(3)")
        end
    end)
    realm:run(5000)
    return function(...)
        realm.db:run("UPDATE hearsay_stories SET directions = ?", table.concat({ ... }, "\n"))
        realm:run(1500)
    end
end

local function raided_town(options)
    local realm = fixture.realm(options)
    local human = realm:add_human("Ada", { at = TOWN })
    local baker = realm:add_spawns(BAKERS_SPAWN, BAKERS_SPAWN)[1]
    local direct = tell_story(realm)
    direct(raider(1), raider(2), GONE)
    equal({ #realm:summons(), baker.phase ~= nil }, { 2, true })
    return realm, direct, baker, human
end

local function news(realm)
    local seen = {}
    for _, report in ipairs(realm:events("story")) do
        local words = report.news .. " " .. (report.part or "all")
        seen[#seen + 1] = seen[#seen] ~= words and words or nil
    end
    return seen
end

local function is_whole(realm, baker)
    return #realm:summons() == 0 and (baker.phase or 1) == 1
end

test("raiders march to the gate, and one that dies is reported and not summoned again", function()
    local realm, _, _, human = raided_town()
    realm:run(15000)
    for _, creature in ipairs(realm:summons()) do
        suite.within(World.distance(creature, { x = 1100, y = 420, z = 0 }), 0, 7)
    end
    realm:kill(human, realm:summons()[1])
    realm:run(25000)
    equal(#realm:summons(), 1)
    equal(#news(realm), 1)
    equal(#realm:events("story"), 3) -- again and again, while the direction stands
end)

test("whoever has a service is immune to raiders while they stand, and a guard is not", function()
    local IMMUNE = "59 512"
    local realm, direct = raided_town()
    local function add(npc_flags, is_immune)
        return realm:add_creature(BAKER, { map = 0, x = 1100, y = 430, z = 0, attitude = "friendly",
            npc_flags = npc_flags, [IMMUNE] = is_immune })
    end
    local quest_giver, guard, always_immune = add(3, false), add(1, false), add(3, true)
    realm:run(15000)
    direct(raider(2))
    equal({ quest_giver[IMMUNE], guard[IMMUNE] }, { true, false })
    direct(GONE)
    equal({ quest_giver[IMMUNE], always_immune[IMMUNE] }, { false, true })
end)

test("a story that began before the game did is not taken up", function()
    local realm = fixture.realm()
    realm:add_human("Ada", { at = TOWN })
    local direct = tell_story(realm)
    realm.db:run("UPDATE hearsay_stories SET started_at = started_at - INTERVAL 30 DAY")
    direct(raider(1))
    equal({ #realm:summons(), news(realm) }, { 0, { "restarted all" } })
end)

test("a reload sets the stage anew, and doubles nothing", function()
    local realm, _, baker = raided_town()
    realm:reload()
    assert(is_whole(realm, baker))
    realm:run(4000)
    equal({ #realm:summons(), baker.phase ~= 1 }, { 2, true })
end)

for cause, ending in pairs({
    ["the story ends"] = function(realm)
        realm.db:run("UPDATE hearsay_stories SET live = 0")
        realm:run(1500)
    end,
    ["the sidecar goes silent"] = function(realm)
        realm.is_silent = true
        realm:run(62000)
    end,
    ["the table cannot be read"] = function(realm)
        realm.expects_errors, realm.game_database.time_out = true, "hearsay_stories"
        realm:run(63000)
    end,
    ["the pace is no longer stormy"] = function(realm)
        realm.db:run("UPDATE hearsay_control SET value = '0' WHERE name = 'script.wants_stories'")
        realm:run(6500)
    end,
    ["an uninstall stops the script"] = function(realm)
        realm.db:run("DO GET_LOCK(CONCAT('hearsay.', LEFT(SHA2(CONCAT(DATABASE(), '/stop'), 256), 40)), 0)")
        realm:run(6500)
    end,
    ["the game stops"] = function(realm)
        realm:stop()
    end,
    ["the tick stays slow"] = function(realm)
        realm.tick_ms = 400
        realm:run(14000)
        equal(news(realm), { "slow all" })
    end,
}) do
    test("nothing is left when " .. cause, function()
        local realm, _, baker = raided_town()
        ending(realm)
        assert(is_whole(realm, baker))
    end)
end

test("a townsperson comes back for a human who takes a quest that needs them", function()
    local realm, _, baker, human = raided_town()
    realm:accept_quest(human, 70003)
    realm:run(2500)
    equal(baker.phase, 1)
    equal(news(realm), { "spared " .. BAKERS_SPAWN })
end)

test("a story with more than 30 creatures, or a direction that is none, is given up", function()
    for _, last in ipairs({ raider(31), "raider 31", "meteor 1 2 3", "raider -1" .. (" 1"):rep(11) }) do
        local realm, direct, baker = raided_town()
        local lines = {}
        for number = 1, last == raider(31) and 30 or 1 do
            lines[number] = raider(number)
        end
        realm.expects_errors = true
        direct(table.concat(lines, "\n"), last)
        assert(is_whole(realm, baker), last)
        equal(news(realm), { "unable all" })
        fixture.clean_up()
    end
end)

local function ambush(options)
    local pool, realm, rival = Coordinator.with_held_bot(options, { race = ORC, damage = 5 })
    local human = realm:add_human("Ada", { at = World.spot_in(Coordinator.at(50, 0)) })
    local direct = tell_story(realm)
    direct("rival " .. rival.guid .. " " .. human.guid .. " 2 1 900 300 7")
    realm:run(20000)
    return realm, rival, human, pool
end

for _, has_ai in ipairs({ false, true }) do
    test("a rival walks up, and strikes only the flagged, with GetBotAI " .. tostring(has_ai), function()
        local realm, rival, human = ambush({ bot_ai = has_ai })
        suite.within(World.distance(rival, human), 2, 6)
        equal({ rival.victim, human.health, realm.call_counts.Attack }, {})
        human.is_flagged = true
        realm:run(4000)
        assert(human.health < 100)
        equal(news(realm), { "met " .. rival.guid, "fighting " .. rival.guid })

        human.is_flagged = false
        realm:run(300)
        local health = human.health
        realm:run(5000)
        equal(human.health, health)
    end)
end

test("a rival holds off while a flagged stranger stands by", function()
    local realm, _, human = ambush()
    local stranger = realm:add_human("Bea", { at = World.spot_in(Coordinator.at(48, 0)), is_flagged = true })
    human.is_flagged = true
    realm:run(5000)
    equal({ human.health, stranger.health }, {})
    stranger.is_flagged = false
    realm:run(4000)
    assert(human.health < 100)
end)

test("a beaten rival is revived and sent home", function()
    local realm, rival, human = ambush()
    realm:kill(human, rival)
    realm.db:run("UPDATE hearsay_stories SET live = 0")
    realm:run(8000)
    equal({ rival.life, rival.map.id }, { "alive", 1 })
end)

test("a rival is sent home when its story ends, but not by a reload", function()
    local realm, rival, _, pool = ambush()
    realm:reload()
    pool:hold(rival)
    realm:run(2000)
    equal(rival.map.id, 0)
    realm.db:run("UPDATE hearsay_stories SET live = 0")
    realm:run(8000)
    equal({ rival.map.id, rival.x }, { 1, 900 })
end)

test("a bot that the pool does not hold is neither steered nor sent anywhere", function()
    local _, realm = Coordinator.new()
    local bot = realm:add_playerbot("Brom", Coordinator.at(0, 0, { race = ORC }))
    local human = realm:add_human("Ada", { at = World.spot_in(Coordinator.at(10, 0)), is_flagged = true })
    tell_story(realm)("rival " .. bot.guid .. " " .. human.guid .. " 2 1 900 300 7")
    realm.db:run("UPDATE hearsay_stories SET live = 0")
    realm:run(3000)
    equal({ bot.map.id, human.health, realm.call_counts.MoveTo }, { 0 })
end)

test("presence says when a human is away, in flight, hurt or dead", function()
    local realm, human = fixture.inhabited_realm()
    for _, step in ipairs({ { "is_visible", true, nil }, { "health", 30, "hurt" }, { "is_afk", true, "away" },
        { "is_in_flight", true, "flight" }, { "life", "dead", "dead" } }) do
        human[step[1]] = step[2]
        realm:run(2500)
        equal(realm.db:value("SELECT scene FROM hearsay_presence"):match('"busy":"(%a+)"'), step[3])
    end
end)

test("a charter founds a guild of bots, and never adds to one that has the name", function()
    local realm, human, bot = fixture.inhabited_realm()
    local other, third = realm:add_bot("Cade"), realm:add_bot("Dara")
    local function charter(founder, name)
        realm.db:run("INSERT INTO hearsay_commands (kind, speaker_guid, subject, text, expires_at) VALUES"
            .. " ('charter', ?, ?, ?, UTC_TIMESTAMP() + INTERVAL 1 MINUTE)", founder.guid,
            table.concat({ founder.guid, other.guid, human.guid }, ","), name)
        realm:run(1000)
    end
    charter(bot, 'Kettles" x')
    equal(bot.guild, nil)
    charter(bot, "The Muddy Kettles")
    equal({ bot.guild.name, other.guild == bot.guild, human.guild }, { "The Muddy Kettles", true })
    charter(third, "the muddy kettles")
    equal(third.guild, nil)
end)
