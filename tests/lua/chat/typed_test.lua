-- Typed `.hs` lines, and the login greeting.
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, test_once, equal, contains = suite.test, suite.test_once, suite.equal, suite.contains

local function recorded(realm, key)
    local values = {}
    for index, payload in ipairs(realm:events("command")) do
        values[index] = payload[key]
    end
    return values
end

test("a human's .hs line is recorded and swallowed, and no other is", function()
    local realm, human, bot = fixture.inhabited_realm()
    for _, line in ipairs({ ".hs", ".HS who O'Gor\\", "!hs wipe", ".hsfoo", ".gps", ".h", ".go hs" }) do
        realm:say(human, line)
    end
    realm:whisper(human, bot, ".Hs \255")
    realm:run_command(nil, "hs status")
    realm:run_command(bot, "hs wipe")
    equal(recorded(realm, "text"), { ".hs", ".HS who O'Gor\\", ".hs wipe", ".Hs \239\191\189" })
    equal(realm.game_commands, { ".hsfoo", ".gps", ".h", ".go hs", ".hs status", ".hs wipe" })
    equal({ realm:events("chat"), realm:heard() }, { {}, {} })
end)

test("gm is the account's rank, and a GM's test lists the bots near", function()
    local realm, human = fixture.inhabited_realm()
    realm:say(human, ".hs test")
    human.gm_rank = 1
    realm:say(human, ".hs TEST")
    local events = realm:events("command")
    equal({ events[1].gm, events[1].near }, { false })
    equal({ events[2].gm, fixture.names(events[2].near) }, { true, { "Brom" } })
end)

test_once("on an engine without ranks nobody is a GM", function()
    local realm, human = fixture.inhabited_realm({ lacks = { GetGMRank = true } })
    human.gm_rank = 3
    realm:say(human, ".hs status")
    equal(recorded(realm, "gm"), { false })
end)

test("an error of ours swallows no other command, and does not let ours be said aloud", function()
    local realm, human = fixture.inhabited_realm()
    realm.expects_errors = true
    realm:module("hearsay_describe").character = error
    realm:say(human, ".hs wipe")
    realm:module("hearsay_humans").is_human = error
    realm:say(human, ".hs news")
    realm:say(human, ".gps")
    equal(realm.game_commands, { ".hs news", ".gps" })
    equal({ realm.traps.sprung, realm:module("hearsay_counters").errors }, { nil, 2 })
end)

test("a held key writes 15 rows, is told once, and crowds out nobody and nothing that matters", function()
    local realm, human = fixture.inhabited_realm()
    for _ = 1, 100 do
        realm:say(human, ".hs wipe")
    end
    equal({ #recorded(realm, "text"), #realm:heard() }, { 15, 1 })
    contains(realm:heard()[1], "too many")
    realm:say(human, ".hs Forget")
    realm:say(human, ".hs quiet on")
    realm:say(realm:add_human("Bea"), ".hs wipe")
    equal(#recorded(realm, "text"), 18)
    realm:run(30000)
    realm:say(human, ".hs wipe")
    equal(#recorded(realm, "text"), 19)
end)

test_once("without tables the player is told at once", function()
    local realm, human = fixture.inhabited_realm({ name = "bare", unmigrated = true })
    realm:say(human, ".hs")
    contains(realm:heard()[1], "not set up")
    equal(realm.game_commands, {})
end)

test("with the sidecar silent the player is told, and the line is kept while the script writes", function()
    local realm, human = fixture.inhabited_realm()
    for _, case in ipairs({ { 0, 0 }, { 60, 1, "takes effect when" }, { 2 * 86400, 2, "did nothing" } }) do
        realm:control("sidecar", "0.1.0", case[1])
        realm:say(human, ".hs forget")
        realm:run(100)
        equal(#realm:heard(), case[2])
        contains(realm:heard()[case[2]] or "", case[3] or "")
    end
    equal(#recorded(realm, "text"), 2)
end)

test("greetings wait for the loading screen, and hold nothing else up", function()
    local realm, human = fixture.inhabited_realm()
    realm:order_many(12, "notice", { to = human, subject = "greeting", text = "Welcome." })
    realm:order("notice", { to = human, text = "Urgent." })
    realm:run(7500)
    equal(realm:heard(), { "Ada notice: Urgent." })
    realm:finish_commands()
    equal(#realm:heard(), 13)
end)

test_once("from typing to the screen, through the sidecar", function()
    suite.needs_handler("bounty")
    local realm, human, bot = fixture.inhabited_realm({ name = "typed", greets = true })
    realm.sidecar:start(realm)
    local function expect(words)
        local first = #realm:heard() + 1
        realm:run_until(words, function()
            return table.concat(realm:heard(), "\n", first):find(words, 1, true)
        end)
    end
    expect("Ada notice: Welcome, Ada.")

    realm:slay(bot, "Gor'mak the Unwashed")
    realm:say(human, ".hs bounties")
    expect("Ada notice: - Gor'mak the Unwashed (level")

    human.gm_rank = 2
    realm:say(human, "!HS test")
    expect("Ada say Brom: ")

    local traces = "SELECT (SELECT COUNT(*) FROM hearsay_feed WHERE what LIKE '%geese%')"
        .. " + (SELECT COUNT(*) FROM hearsay_memories WHERE text LIKE '%geese%')"
    realm:whisper(human, bot, "my cat is afraid of geese")
    expect("Ada whisper Brom: ")
    equal(realm.db:number(traces), 2)
    realm:say(human, ".hs forget")
    expect("Forgotten")
    realm:run_until("the words to go", function()
        return realm.db:number(traces) == 0
    end)
    equal(realm.game_commands, {})
end)

test("what the script says by itself is in the words that the sidecar has published", function()
    local realm, human = fixture.inhabited_realm()
    realm:control("script.words.too_fast", "Не так |быстро.")
    realm:run(15000)
    for _ = 1, 16 do
        realm:say(human, ".hs wipe")
    end
    contains(realm:heard()[1], "быстро.")
    equal(realm:heard()[1]:find("|быстро", 1, true), nil)
end)
