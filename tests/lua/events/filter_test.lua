-- Which kills, deaths, logins and logouts are written.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local FAR = atlas.spot("The Cinder Steppe")

test("with nobody online only rares, elites and bosses count", function()
    local realm = fixture.realm()
    local bot = realm:add_bot("Brom")
    local notable = { "Moss-Grown Ogre", "Baron Mudlark", "Vorrowmaw the Long", "Old Gristlejaw" }
    for _, name in ipairs(notable) do
        realm:slay(bot, "Burdock Boar")
        realm:slay(bot, name)
    end
    realm:slay(bot, "Fen Leech", { is_encounter = true })
    realm:slay(bot, "Scree Goat", { has_skull = true })
    notable[5], notable[6] = "Fen Leech", "Scree Goat"
    equal(realm:victims(), notable)
    equal(realm:heartbeat().counters.filtered, 4)
end)

test("a common kill counts within 100 yards of a human, dead or alive", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:move(bot, human, 100)
    realm:slay(bot, "Burdock Boar")
    human.life = "dead"
    realm:slay(bot, "Fen Leech")
    realm:move(bot, human, 101)
    realm:slay(bot, "Scree Goat")
    equal(realm:victims(), { "Burdock Boar", "Fen Leech" })
end)

test("the same spot on another map or in another instance is not near", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:move(bot, FAR)
    realm:slay(bot, "Burdock Boar")
    local belfry = atlas.spot("The Drowned Belfry")
    realm:move(human, belfry)
    belfry.instance = 2
    realm:move(bot, belfry)
    realm:slay(bot, "Belfry Bat")
    realm:move(human, belfry)
    realm:slay(bot, "Fen Leech")
    equal(realm:victims(), { "Fen Leech" })
end)

