-- hearsay_event, as an admin's own game script calls it.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local sandbox = require("realm.sandbox")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local function with_script(source, options, is_last)
    options = options or {}
    options.scripts = sandbox.read_folder("lua")
    table.insert(options.scripts, is_last and #options.scripts + 1 or 1, { name = "own", source = source })
    return fixture.inhabited_realm(options)
end

-- A script that runs `body` at each kill, and keeps the killer of the one before.
local function at_a_kill(body)
    return "RegisterPlayerEvent(7, function(_, killer, victim) " .. body .. "\nkept = killer end)"
end

local FEAT = at_a_kill([[result = hearsay_event("feat", { who = killer })]])

test("players and creatures are described, and the place is that of `who`", function()
    local realm, human = with_script(at_a_kill([[
        result = hearsay_event("feat", { who = killer, foe = victim, near = true, team = { killer },
            score = 2.5, flags = { true, false }, more = { is_first = false } })]]))
    realm:slay(human, "Sootmane")
    local kill = realm:events("kill")[1]
    equal(realm:events("feat"), { { who = kill.killer, foe = kill.victim, near = kill.near,
        place = kill.place, team = { kill.killer }, score = 2.5, flags = { true, false },
        more = { is_first = false } } })
    equal({ realm.engine.globals.result, fixture.names(kill.near) }, { true, { "Brom" } })
end)

test("`place` may be another's, an empty `near` is a list, and the payload may be left out", function()
    local realm, human = with_script(at_a_kill([[
        hearsay_event("feat", { place = victim, near = {} })
        hearsay_event("2nd_Dawn")]]))
    realm:slay(human, "Sootmane")
    equal(realm:events("feat")[1].place, realm:events("kill")[1].place)
    suite.contains(realm.db:value("SELECT payload FROM hearsay_events WHERE kind = 'feat'"), '"near":[]')
    equal(realm.db:value("SELECT payload FROM hearsay_events WHERE kind = '2nd_Dawn'"), "{}")
end)

test("a script may load before or after hearsay, and call while it loads", function()
    for _, is_last in ipairs({ false, true }) do
        local realm, human = with_script(FEAT .. [[ hearsay_event("loaded")]], nil, is_last)
        realm:slay(human, "Sootmane")
        equal({ #realm:events("loaded"), #realm:events("feat") }, { 1, 1 })
    end
end)

test("text stays text", function()
    local realm, human = with_script(at_a_kill([[
        hearsay_event("feat", { text = "'); -- \\ \" ? %s\n\0\255" })]]))
    realm:slay(human, "Sootmane")
    equal(realm:events("feat"), { { text = "'); -- \\ \" ? %s\n" .. ("\239\191\189"):rep(2) } })
end)

test("a mistake gives false and a log line, and neither raises, writes nor spends the budget", function()
    local mistakes = {
        ["nil"] = "the kind must be a word",
        ["42"] = "the kind must be a word",
        ["''"] = "the kind must be a word",
        ["\"it's\""] = "the kind must be a word",
        ["'a.b'"] = "the kind must be a word",
        ["'fact:wipe'"] = "the kind must be a word",
        ["('k'):rep(65)"] = "the kind must be a word",
        ["killer, {}"] = "the kind must be a word",
        ["'kill', {}"] = "kill is a kind of hearsay's own",
        ["'Chat', {}"] = "Chat is a kind of hearsay's own",
        ["'outcome', {}"] = "outcome is a kind of hearsay's own",
        ["'feat', 'text'"] = "feat: payload must be a table",
        ["'feat', false"] = "feat: payload must be a table",
        ["'feat', killer"] = "feat: payload must be a table",
        ["'feat', { 1, 2 }"] = "feat: payload needs plain words as keys",
        ["'feat', { ['a\"b'] = 1 }"] = "feat: payload needs plain words as keys",
        ["'feat', { [{}] = 1 }"] = "feat: payload needs plain words as keys",
        ["'feat', { list = { 1, nil, 3 } }"] = "payload.list needs plain words as keys",
        ["'feat', { list = { 1, name = 2 } }"] = "payload.list needs plain words as keys",
        ["'feat', { n = 0 / 0 }"] = "payload.n is not text, a number within",
        ["'feat', { n = { -1 / 0 } }"] = "payload.n.1 is not text, a number within",
        ["'feat', { n = 1e19 }"] = "payload.n is not text, a number within",
        ["'feat', { file = io.stdout }"] = "payload.file is not a Player or a Creature",
        ["'feat', { f = print }"] = "payload.f is not text",
        ["'feat', { guid = killer:GetGUID() }"] = "payload.guid is not a Player or a Creature",
        ["'feat', { map = killer:GetMap() }"] = "payload.map is not a Player or a Creature",
        ["'feat', { who = kept }"] = "kept from an earlier hook",
        ["'feat', { who = victim }"] = "payload.who must be a Player",
        ["'feat', { who = 'Ada' }"] = "payload.who must be a Player",
        ["'feat', { near = true }"] = "needs a Player as `who`",
        ["'feat', loop"] = "holds itself",
        ["'feat', { text = ('x'):rep(1e6) }"] = "larger than 8192 bytes",
        ["'feat', { text = ('\\1'):rep(2000) }"] = "larger than 8192 bytes",
        ["'feat', { list = long }"] = "larger than 8192 bytes",
    }
    local source = "local loop, long = {}, {} loop.me = loop for n = 1, 1e5 do long[n] = n end calls = {}\n"
    local in_order = {}
    for arguments in pairs(mistakes) do
        in_order[#in_order + 1] = arguments
        source = source .. ("calls[%q] = function(killer, victim) return { hearsay_event(%s) } end\n"):format(
            arguments, arguments)
    end
    local realm, _, bot = with_script(source
        .. at_a_kill("results = chosen and calls[chosen](killer, victim)"))
    local globals = realm.engine.globals
    realm:move(bot, atlas.spot("The Cinder Steppe"))
    realm:slay(bot, "Burdock Boar")
    realm.expects_errors = true
    for index, arguments in ipairs(in_order) do
        globals.chosen = arguments
        realm:slay(bot, "Burdock Boar")
        realm:slay(bot, "Burdock Boar") -- the log takes one line a minute from each call
        equal({ globals.results, #realm.log }, { { false }, index }, arguments)
        suite.contains(realm.log[index], "own:" .. index + 1 .. ": hearsay_event: ")
        suite.contains(realm.log[index], mistakes[arguments])
    end
    equal({ realm.traps.sprung, realm.game_database.errors }, { nil, {} })
    equal({ realm:heartbeat().counters.errors, realm:module("hearsay_budget").used() },
        { 2 * #in_order, 1 }) -- the login
    equal(realm.db:number("SELECT COUNT(*) FROM hearsay_events WHERE kind <> 'login'"), 0)
end)

test("a strange bot's events stop at 70% of the budget, and a human's at 100%", function()
    local realm, human, bot = with_script([[RegisterPlayerEvent(33, function(_, player)
        for _ = 1, 1000 do hearsay_event("feat", { who = player }) end end)]])
    realm:enter_combat(bot)
    equal(#realm:events("login", "feat"), 315)
    realm:enter_combat(human)
    equal(#realm:events("login", "feat"), 450)
end)

test("an invisible GM's events are left out", function()
    local realm, human = with_script(FEAT)
    human.is_visible = false
    realm:slay(human, "Sootmane")
    equal({ realm:events("feat"), realm.engine.globals.result }, { {} })
end)

test("a player between maps has no place", function()
    local realm, human = with_script([[RegisterPlayerEvent(4, function(_, player)
        hearsay_event("feat", { who = player, near = true }) end)]])
    realm:module("hearsay_event_kinds").logout.tier = nil
    realm:leave_map(human)
    realm:logout(human)
    local feat = realm:events("feat")[1]
    equal({ feat.who.name, feat.place, feat.near }, { "Ada", false, {} })
end)

suite.test_once("without the tables it touches none", function()
    local realm, human = with_script(FEAT, { name = "r2", unmigrated = true })
    equal(realm:count_statements("[^']hearsay_", function()
        realm:slay(human, "Sootmane")
        realm:settle()
    end), 0)
    equal(realm.engine.globals.result, nil)
end)
