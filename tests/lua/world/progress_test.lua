-- The live quest log and bags that go with a question.
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, test_once, equal = suite.test, suite.test_once, suite.equal

local function fill(human)
    human.quests, human.items = {}, {}
    for slot = 0, 24 do
        human.quests[slot] = { id = 13000 + slot, kills = { 10, 10, 10, 10 } }
    end
    for slot = 0, 149 do
        human.items[slot] = { entry = 40000 + slot, count = 200 }
    end
    for bag = 19, 22 do
        human.items[bag].size = 36
        for slot = 0, 35 do
            human.items[bag][slot] = { entry = 50000 + bag * 100 + slot, count = 200 }
        end
    end
end

test("talk and .hs ask carry the log and the bags, and other verbs do not", function()
    local realm, human, bot = fixture.inhabited_realm()
    human.quests = { [0] = { id = 47 }, [3] = { id = 9, has_failed = true },
        [24] = { id = 52, is_complete = true, kills = { 8, 65535, 0, 40000 } } }
    human.items = { [15] = { entry = 25 }, [39] = { entry = 773, count = 20 }, [74] = { entry = 26 },
        [22] = { entry = 4496, size = 6, [0] = { entry = 773, count = 4 }, [5] = { entry = 117 } },
        [23] = { entry = 773, count = 3 }, [38] = { entry = 6948 }, [86] = { entry = 5396 },
        [149] = { entry = 20558, count = 2 } }
    realm:whisper(human, bot, "what is left to do?")
    realm:say(human, ".hs ASK what is left to do?")
    realm:say(human, ".hs news")
    local events = realm:events("chat", "command")
    for index = 1, 2 do
        equal(events[index].log, { { quest = 47, complete = false, kills = { 0, 0, 0, 0 } },
            { quest = 52, complete = true, kills = { 8, 65535, 0, 40000 } } })
        equal(events[index].bags, { { 773, 7 }, { 6948, 1 }, { 117, 1 }, { 5396, 1 }, { 20558, 2 } })
    end
    equal({ events[3].text, events[3].log, events[3].bags }, { ".hs news" })
end)

test("an empty log is [] and has no bags; empty bags are []", function()
    local realm, human = fixture.inhabited_realm()
    realm:say(human, "hello")
    equal(realm.call_counts.GetItemByPos, nil)
    human.quests = { [0] = { id = 47 } }
    realm:say(human, "hello")
    equal(realm:events("chat")[1].bags, nil)
    local rows = realm.db:run("SELECT payload FROM hearsay_events WHERE kind = 'chat' ORDER BY id")
    suite.contains(rows[1][1], '"log":[]')
    suite.contains(rows[2][1], '"bags":[]')
end)

test("an engine that cannot tell leaves the key out, and says so once", function()
    for call, has_log in pairs({ GetUInt32Value = false, GetItemByPos = true, GetBagSize = true }) do
        local realm, human = fixture.inhabited_realm({ lacks = { [call] = true } })
        realm.expects_errors = call == "GetBagSize"
        fill(human)
        realm:say(human, "hello")
        realm:say(human, "hello")
        local event = realm:events("chat")[2]
        equal({ event.log ~= nil, #realm.log, realm:count_in_log("lacks " .. call), event.bags },
            { has_log, 1, 1 }, call)
    end
end)

test("an order reads neither", function()
    local realm, human, bot = fixture.inhabited_realm()
    fill(human)
    realm:whisper(human, bot, "follow")
    equal({ realm.call_counts.GetUInt32Value, realm.call_counts.GetItemByPos }, {})
end)

test(".hs ask keeps a link and all of its 255 bytes, and has the place", function()
    local realm, human = fixture.inhabited_realm()
    local line = ".hs ask where is |cffffffff|Hitem:2589:0:0:0:0:0:0:0:12|h[Linen Cloth]|h|r "
    line = line .. ("?"):rep(255 - #line)
    realm:say(human, line)
    local event = realm:events("command")[1]
    equal({ event.text, event.place.map, event.place.x }, { line, human.map.id, human.x })
end)

test_once("the fullest log and bags stay under 5 KB, and the sidecar takes them", function()
    local realm, human, bot = fixture.inhabited_realm({ name = "progress" })
    fill(human)
    realm.sidecar:start(realm)
    realm:whisper(human, bot, "hello there")
    realm:say(human, ".hs ask where is the inn")
    equal(#realm:events("chat")[1].bags, 224)
    local asked = "FROM hearsay_events WHERE kind IN ('chat', 'command')"
    realm:run_until("both to be handled", function()
        return realm.db:number("SELECT COUNT(*) " .. asked .. " AND state = 'done'") == 2
    end)
    suite.within(realm.db:number("SELECT MAX(LENGTH(payload)) " .. asked), 4000, 5000)
end)
