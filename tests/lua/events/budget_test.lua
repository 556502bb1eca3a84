-- The limit on rows behind the filter.
local Crowd = require("realm.crowd")
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local pastimes = require("realm.pastimes")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local function repeatedly(count, action, ...)
    for _ = 1, count do
        action(...)
    end
end

local function rows(realm)
    realm:settle()
    return realm.db:number("SELECT COUNT(*) FROM hearsay_events")
end

test("common kills stop at 40%, trash and bot-on-bot PvP at 70%, the rest at 100%", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:control("script.wants_play", 0)
    repeatedly(200, realm.slay, realm, bot, "Burdock Boar")
    equal(rows(realm), 180)

    local far = atlas.spot("The Cinder Steppe")
    local cade, dirk = realm:add_bot("Cade", { at = far }), realm:add_bot("Dirk", { at = far })
    repeatedly(140, realm.kill, realm, cade, dirk)
    realm:slay(cade, "Moss-Grown Ogre")
    equal(rows(realm), 315)

    realm:slay(human, "Moss-Grown Ogre")
    realm:move(human, atlas.spot("The Drowned Belfry"))
    realm:slay(human, "Belfry Sexton")
    realm:slay(human, "Abbot Undertow")
    equal(rows(realm), 317)

    repeatedly(140, realm.slay, realm, cade, "Sootmane")
    equal(rows(realm), 450)
    local counters = realm:heartbeat().counters
    equal({ counters.shed_common, counters.shed_minor, counters.shed_rest }, { 21, 7, 7 })
    equal({ counters.written, counters.budget_used, counters.budget }, { 450, 450, 450 })
end)

test("logins, logouts and the deaths of a human or their party are never shed", function()
    local realm, human, friend = fixture.inhabited_realm()
    local stranger = realm:add_bot("Cade")
    realm:control("script.wants_play", 0)
    realm.world:form_group({ human, friend })
    realm:control("script.budget_rows", 1)
    realm:maul("Thicket Wolf", stranger)
    equal(rows(realm), 1)

    realm:maul("Thicket Wolf", human)
    realm:maul("Thicket Wolf", friend)
    realm:kill(human, stranger)
    realm:move(human, atlas.spot("The Cinder Steppe"))
    realm:kill(friend, stranger)
    realm:kill(stranger, friend)
    realm:logout(human)
    realm:login(human)
    equal(rows(realm), 8)
end)

test("each human adds to the budget, and the window slides", function()
    local realm, _, bot = fixture.inhabited_realm()
    realm:control("script.budget_rows", 10)
    realm:control("script.budget_window", 20000)
    realm:add_human("Cy")
    repeatedly(30, realm.slay, realm, bot, "Sootmane")
    equal(rows(realm), 20)
    realm:run(10000) -- only Ada's login has left the window
    repeatedly(30, realm.slay, realm, bot, "Sootmane")
    equal(rows(realm), 21)
    realm:run(10000)
    repeatedly(30, realm.slay, realm, bot, "Sootmane")
    equal(rows(realm), 40)
end)

suite.test_once("650 bots with nobody online write only notable kills and PvP", function()
    local realm = fixture.realm()
    local crowd = Crowd.new(realm, 650)
    realm:run(5 * 60000)
    local events = realm:events("kill", "death", "login", "logout")
    suite.within(#events, 1, crowd.deeds / 20)
    for _, event in ipairs(events) do
        assert(event.victim.rank and event.victim.rank > 0 or event.victim.bot and event.killer.bot)
    end
end)

for _, name in ipairs({ "questing", "dungeon", "battleground" }) do
    suite.test_once("one human among 650 bots writes under 500 rows in 10 minutes: " .. name, function()
        local realm = fixture.realm({ tick_ms = 250 })
        Crowd.new(realm, 650)
        pastimes[name].begin(realm, realm:add_human("Ada"))
        realm:run(10 * 60000)
        suite.within(rows(realm), 100, 499)
    end)
end

test("a notable kill by a human or their party is never shed, whatever came before it", function()
    local realm, human, friend = fixture.inhabited_realm()
    realm.world:form_group({ human, friend })
    realm:control("script.budget_rows", 5)
    repeatedly(10, realm.whisper, realm, human, friend, "what a fine day it is")
    local before = rows(realm)
    realm:slay(human, "Burdock Boar")
    realm:slay(realm:add_bot("Cade"), "Sootmane")
    realm:slay(human, "Old Gristlejaw")
    realm:slay(friend, "Moss-Grown Ogre")
    equal(rows(realm) - before, 2)
    equal(realm:victims(), { "Old Gristlejaw", "Moss-Grown Ogre" })
end)
