-- Commands that put a line on a human's screen.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

test("each kind reaches those it is meant for, in order", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:add_human("Cy", { north = 300 })
    realm.world:form_group({ human, bot, realm:add_human("Di", { at = atlas.spot("The Cinder Steppe") }) })
    realm:order("say", { from = bot, text = "One." })
    realm:order("whisper", { from = bot, to = human, text = "Two." })
    realm:order("party", { from = bot, to = human, text = "Three." })
    realm:order("notice", { to = human, text = "Four.\nFive." })
    equal(realm:outcome_of(realm:order("announce", { text = "Six." })), "done: said")
    equal(realm:heard(), { "Ada say Brom: One.", "Ada whisper Brom: Two.", "Ada party Brom: Three.",
        "Di party Brom: Three.", "Ada notice: Four.", "Ada notice: Five.", "Ada announce: Six.",
        "Cy announce: Six.", "Di announce: Six." })
    equal(realm.call_counts.Whisper, nil, "a real whisper, which bots would take as an order")
end)

test("a line that cannot be said is dropped, with the reason on the row", function()
    local realm, human, bot = fixture.inhabited_realm()
    local gone, far = realm:add_human("Cy"), realm:add_human("Di", { north = 41 })
    local sleeper, corpse = realm:add_bot("Edda"), realm:add_bot("Finn", { life = "dead" })
    realm.world:form_group({ corpse, sleeper })
    realm:logout(gone)
    realm:logout(sleeper)
    for _, case in ipairs({
        { "whisper", { from = bot, to = gone }, "the listener is offline" },
        { "notice", { to = gone }, "the listener is offline" },
        { "say", { from = bot, to = gone }, "the listener is offline" },
        { "whisper", { from = sleeper, to = human }, "the speaker is offline" },
        { "say", { from = human }, "the speaker is not a bot" },
        { "whisper", { from = far, to = human }, "the speaker is not a bot" },
        { "whisper", { from = bot, to = corpse }, "the listener is a bot" },
        { "say", {}, "no speaker given" },
        { "notice", {}, "no listener given" },
        { "say", { from = bot, to = far }, "the listener is out of earshot" },
        { "say", { from = corpse }, "the speaker is dead" },
        { "party", { from = bot }, "the speaker is in no party" },
        { "party", { from = corpse, to = human }, "the listener is not in the party" },
        { "party", { from = corpse }, "no human is in the party" },
        { "announce", { text = " | \n" }, "nothing to say" },
        { "announce", { expires_in = 0 }, "expired" },
        { "dance", { from = bot }, "this version of the script does not know the kind" },
    }) do
        equal(realm:outcome_of(realm:order(case[1], case[2])), "dropped: " .. case[3])
    end
    equal(realm:heard(), {})
end)

test("text loses its pipes and line breaks, and is cut between characters", function()
    local realm = fixture.inhabited_realm()
    realm:order("announce", { text = "|cffff0000Red|r ||0 100% Gor'mak \\" })
    realm:order("announce", { text = "Aye.\r\n\nThis\tway." })
    realm:order("announce", { text = ("ж"):rep(200) })
    realm:finish_commands()
    equal(realm:heard(), { "Ada announce: cffff0000Redr 0 100% Gor'mak \\", "Ada announce: Aye. This way.",
        "Ada announce: " .. ("ж"):rep(127) })
end)

