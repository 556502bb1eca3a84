-- Which lines of chat become events, and which bots heard them.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal, names = suite.test, suite.equal, fixture.names

local ORC = 2

local function party_realm(options)
    local realm, human, bot = fixture.inhabited_realm(options)
    realm.world:form_group({ human, bot })
    return realm, human, bot
end

local function in_every_channel(realm, speaker, receiver, text)
    realm:say(speaker, text)
    realm:whisper(speaker, receiver, text)
    realm:tell_party(speaker, text)
end

-- Each event as "channel to: text".
local function recorded(realm)
    local lines = {}
    for index, event in ipairs(realm:events("chat")) do
        lines[index] = event.channel .. " " .. table.concat(names(event.to), ",") .. ": " .. event.text
    end
    return lines
end

-- Bot1 stands one yard from the human, Bot2 two, and so on. The furthest has the lowest guid.
local function line_up(realm, human, count)
    local bots = {}
    for yards = count, 1, -1 do
        bots[yards] = realm:add_bot("Bot" .. yards .. "x", { at = human, north = yards })
    end
    return bots
end

local function first(count, bots, ...)
    local expected = {}
    for index = 1, count do
        expected[index] = bots[index].name
    end
    for _, bot in ipairs({ ... }) do
        table.insert(expected, bot.name)
    end
    return expected
end

test("a say, a whisper and a party line each give one row", function()
    local realm, human, bot = party_realm()
    in_every_channel(realm, human, bot, "staying for the boss?")
    local events, login = realm:events("chat"), realm:events("login")[1]
    local brom = { guid = 2, name = "Brom", race = 1, class = 1, level = 30, gender = 0, bot = true }
    local function expected(channel, party_humans)
        return { who = login.who, place = login.place, to = { brom }, channel = channel,
            text = "staying for the boss?", party_humans = party_humans, log = {} }
    end
    equal(events, { expected("say"), expected("whisper"), expected("party", 1) })
end)

suite.test_once("the sidecar accepts the rows", function()
    local realm, human, bot = party_realm({ name = "chatter" })
    in_every_channel(realm, human, bot, "bad \255 byte")
    realm:say(human, ("\208\182"):rep(2000))
    realm:settle()
    realm.sidecar:command("run --once")
    equal(realm.db:run("SELECT state, COUNT(*) FROM hearsay_events WHERE kind = 'chat' GROUP BY state"),
        { { "done", "4" } })
end)

test("a say reaches the living allies within the server's range", function()
    local realm = fixture.realm()
    local human = realm:add_human("Ada", { body_radius = 1.5 })
    realm:add_bot("Edge", { north = 40 })
    realm:add_bot("Beyond", { north = 42, body_radius = 1.5 })
    realm:enter_combat(realm:add_bot("Busy", { north = -10 }))
    realm:add_bot("Grok", { race = ORC })
    realm:add_bot("Corpse", { life = "dead" })
    realm:add_human("Cy")
    for _, range in ipairs({ 40, "12.5", 60, true, "nan" }) do
        realm.config["ListenRange.Say"] = range
        realm:say(human, "Grok? Corpse?")
    end
    equal(recorded(realm), { "say Busy,Edge: Grok? Corpse?", "say Busy: Grok? Corpse?",
        "say Busy,Edge,Beyond: Grok? Corpse?", "say Busy,Edge: Grok? Corpse?",
        "say Busy,Edge: Grok? Corpse?" })
end)

test("a line that no bot heard gives no row and uses no budget", function()
    local realm = fixture.realm()
    local human, friend = realm:add_human("Ada"), realm:add_human("Cy")
    realm:add_bot("Grok", { race = ORC })
    realm:add_bot("Far", { north = 41 })
    realm.world:form_group({ human, friend })
    in_every_channel(realm, human, friend, "Anyone?")
    realm:add_bot("Brom")
    human.is_visible = false
    realm:say(human, "Nobody hears a hidden GM.")
    equal(recorded(realm), {})
    equal(realm:heartbeat().counters.budget_used, 2)
end)