test("a human's party is near anywhere on the map, and the human gets the credit", function()
    local realm, human, bot = fixture.inhabited_realm()
    local bystander = realm:add_human("Cy", { north = 900 })
    realm.world:form_group({ human, bot })
    realm:move(bot, bystander)
    realm:slay(bot, "Burdock Boar")
    realm:slay(human, "Fen Leech")
    realm:move(human, FAR)
    realm:move(bot, bystander, 500)
    realm:slay(bot, "Scree Goat")
    realm:slay(bot, "Old Gristlejaw")
    local kills = realm:events("kill")
    equal(#kills, 3)
    equal(kills[1].credit.name, "Ada")
    equal({ kills[2].killer.name, kills[2].credit }, { "Ada" })
    equal({ kills[3].victim.name, kills[3].credit }, { "Old Gristlejaw" })
end)

test("a pet's kill is its owner's, and a creature's pet has none", function()
    local realm, _, bot = fixture.inhabited_realm()
    realm:slay(realm.world:spawn("Thicket Wolf", bot, { owner = bot }), "Old Gristlejaw")
    local bandit = realm.world:spawn("Hedge Bandit", bot)
    realm:slay(realm.world:spawn("Thicket Wolf", bot, { owner = bandit }), "Sootmane")
    local kills = realm:events("kill")
    equal(#kills, 1)
    equal({ kills[1].killer.name, kills[1].victim.name }, { "Brom", "Old Gristlejaw" })
end)

test("a player's pet or totem, or a critter, is no kill", function()
    local realm, human, bot = fixture.inhabited_realm()
    local pet = realm.world:spawn("Thicket Wolf", human, { owner = human })
    for _, killer in ipairs({ human, pet }) do
        realm:slay(killer, "Old Gristlejaw", { owner = bot })
        realm:slay(killer, "Kettle Totem", { owner = bot })
        realm:slay(killer, "Field Vole")
    end
    realm:slay(human, "Thicket Wolf", { owner = realm.world:spawn("Hedge Bandit", human) })
    equal(realm:victims(), { "Thicket Wolf" })
end)

test("a player killed by a pet, a guardian or a totem's elemental dies once, to the owner", function()
    local realm = fixture.realm()
    local hunter, victim = realm:add_bot("Brom"), realm:add_bot("Cade")
    realm:maul("Thicket Wolf", victim, { owner = hunter })
    realm:maul("Thicket Wolf", victim, { owner = hunter, is_guardian = true })
    local totem = realm.world:spawn("Kettle Totem", hunter, { owner = hunter })
    realm:maul("The Great Bell", victim, { owner = totem, is_guardian = true })
    local deaths = realm:events("kill", "death")
    equal(#deaths, 3)
    for _, death in ipairs(deaths) do
        equal({ death.victim.name, death.killer.name, death.killer.bot }, { "Cade", "Brom", true })
    end
end)

test("a fall is not PvP, and neither is one's own summon", function()
    local realm, human = fixture.inhabited_realm()
    local loner = realm:add_bot("Cade", { at = FAR })
    realm:kill(loner, loner)
    realm:kill(human, human)
    realm:maul("The Great Bell", human, { owner = human, is_guardian = true })
    local deaths = realm:events("death")
    equal(#deaths, 2)
    equal({ deaths[1].victim.name, deaths[1].killer }, { "Ada", false })
    equal(deaths[2].killer.name, "The Great Bell")
end)

test("a death to a creature counts only near a human", function()
    local realm, _, bot = fixture.inhabited_realm()
    realm:maul("Old Gristlejaw", realm:add_bot("Cade", { north = 150 }))
    realm:maul("Thicket Wolf", bot)
    equal(realm:victims(), { "Brom" })
end)

test("a priest who lingers as a spirit has died", function()
    local realm, human = fixture.inhabited_realm()
    human.spirit_of_redemption = true
    realm:maul("Thicket Wolf", human)
    equal(realm:victims(), { "Ada" })
end)

test("bot-on-bot PvP counts everywhere but in battlegrounds and arenas", function()
    local realm, human, bot = fixture.inhabited_realm()
    local foe = realm:add_bot("Cade")
    realm.world:form_group({ human, bot })
    for _, zone in ipairs({ "Two Banners Field", "The Sawdust Ring" }) do
        for _, player in ipairs({ human, bot, foe }) do
            realm:move(player, atlas.spot(zone))
        end
        realm:kill(foe, bot)
        realm:kill(human, foe)
    end
    realm:kill(realm:add_bot("Dirk", { at = FAR }), realm:add_bot("Edda", { at = FAR }))
    local seen = {}
    for index, death in ipairs(realm:events("death")) do
        seen[index] = { death.killer.name, death.place.battleground }
    end
    equal(seen, { { "Ada", true }, { "Ada", true }, { "Dirk" } })
end)

test("only humans' logins and logouts are written", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:logout(bot)
    realm:logout(human)
    realm:slay(realm:add_bot("Cade"), "Burdock Boar")
    equal(#realm:events("login", "logout", "kill"), 2)
    equal(realm:events("login")[1].who.name, "Ada")
    equal(realm:events("logout")[1].who.name, "Ada")
end)

test("a filtered kill with nobody online costs no SQL, no garbage and at most 4 engine calls", function()
    local realm = fixture.realm()
    local bot = realm:add_bot("Brom")
    local pet = realm.world:spawn("Thicket Wolf", bot, { owner = bot })
    local statements = realm.game_database.statement_count
    for _, killer in ipairs({ bot, pet }) do
        local cost = realm:cost_of(function()
            realm:slay(killer, "Burdock Boar")
        end)
        suite.within(cost.calls, 1, 4)
        equal(cost.bytes, 0)
    end
    collectgarbage("stop")
    realm:slay(bot, "Sootmane")
    collectgarbage("restart")
    assert(realm.bytes_allocated > 0, "the measure of garbage measures nothing")
    equal(realm.game_database.statement_count, statements)
    equal(realm:victims(), { "Sootmane" })
end)

test("only an event that will be written searches the grid", function()
    local realm, human, bot = fixture.inhabited_realm()
    local stranger = realm:add_bot("Cade", { north = 500 })
    realm:control("script.budget_rows", 10)
    realm.call_counts = {}
    for _ = 1, 20 do
        realm:slay(stranger, "Burdock Boar")
        realm:maul("Burdock Boar", stranger)
        realm:slay(bot, "Burdock Boar")
        realm:slay(human, "Field Vole")
    end
    equal(realm.call_counts.GetPlayersInRange, 3)
    equal(#realm:victims(), 3)
end)

test("an invisible GM's visits are marked, and nothing else of theirs is written", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm.world:form_group({ human, bot })
    human.is_visible = false
    realm:logout(human)
    realm:login(human)
    realm:say(human, "Brom, can you see me?")
    realm:slay(human, "Old Gristlejaw")
    realm:kill(human, realm:add_bot("Cade"))
    realm:maul("Thicket Wolf", human)
    realm:slay(bot, "Sootmane")
    equal(realm:victims(), { "Sootmane" })
    equal(realm.db:run("SELECT kind, LOCATE('hidden', payload) > 0 FROM hearsay_events"
        .. " WHERE LOCATE(?, payload) ORDER BY id", human.name),
        { { "login", "0" }, { "logout", "1" }, { "login", "1" } })
end)