test("a line waits for a listener who is between maps, and holds up no other", function()
    local realm, human = fixture.inhabited_realm()
    realm:leave_map(human)
    realm:order_many(12, "notice", { to = human })
    realm:order("notice", { to = realm:add_human("Cy") })
    realm:run(1000)
    equal(realm:heard(), { "Cy notice: Hail." })
    realm:move(human, atlas.spot("The Cinder Steppe"))
    realm:finish_commands()
    equal(#realm:heard(), 13)
end)

test("it polls 4 times a second with a human online and once in 5 s without, with one read", function()
    local realm, human = fixture.inhabited_realm()
    local function polls_in_20_seconds()
        return realm:count_statements("FROM hearsay_commands", function()
            realm:run(20000)
        end)
    end
    equal(polls_in_20_seconds(), 80)
    realm:logout(human)
    equal(polls_in_20_seconds(), 4)
end)

test("a poll carries out at most 10 commands", function()
    local realm, human = fixture.inhabited_realm()
    realm:order_many(15, "mail", { to = human })
    realm:order_many(25, "announce", {})
    local counts = {}
    for poll = 1, 4 do
        realm:run(250)
        counts[poll] = #realm.clients.lines + #realm.clients.letters
    end
    equal(counts, { 10, 20, 30, 40 })
end)

test("polls that overtake the mark say the line once", function()
    local realm = fixture.inhabited_realm()
    realm.game_database.stalled = true
    realm:order_many(15, "announce", {})
    realm:run(20000)
    equal(#realm:heard(), 15)
    realm.game_database.stalled = false
    realm:finish_commands()
    equal(#realm:heard(), 15)
end)

test("a lost mark is sent again, at the latest when the script closes", function()
    for _, then_reload in ipairs({ false, true }) do
        local realm = fixture.inhabited_realm()
        realm.game_database.lose = "^UPDATE"
        local id = realm:order("announce", {})
        realm:run(1000)
        realm.game_database.lose = nil
        equal(realm:state_of(id), "pending")
        if then_reload then
            realm:reload()
        end
        equal(realm:outcome_of(id), "done: said")
        equal(#realm:heard(), 1)
    end
end)

test("after a reload nothing is said until the barrier is read back", function()
    local realm = fixture.inhabited_realm()
    realm.game_database.stalled = true
    realm:order("announce", { text = "Before." })
    realm:run(300)
    realm:reload()
    realm:order("announce", { text = "After." })
    realm:run(15000)
    equal(realm:heard(), { "Ada announce: Before." })
    realm.game_database.stalled = false
    realm:finish_commands()
    equal(realm:heard(), { "Ada announce: Before.", "Ada announce: After." })
end)

test("where the barrier proves nothing, lines from before the load are dropped", function()
    local doubted = "dropped: an earlier load of the script may have said it"
    for _, case in ipairs({
        { threads = 4, ending = "reload", outcome = doubted },
        { threads = 1, ending = "crash", outcome = doubted },
        { threads = 4, ending = "stop", outcome = "done: said" },
    }) do
        local realm, human = fixture.inhabited_realm({ worker_threads = case.threads })
        local old = realm:order("announce", {})
        realm[case.ending](realm)
        if case.ending ~= "reload" then
            realm:start()
            realm:login(human)
        end
        equal(realm:outcome_of(old), case.outcome, case.ending)
        equal(realm:outcome_of(realm:order("announce", {})), "done: said")
    end
end)

suite.test_once("a heap of expired speech does not delay a fresh line, and is dropped unsaid", function()
    local realm, human = fixture.inhabited_realm()
    realm:order_many(3000, "notice", { to = human, expires_in = -5 })
    realm:order("notice", { to = human, text = "Fresh." })
    realm:run(250)
    equal(realm:heard(), { "Ada notice: Fresh." })
    realm:finish_commands()
    equal(realm.db:number("SELECT COUNT(*) FROM hearsay_commands WHERE outcome = 'expired'"), 3000)
    equal(#realm:heard(), 1)
end)

test("a heap too large to read through in time holds up neither a new line nor new mail", function()
    local realm, human = fixture.inhabited_realm()
    realm.game_database.time_out = "%(by_state%) WHERE state = 'pending' AND"
    realm:order("notice", { to = human })
    realm:order("mail", { to = human })
    realm:run(1500)
    equal({ #realm:heard(), #realm.clients.letters }, { 1, 1 })
end)
