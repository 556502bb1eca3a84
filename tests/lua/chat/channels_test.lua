-- Yells, the guild, the game's channels and a battleground's chat, in both directions; and plain requests.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local sandbox = require("realm.sandbox")
local suite = require("lua.suite")
local test, equal, names = suite.test, suite.equal, fixture.names

local ORC = 2
local CAPITAL, FENS = atlas.spot("Kingsmoot"), atlas.spot("The Sallow Fens")

local function recorded(realm)
    local lines = {}
    for index, event in ipairs(realm:events("chat")) do
        lines[index] = event.channel .. " " .. table.concat(names(event.to), ",")
    end
    return lines
end

test("each line lists the bots who could answer it, and still reaches the game", function()
    local realm, human, bot = fixture.inhabited_realm()
    local far = realm:add_bot("Far", { at = FENS })
    realm:add_bot("Near", { north = 400 })
    realm:add_bot("Grok", { race = ORC })
    realm:add_bot("Urban", { at = CAPITAL })
    realm:logout(realm:add_bot("Gone"))
    realm:found_guild("The Wicks", { human, far })
    realm:control("sidecar", "up")
    realm:yell(human, "Hello there")
    realm:tell_guild(human, "Hello there")
    realm:tell_guild(human, "Hello there", true)
    realm:tell_guild(human, "co +aoe")
    realm:tell_channel(bot, "general", "Hello there")
    for _, channel in ipairs({ "general", "lfg", "defence", "custom" }) do
        realm:tell_channel(human, channel, "Hello there")
    end
    realm:move(human, CAPITAL)
    realm:tell_channel(human, "trade", "Hello there")
    realm:tell_channel(human, "trade", "<DBM> Pull in 5 sec")
    realm:move(human, atlas.spot("Two Banners Field"))
    realm:tell_channel(human, "general", "Hello there")
    realm.world:form_group({ human, realm:add_bot("Blue", { at = human }) })
    realm:tell_battleground(human, "Hello there")
    equal(recorded(realm), { "yell Brom", "guild Far", "general Brom,Near", "lfg Brom,Near,Far,Urban",
        "trade Urban", "battleground Blue" })
    equal(#realm.clients.lines, 13)
end)

suite.test_once("a line looks at a few of 1,000 bots, after a reload too, and finds one by name", function()
    local realm, human = fixture.inhabited_realm()
    realm.db:run("START TRANSACTION")
    for index = 1, 1000 do
        realm:add_bot(index == 900 and "Zed" or "Bot" .. index, { north = index / 2 })
    end
    realm.db:run("COMMIT")
    realm:reload()
    realm:settle()
    realm.call_counts = {}
    realm:tell_channel(human, "general", "where is the inn, zed?")
    suite.within(realm.call_counts.GetPlayerByGUID, 12, 60)
    local to = realm:events("chat")[1].to
    equal({ #to, to[12].name }, { 12, "Zed" })
end)

local function carried_out(realm, kind, fields)
    realm.clients.lines = {}
    return { realm:outcome_of(realm:order(kind, fields)), realm:heard() }
end

test("a guild's line, a yell and a battleground's reach their humans, and no bot", function()
    local realm, human, bot = fixture.inhabited_realm()
    local friend, stranger = realm:add_human("Cy", { at = FENS }), realm:add_human("Di", { north = 200 })
    realm:found_guild("The Wicks", { human, bot, friend })
    equal(carried_out(realm, "guild", { from = bot, to = human }),
        { "done: said", { "Ada guild Brom: Hail.", "Cy guild Brom: Hail." } })
    equal(carried_out(realm, "guild", { from = bot, to = stranger }),
        { "dropped: the listener is not in the guild", {} })
    equal(carried_out(realm, "yell", { from = bot, to = human }),
        { "done: said", { "Ada yell Brom: Hail.", "Di yell Brom: Hail." } })
    equal(carried_out(realm, "yell", { from = bot, to = friend })[1],
        "dropped: the listener is out of earshot")
    local line = { from = bot, to = human, subject = "battleground" }
    equal(carried_out(realm, "channel", line)[1], "dropped: the speaker is in no battleground")
    realm:move(human, atlas.spot("Two Banners Field"))
    realm.world:form_group({ human, bot })
    equal(carried_out(realm, "channel", line), { "done: said", { "Ada battleground Brom: Hail." } })
    equal({ realm.bot_orders, recorded(realm) }, { {}, {} })
end)

test("a channel's line goes to those in it, under the name that each client knows", function()
    local realm, human, bot = fixture.inhabited_realm()
    local german = realm:add_human("Cy", { at = FENS })
    realm:add_human("Grok", { race = ORC })
    realm:join_channel(german, "general", "Allgemein - %s")
    realm:join_channel(german, "lfg", "SucheNachGruppe")
    local function told(channel, to)
        return carried_out(realm, "channel", { from = bot, to = to or human, subject = channel })
    end
    equal(told("general"), { "done: said", { "Ada general Brom: Hail." } })
    equal(told("general", german), { "dropped: the listener is not in the speaker's channel", {} })
    equal(told("lfg")[2], { "Ada lfg Brom: Hail.", "Cy lfg Brom: Hail." })
    equal({ told("trade")[2], told("defence")[2] }, { {}, {} })
    realm:move(german, human)
    realm:leave_channel(human, "general")
    equal(told("general")[2], { "Cy general Brom: Hail." })
    realm:join_channel(human, "general")
    equal(#told("general")[2], 2)
    realm:move(human, CAPITAL)
    realm:move(bot, CAPITAL)
    equal(told("trade")[2], { "Ada trade Brom: Hail." })
end)

test("a client's broken request to join or leave is passed over", function()
    local realm, human, bot = fixture.inhabited_realm()
    for _, values in ipairs({ {}, { 1 }, { 1, { 0, 0, 65 } }, { 1, { 0, 0 }, ("x"):rep(300) },
        { 26, { 0, 0 }, "a|b" }, { 26, { 0, 0 }, "\255" } }) do
        realm:receive_packet(human, 0x097, values)
        realm:receive_packet(human, 0x098, values)
        realm:receive_packet(nil, 0x097, values)
    end
    equal(carried_out(realm, "channel", { from = bot, subject = "lfg" })[2], { "Ada lfg Brom: Hail." })
end)

test("another script reads a request to join whole", function()
    local scripts = sandbox.read_folder("lua")
    table.insert(scripts, { name = "other", source = "RegisterPacketEvent(0x97, 5, function(_, packet)"
        .. " id = packet:ReadULong() for _ = 1, 19 do packet:ReadUByte() end end)" })
    local realm, human, bot = fixture.inhabited_realm({ scripts = scripts })
    realm:join_channel(human, "lfg", "SucheNachGruppe")
    equal({ realm.engine.globals.id, carried_out(realm, "channel", { from = bot, subject = "lfg" })[2] },
        { 26, { "Ada lfg Brom: Hail." } })
end)

test("a plain request works as an order or is recorded, never neither", function()
    local function fate(realm, human, verb, line)
        realm.db:run("DELETE FROM hearsay_events")
        realm[verb](realm, human, line)
        local event = realm:events("chat")[1]
        return event and (event.request and "request" or "talk") or "order"
    end
    local realm, human = fixture.party_realm()
    for line, expected in pairs({ ["wait here"] = "talk", ["buff me"] = "talk", ["run away"] = "talk",
        ["please follow me"] = "talk", ["follow me"] = "order", ["attack my target!"] = "order",
        ["stay"] = "order", ["Follow me"] = "request", ["flee!"] = "request", ["Co +aoe"] = "order" }) do
        equal(fate(realm, human, "tell_party", line), expected, line)
    end
    equal(fate(realm, human, "say", "follow me"), "request")
    realm, human = fixture.party_realm({ command_prefix = "#" })
    equal({ fate(realm, human, "tell_party", "follow me"), fate(realm, human, "tell_party", "#follow me"),
        fate(realm, human, "tell_party", "follow") }, { "request", "order", "order" })
end)
