-- The events of a human's play.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal, names = suite.test, suite.equal, fixture.names

local GREY = { entry = 1, name = "Bent Nail", quality = 0 }
local GREEN = { entry = 2, name = "Sturdy Belt", quality = 2 }
local BLUE = { entry = 3, name = "Bell Ringer", quality = 3 }
local SLOW = { tick_ms = 1000 }

local function values(events, key)
    local found = {}
    for index, event in ipairs(events) do
        found[index] = type(event[key]) == "table" and event[key].name or event[key] or false
    end
    return found
end

test("a level has its human, place, party and onlookers, and only a human's rise is one", function()
    local realm, human, bot = fixture.party_realm()
    realm:join_party(realm:add_bot("Abroad", { at = atlas.spot("The Cinder Steppe") }), human)
    realm:join_party(realm:add_bot("Afar", { north = 300 }), human)
    realm:add_bot("Cade", { north = 5 })
    realm:level_up(bot)
    realm:level_up(human)
    realm:level_up(human)
    realm:run(100)
    realm:level_up(human, 5)
    local events = realm:events("level")
    local level = events[1]
    equal({ #events, level.from, level.who.level, level.place.name, names(level.party), names(level.near) },
        { 1, 30, 32, "Thistledown Vale", { "Brom", "Afar" }, { "Brom", "Cade" } })
end)

test("loot counts from uncommon for a human, and from rare for their bots", function()
    local realm, human, bot = fixture.party_realm()
    realm:join_party(realm:add_human("Cy", { north = 20 }), human)
    realm:settle()
    for _, player in ipairs({ human, bot, realm:add_bot("Cade") }) do
        realm:loot(player, GREY)
        realm:loot(player, GREEN, 2)
        realm:win_roll(player, BLUE)
    end
    local events = realm:events("loot")
    equal({ values(events, "who"), values(events, "by"), values(events, "count") },
        { { "Ada", "Ada", "Ada" }, { false, false, "Brom" }, { 2, 1, 1 } })
    equal({ events[1].item, events[1].near, events[3].item, #events[3].near }, { GREEN, nil, BLUE, 3 })
end)

test("a quest is accepted, rewarded or abandoned, and clearing a failed one is none of these", function()
    local realm, human, bot = fixture.inhabited_realm()
    for _, quest in ipairs({ 7, 7, 8, 9 }) do
        realm:accept_quest(human, quest)
    end
    realm:accept_quest(bot, 7)
    human.quests[2].has_failed = true
    realm:turn_in_quest(human, 7)
    realm:abandon_quest(human, 8)
    realm:abandon_quest(human, 9)
    local events = realm:events("quest")
    equal({ values(events, "quest"), values(events, "step"), events[1].party },
        { { 7, 8, 9, 7, 8 }, { "accepted", "accepted", "accepted", "rewarded", "abandoned" } })
end)

test("a zone is entered once: not at login, along a border, in flight or as a ghost", function()
    local realm, human = fixture.party_realm(SLOW)
    local function visit(zone, ms)
        realm:move(human, atlas.spot(zone))
        realm:run(ms or 4000)
    end
    visit("Gallowglass Heights", 1000)
    for _ = 1, 2 do
        visit("The Sallow Fens")
        visit("Thistledown Vale")
    end
    realm:take_flight(human)
    visit("Gallowglass Heights")
    realm:land(human, atlas.spot("Widow's Reach"))
    realm:run(4000)
    human.life = "dead"
    visit("Old Mirkwater")
    human.life = "alive"
    visit("The Drowned Belfry")
    equal(values(realm:events("zone"), "place"), { "The Sallow Fens", "Widow's Reach", "The Drowned Belfry" })
    local flights = realm:events("flight")
    equal({ values(flights, "step"), names(flights[2].party) }, { { "began", "ended" }, { "Brom" } })
end)

local function party_news(realm)
    realm:settle()
    local news = {}
    for index, row in ipairs(realm.db:run("SELECT CONCAT_WS(' ', JSON_UNQUOTE(JSON_EXTRACT(payload,"
        .. " '$.who.name')), kind, JSON_UNQUOTE(JSON_EXTRACT(payload, '$.member.name')),"
        .. " JSON_LENGTH(payload, '$.party')) FROM hearsay_events WHERE kind IN ('join', 'leave')"
        .. " ORDER BY id")) do
        news[index] = row[1]
    end
    realm.db:run("DELETE FROM hearsay_events")
    return news
end

test("each human hears who comes and goes, with the party as it is afterwards", function()
    local realm, human, bot = fixture.inhabited_realm()
    local friend, cade = realm:add_human("Cy"), realm:add_bot("Cade")
    realm.world:form_group({ human, bot, cade })
    equal(party_news(realm), { "Ada join Brom 2" })
    realm:join_party(friend, human)
    equal(party_news(realm), { "Ada join Cy 2", "Cy join Cy 2" })
    realm:logout(cade)
    realm:leave_party(cade)
    equal(party_news(realm), { "Ada leave Cade 1", "Cy leave Cade 1" })
    realm:leave_party(friend)
    equal(party_news(realm), { "Ada leave Cy 1", "Cy leave Cy" })
    realm:join_party(realm:add_bot("Dirk"), human)
    equal(party_news(realm), { "Ada join Dirk 2" })
    realm:disband_party(human)
    equal(party_news(realm), { "Ada leave Brom" })
end)

test("a login, a reload and a battleground's raid change no party", function()
    local realm, human, bot = fixture.party_realm()
    party_news(realm)
    realm:logout(human)
    realm:logout(bot)
    realm:settle()
    realm:login(human)
    realm:settle()
    realm:login(bot)
    realm:settle()
    realm:reload()
    realm:settle()
    realm:logout(human)
    realm:login(human)
    equal(names(realm:events("login")[2].party), { "Brom" })
    realm:move(human, atlas.spot("Two Banners Field"))
    realm.world:form_group({ human, realm:add_bot("Cade", { at = human }) })
    equal(party_news(realm), {})
end)

test("kills, deaths and chat list the party, and touch nobody on another map", function()
    local realm, human, bot = fixture.party_realm()
    local abroad, stranger = realm:add_bot("Abroad", { at = atlas.spot("The Cinder Steppe") }),
        realm:add_bot("Cade")
    realm:join_party(abroad, human)
    realm:settle()
    for _, player in ipairs({ human, bot, stranger, abroad }) do
        realm:slay(player, "Old Gristlejaw")
        realm:maul("Thicket Wolf", player)
        realm:resurrect(player)
    end
    realm:kill(human, stranger)
    realm:say(human, "Well fought.")
    local function parties_in(kind)
        local found = {}
        for index, event in ipairs(realm:events(kind)) do
            found[index] = table.concat(names(event.party or {}))
        end
        return found
    end
    equal(parties_in("kill"), { "Brom", "Brom", "", "Abroad" })
    equal(parties_in("death"), { "Brom", "Brom", "", "Brom" })
    equal({ parties_in("chat"), parties_in("resurrect") }, { { "Brom" }, { "Brom" } })
    equal(values(realm:events("death"), "credit"), { false, "Ada", false, false })
end)

test("an emote counts if it is for a bot, or a bot is about, and once in 3 s", function()
    local realm, human, bot = fixture.inhabited_realm(SLOW)
    local function emote(...)
        realm:emote(human, ...)
        realm:run(3000)
    end
    realm:emote(bot, "wave", human)
    emote("wave", realm:add_human("Cy"))
    emote("wave", realm.world:spawn("Burdock Boar", human))
    emote(4000000000, bot)
    realm:emote(human, "bow", bot)
    realm:tick()
    emote("rude", bot)
    emote("cheer")
    realm:move(bot, human, 100)
    emote("dance")
    local events = realm:events("emote")
    equal({ values(events, "emote"), values(events, "target") }, { { 17, 21 }, { "Brom", false } })
end)

test("duels, achievements and close calls", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:duel(human, bot)
    realm:duel(bot, human, "interrupted")
    realm:enter_combat(human)
    human.health = 1
    realm:run(500)
    realm:duel(bot, human)
    realm:run(500)
    realm:enter_combat(human)
    realm:run(500)
    realm:maul("Thicket Wolf", human)
    realm:resurrect(human)
    realm:run(500)
    realm:close_call(human, 15)
    equal(#realm:events("close_call"), 0)
    realm:close_call(human, 14)
    realm:earn_achievement(human, 6, "Level 10")
    realm:earn_achievement(bot, 6)
    local duels, feats = realm:events("duel_over"), realm:events("achievement")
    equal({ values(duels, "won"), values(duels, "target") }, { { true, false }, { "Brom", "Brom" } })
    equal({ #feats, feats[1].achievement, feats[1].name, #realm:events("close_call") },
        { 1, 6, "Level 10", 1 })
end)

test("a guild's humans hear who joins and leaves, but not of a disbanding", function()
    local realm, human, bot = fixture.inhabited_realm()
    local friend, guild = realm:add_human("Cy"), realm:found_guild("The Wicks", { bot })
    realm:found_guild("Others", { realm:add_bot("Cade") })
    for _, step in ipairs({ { "join_guild", human, guild }, { "join_guild", friend, guild },
        { "leave_guild", bot }, { "disband_guild", guild } }) do
        realm:settle()
        realm[step[1]](realm, step[2], step[3])
    end
    local events = realm:events("guild")
    equal({ values(events, "who"), values(events, "member"), values(events, "news") },
        { { "Ada", "Ada", "Cy", "Ada", "Cy" }, { "Ada", "Cy", "Cy", "Brom", "Brom" },
            { "joined", "joined", "joined", "left", "left" } })
end)

test("weather and nightfall are only for a human with bots, out of doors", function()
    local realm, human = fixture.party_realm()
    realm:add_human("Cy")
    for _, weather in ipairs({ "fine", 3, 5, "fine" }) do
        realm:set_weather("Thistledown Vale", weather)
        realm:run(500)
    end
    realm:nightfall()
    realm:move(human, atlas.spot("The Drowned Belfry"))
    realm:set_weather("The Drowned Belfry", "fog")
    realm:nightfall()
    equal({ values(realm:events("weather"), "weather"), values(realm:events("nightfall"), "who") },
        { { "rain", "fine" }, { "Ada" } })
end)

suite.test_once("idling counts after 3, 9 and 15 minutes, and afresh after a step", function()
    local realm, human = fixture.party_realm({ tick_ms = 5000 })
    realm:add_human("Cy")
    local counts = {}
    for index, minutes in ipairs({ 2.5, 1, 5, 1, 6, 10, 3.5 }) do
        realm:move(human, human, index == 7 and 2 or 0)
        realm:run(minutes * 60000)
        counts[index] = #realm:events("idle")
    end
    equal(counts, { 0, 1, 1, 2, 3, 3, 4 })
end)

test("an innkeeper or a guard is noticed within 10 yards, at peace, and once in 2 minutes", function()
    local realm, human = fixture.inhabited_realm(SLOW)
    realm:add_townsfolk("Barnaby Tuck", human)
    realm:add_townsfolk("Tallowmere Watchman", human, 20)
    realm:add_townsfolk("Odile Wickmaker", human, 35)
    realm:run(15000)
    realm:enter_combat(human)
    realm:move(human, human, 15)
    realm:run(5000)
    equal(realm:events("townsfolk"), {})
    realm:leave_combat(human)
    realm:run(5000)
    realm:move(human, human, 13)
    realm:run(125000)
    local events = realm:events("townsfolk")
    equal({ values(events, "role"), values(events, "npc") },
        { { "guard", "innkeeper" }, { "Tallowmere Watchman", "Odile Wickmaker" } })
end)

test("nothing is recorded of a hidden GM, or while the sidecar wants no play", function()
    for _, is_hidden in ipairs({ true, false }) do
        local realm, human, bot = fixture.inhabited_realm(SLOW)
        realm:control("script.wants_play", is_hidden and 1 or 0)
        human.is_visible = not is_hidden
        realm:join_party(bot, human)
        realm:found_guild("The Wicks", { human, bot })
        realm:settle()
        realm:level_up(human)
        realm:loot(bot, BLUE)
        realm:emote(human, "wave", bot)
        realm:tell_guild(human, "Evening, all.")
        realm:nightfall()
        realm:settle()
        equal(realm.db:run("SELECT kind FROM hearsay_events"), { { "login" } })
    end
end)

suite.test_once("floods of play leave room for chat, and a level is kept when all else is shed", function()
    local realm, human, bot = fixture.party_realm()
    for round = 1, 100 do
        realm:loot(human, GREEN)
        realm:loot(human, BLUE)
        realm:earn_achievement(human, round)
        for _ = 1, 4 do
            realm:slay(bot, "Belfry Sexton", { rank = 0 })
            realm:kill(realm.world.characters[3] or realm:add_bot("Cade"),
                realm.world.characters[4] or realm:add_bot("Dirk"))
        end
        realm:tick()
    end
    for _ = 1, 40 do
        realm:say(human, "What a day.")
    end
    equal(#realm:events("chat"), 40)
    suite.within(realm.db:number("SELECT COUNT(*) FROM hearsay_events"), 380, 450)

    realm, human, bot = fixture.party_realm()
    realm:control("script.budget_rows", 1)
    realm:level_up(human)
    realm:loot(human, GREEN)
    realm:loot(bot, BLUE)
    equal(#realm:events("level", "loot"), 2)
end)

test("a stranger's play costs one call, and no garbage", function()
    local realm = fixture.party_realm()
    local bot = realm:add_bot("Cade")
    for name, argument in pairs({ loot = BLUE, accept_quest = 7, emote = 101, earn_achievement = 6 }) do
        local cost = realm:cost_of(function()
            realm[name](realm, bot, argument)
        end)
        equal(cost, { calls = 1, bytes = 0 }, name)
    end
end)

test("an engine without the newer calls loses only what needs them", function()
    local realm, human = fixture.party_realm({ lacks = { GetWorldObject = true, RegisterGuildEvent = true,
        GetOriginalGroup = true, IsBGGroup = true, IsGuard = true, GetHealthPct = true, GetGuildId = true } })
    realm:add_townsfolk("Odile Wickmaker", human)
    realm:close_call(human)
    realm:level_up(human)
    realm:run(11000)
    equal({ #realm:events("level", "close_call", "townsfolk"), realm:count_in_log("this engine lacks") },
        { 1, 5 })
end)