test("the 12 closest are listed, and whoever is named in any letter case", function()
    local realm = fixture.realm()
    local human = realm:add_human("Ada")
    local bots = line_up(realm, human, 20)
    bots[17].name, bots[18].name = "\195\137lan", "\208\175\209\128" -- Élan, Яр
    local members = { human }
    for index, bot in ipairs(bots) do
        members[index + 1] = bot
    end
    realm.world:form_group(members)
    for _, speak in ipairs({ realm.say, realm.tell_raid }) do
        speak(realm, human, "hello")
        speak(realm, human, "BOT20X, is bot2x's axe sharp?")
        speak(realm, human, "\195\169lan? \209\143\209\128?")
        speak(realm, human, table.concat(first(14, bots), " "))
    end
    local expected = { first(12, bots), first(11, bots, bots[20]), first(10, bots, bots[17], bots[18]),
        first(14, bots) }
    local events = realm:events("chat")
    equal(#events, 8)
    for index, event in ipairs(events) do
        equal(names(event.to), expected[(index - 1) % 4 + 1], event.channel .. " " .. event.text)
    end
end)

test("party and raid lines reach the group's bots anywhere, and count its humans", function()
    local realm, leader, bot = fixture.inhabited_realm()
    local friend, absent = realm:add_human("Cy"), realm:add_human("Di")
    local abroad = realm:add_bot("Abroad", { at = atlas.spot("The Cinder Steppe") })
    local corpse, loading = realm:add_bot("Corpse", { life = "dead", north = 500 }), realm:add_bot("Loading")
    realm:move(loading, atlas.spot("The Drowned Belfry"))
    realm:leave_map(loading)
    realm:add_bot("Stranger")
    realm.world:form_group({ leader, abroad, corpse, bot, loading, friend, absent })
    realm:logout(absent)
    for _, speaker in ipairs({ leader, friend }) do
        realm:tell_party(speaker, "Ready?")
        realm:tell_raid(speaker, "Ready?")
    end
    realm:tell_raid(leader, "Ready?", 40)
    local events = realm:events("chat")
    equal(#events, 5)
    for _, event in ipairs(events) do
        equal({ event.channel, names(event.to), event.party_humans },
            { "party", { "Brom", "Corpse", "Abroad", "Loading" }, 2 })
    end
end)

test("the dead and the departing may whisper, to a bot anywhere", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:move(bot, atlas.spot("The Cinder Steppe"))
    realm:kill(bot, bot)
    realm:kill(human, human)
    realm:whisper(human, bot, "Ouch.")
    realm:logout(human)
    realm:whisper(human, bot, "Goodbye.")
    equal(recorded(realm), { "whisper Brom: Ouch.", "whisper Brom: Goodbye." })
end)

test("text is stored byte for byte, and what is not UTF-8 is replaced", function()
    local realm, human = fixture.inhabited_realm()
    local lines = { "who sells |cff1eff00|Hitem:2589:0:0:0:0:0:0:0:30|h[Gor'mak's Cloth]|h|r", "ends in \\",
        ' "100%" {}  ? ', "\208\182\240\159\144\137", "...well", "bad \255\208" }
    for _, line in ipairs(lines) do
        realm:say(human, line)
    end
    lines[6] = "bad \239\191\189\239\191\189"
    local stored = {}
    for index, event in ipairs(realm:events("chat")) do
        stored[index] = event.text
    end
    equal(stored, lines)
end)

test("addon data gives no row, however it arrives", function()
    for _, options in ipairs({ {}, { addon_language = -1 }, { addon_language = 0xFFFFFFFF } }) do
        local realm, human, bot = party_realm(options)
        for _, data in ipairs({ "MeterSync\t^7^x", "no tab in this" }) do
            realm:send_addon_data(human, data)
            realm:send_addon_data(human, data, bot)
        end
        in_every_channel(realm, human, bot, "MeterSync\t^7^x")
        equal(recorded(realm), {})
    end
end)

test("orders reach the game, and give no row", function()
    local realm, human, bot = party_realm()
    for _, order in ipairs({ "stay", "@ranged flee", "co +aoe", ".gps" }) do
        realm:tell_party(human, order)
    end
    equal(realm.bot_orders[1].bot.name, bot.name)
    equal({ #realm.bot_orders, realm.game_commands }, { 3, { ".gps" } })
    local heartbeat = realm:heartbeat()
    equal({ recorded(realm), heartbeat.counters.budget_used, heartbeat.abilities.command_prefix },
        { {}, 2, "" })
end)

test("a line that starts with the command prefix gives no row", function()
    for _, case in ipairs({ { "#", "#" }, { '"%b"', "%b" }, { 7, "7" }, { false, "false" } }) do
        local realm, human, bot = party_realm({ command_prefix = case[1] })
        local prefix = case[2]
        in_every_channel(realm, human, bot, prefix .. "stay")
        equal(#realm.bot_orders, 2)
        realm:say(human, "we are " .. prefix .. "1")
        equal(recorded(realm), { "say Brom: we are " .. prefix .. "1" })
        equal(realm:heartbeat().abilities.command_prefix, prefix)
    end
end)

test("a prefix of two quotes is none", function()
    local realm, human = fixture.inhabited_realm({ command_prefix = '""' })
    realm:say(human, '"" is nothing')
    equal({ #recorded(realm), realm:heartbeat().abilities.command_prefix }, { 1, "" })
end)

test("without withholding our own say comes back through the hook, and gives no row", function()
    local realm, human, bot = party_realm()
    realm:control("script.withholds", 0)
    realm:add_bot("Cade")
    local depths = {}
    realm.engine.globals.RegisterPlayerEvent(18, function()
        table.insert(depths, realm.engine.depth)
    end)
    for _, kind in ipairs({ "say", "whisper", "party" }) do
        equal(realm:outcome_of(realm:order(kind, { from = bot, to = human, text = "Cade, stay." })),
            "done: said")
    end
    equal(depths, { 2 }, "the hook fires once, inside the timer")
    equal({ recorded(realm), realm.bot_orders }, { {}, {} })
end)

test("bots' own lines and canned refusals give no row, with or without IsBot", function()
    for _, lacks in ipairs({ {}, { IsBot = true } }) do
        local realm, human, bot = party_realm({ lacks = lacks })
        local abroad = realm:add_bot("Cade", { at = atlas.spot("The Cinder Steppe") })
        realm:add_bot("Dirk")
        in_every_channel(realm, bot, abroad, "LFG")
        realm:whisper(bot, bot, "follow")
        realm:whisper(human, abroad, "Hello.")
        realm:whisper(abroad, human, "Not now")
        equal(realm:heard()[3], "Ada whisper Cade: Not now")
        equal(recorded(realm), { "whisper Cade: Hello." })
    end
end)

test("a bot's line costs one engine call and no garbage", function()
    local realm, human, bot = fixture.inhabited_realm()
    equal(realm:cost_of(function()
        realm:say(bot, "LFG")
        realm:whisper(bot, human, "Not now")
    end), { calls = 2, bytes = 0 })
end)

test("say and party lines are shed last, and a whisper never", function()
    local realm, human, bot = party_realm()
    realm:control("script.budget_rows", 11)
    for _ = 1, 6 do
        in_every_channel(realm, human, bot, "Hello.")
    end
    local count = { say = 0, whisper = 0, party = 0 }
    for _, event in ipairs(realm:events("chat")) do
        count[event.channel] = count[event.channel] + 1
    end
    equal(count, { say = 3, whisper = 6, party = 3 })
    equal(realm:heartbeat().counters.shed_rest, 6)
end)

test("an engine that lacks a call loses only what needs it, and says so once", function()
    for call, channels in pairs({ GetPlayersInRange = 2, GetMembers = 2, GetConfigValue = 3 }) do
        local realm, human, bot = party_realm({ lacks = { [call] = true } })
        in_every_channel(realm, human, bot, "Hello.")
        realm:run(61000)
        in_every_channel(realm, human, bot, "Hello.")
        equal({ #recorded(realm), realm:count_in_log("lacks " .. call) }, { 2 * channels, 1 }, call)
    end
end)

test("with two-side chat an enemy hears a say too", function()
    local realm, human = fixture.inhabited_realm()
    realm:add_bot("Grok", { race = ORC, north = 5 })
    realm.config["AllowTwoSide.Interaction.Chat"] = 1
    realm:say(human, "Grok, hello.")
    equal(recorded(realm), { "say Brom,Grok: Grok, hello." })
end)

test("an engine without GetPlayersInRange still records kills and deaths, and says so once", function()
    local realm, human, bot = fixture.inhabited_realm({ lacks = { GetPlayersInRange = true } })
    for _ = 1, 2 do
        realm:slay(human, "Hedge Bandit")
        realm:kill(bot, bot)
        realm:run(61000)
    end
    equal({ realm:victims(), #realm.log }, { { "Hedge Bandit", "Brom", "Hedge Bandit", "Brom" }, 1 })
end)

test("a call whose lack nothing provides for is logged once too", function()
    local realm, human = fixture.inhabited_realm({ lacks = { GetRank = true } })
    realm.expects_errors = true
    for _ = 1, 2 do
        realm:slay(human, "Hedge Bandit")
        realm:run(61000)
    end
    equal({ #realm.log, realm:count_in_log("lacks GetRank, so kill does not work") }, { 1, 1 })
end)

test("faction and distance have fallbacks", function()
    local realm, human = fixture.inhabited_realm({ lacks = { GetTeam = true, GetExactDistance = true } })
    realm:add_bot("Grok", { race = ORC })
    realm:say(human, "Hello.")
    equal(recorded(realm), { "say Brom: Hello." })
end)

test("in mechanics mode neither chat nor presence is written", function()
    local realm, human, bot = party_realm()
    realm:control("script.wants_chat", 0)
    realm:control("script.wants_presence", 0)
    realm:run(1000)
    realm.db:run("DELETE FROM hearsay_presence")
    in_every_channel(realm, human, bot, "hello")
    realm:run(10000)
    equal(recorded(realm), {})
    equal(realm.db:value("SELECT COUNT(*) FROM hearsay_presence"), "0")

    realm:control("script.wants_chat", 1)
    realm:control("script.wants_presence", 1)
    in_every_channel(realm, human, bot, "hello")
    realm:run(10000)
    equal(#recorded(realm), 3)
    equal(realm.db:value("SELECT COUNT(*) FROM hearsay_presence"), "1")
end)

test("an order that is a word of the realm's language may begin talk", function()
    local realm, human, bot = party_realm()
    realm:whisper(human, bot, "de acuerdo")
    realm:control("script.words.also_words", "q de")
    realm:run(15000)
    realm:whisper(human, bot, "de nada")
    realm:whisper(human, bot, "de -stay")
    equal(recorded(realm), { "whisper " .. bot.name .. ": de nada" })
end)
