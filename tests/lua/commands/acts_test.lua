-- Emotes, gestures, orders and townsfolk, and the directions that any command may carry.
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local PRIEST, ROGUE = 5, 4

local function outcome(realm, kind, fields)
    local result = realm:outcome_of(realm:order(kind, fields))
    realm:run(300)
    return result
end

local function animations(realm)
    local made = {}
    for index, gesture in ipairs(realm.gestures) do
        made[index] = gesture.animation
    end
    return made
end

test("a bot turns and emotes, and the humans in range read it", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm:add_human("Cy", { north = 30 })
    local far = realm:add_human("Di", { north = 50 })
    equal(outcome(realm, "emote", { from = bot, to = human, text = "wave" }), "done: said")
    equal(outcome(realm, "emote", { from = bot, to = human, text = "moon" }),
        "dropped: this version of the script does not know the emote")
    equal(outcome(realm, "emote", { from = bot, to = far, text = "wave" }),
        "dropped: the listener is out of sight")
    equal({ realm:heard(), animations(realm), bot.faces.name },
        { { "Ada emote Brom: Brom waves at you.", "Cy emote Brom: Brom waves at Ada." }, { 3 }, "Ada" })
    local others = "hello bye bow salute cheer applaud laugh hug thank nod shrug rude dance cry"
    for word in others:gmatch("%a+") do
        realm:order("emote", { from = bot, text = word })
    end
    realm:finish_commands()
    equal(#realm.clients.lines, 30)
end)

test("a speaker gestures by the line's last mark, unless it is busy or far away", function()
    local realm, human, bot = fixture.party_realm()
    for _, line in ipairs({ { "say", "Hail." }, { "yell", "Run!" }, { "party", 'Is that "him?"' } }) do
        outcome(realm, line[1], { from = bot, to = human, text = line[2] })
    end
    for _, field in ipairs({ "is_in_combat", "is_in_flight" }) do
        bot[field] = true
        outcome(realm, "party", { from = bot })
        bot[field] = false
    end
    realm:move(bot, human, 100)
    outcome(realm, "party", { from = bot, to = human })
    equal(animations(realm), { 1, 5, 6 })
end)

test("an order is the human's own, from a fixed list, and gives no row", function()
    for _, options in ipairs({ {}, { command_prefix = "#", bot_ai = true } }) do
        local realm, human = fixture.inhabited_realm(options)
        local bot = realm:add_playerbot("Cade", { x = human.x, y = human.y, class = PRIEST })
        local function order(word)
            return outcome(realm, "order", { from = bot, to = human, text = word })
        end
        equal(order("wait"), "dropped: the listener is not in the party")
        realm:join_party(bot, human)
        equal(order("leave"), "dropped: this version of the script does not know the order")
        for index, case in ipairs({ { "wait", "stay" }, { "follow", "follow" }, { "attack", "attack" },
            { "retreat", "flee" }, { "buff", "cast power word: fortitude on Ada" } }) do
            equal({ order(case[1]), realm.bot_orders[index].text },
                { "done: said", (options.command_prefix or "") .. case[2] })
        end
        bot.class = ROGUE
        equal({ order("buff"), realm:events("chat") }, { "dropped: the speaker has no buff", {} })
    end
end)

test("a creature that is near speaks to one human", function()
    local realm, human = fixture.inhabited_realm()
    local friend = realm:add_human("Cy", { north = 40 })
    local innkeeper = realm:add_townsfolk("Odile Wickmaker", human)
    realm:add_human("Di")
    equal(outcome(realm, "townsfolk", { to = human, subject = tostring(innkeeper.entry) }), "done: said")
    equal(outcome(realm, "townsfolk", { to = friend, subject = tostring(innkeeper.entry) }),
        "dropped: the creature is out of earshot")
    for _, subject in ipairs({ "0", "x", ("9"):rep(30), false }) do
        equal(outcome(realm, "townsfolk", { to = human, subject = subject }), "dropped: no creature given")
    end
    equal(realm:heard(), { "Ada townsfolk Odile Wickmaker: Hail." })
end)

test("a command waits as long as it says, up to 10 s, and holds back no other", function()
    local realm, human, bot = fixture.party_realm()
    local started = realm.clock.now
    for _, links in ipairs({ "after 99999999999999999999", "except 9\nafter 3000", "after soon" }) do
        realm:order("party", { from = bot, to = human, links = links })
    end
    realm:finish_commands()
    for index, least in ipairs({ 0, 3000, 10000 }) do
        suite.within(realm.clients.lines[index].at - started, least, least + 600)
    end
end)

test("no kind of line reaches a human who is excepted", function()
    local realm, human, bot = fixture.party_realm()
    local others = { realm:add_human("Cy"), (realm:add_human("Di")) }
    realm:join_party(others[1], human)
    realm:found_guild("The Wicks", { human, bot, others[1] })
    realm:control("script.withholds", 0)
    local links = ("except %d\nexcept %d"):format(others[1].guid, others[2].guid)
    for _, kind in ipairs({ "say", "yell", "party", "guild", "channel", "emote", "announce", "whisper" }) do
        realm:order(kind, { from = bot, to = kind == "whisper" and others[1] or human, subject = "general",
            text = "wave", links = links })
    end
    realm:finish_commands()
    equal(#realm.clients.lines, 7)
    for _, line in ipairs(realm.clients.lines) do
        equal(line.to.name, "Ada")
    end
end)
