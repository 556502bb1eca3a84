-- hearsay_presence: what it holds, and how seldom it is written.
local atlas = require("realm.atlas")
local fixture = require("lua.fixture")
local json = require("lua.json")
local suite = require("lua.suite")
local test, test_once, equal, names = suite.test, suite.test_once, suite.equal, fixture.names

local ORC = 2
local WRITE = "^INSERT INTO hearsay_presence"
local HOME, ABROAD = "Thistledown Vale", "The Cinder Steppe"
local WEATHER_PACKET = 0x2F4

local function milliseconds(column)
    return "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', " .. column .. ") DIV 1000"
end

-- The human's row after the next look. Times are in milliseconds, like the realm's clock.
local function row_of(realm, human)
    realm:run(2150)
    local row = realm.db:run("SELECT scene, weather, " .. milliseconds("seen_at") .. ", "
        .. milliseconds("combat_at") .. ", " .. milliseconds("quest_text_at")
        .. " FROM hearsay_presence WHERE guid = ?", human.guid)[1]
    return row and { json = row[1], scene = json.decode(row[1]), weather = row[2] or nil,
        seen_at = tonumber(row[3]), combat_at = tonumber(row[4] or ""),
        quest_text_at = tonumber(row[5] or "") }
end

local function near(realm, human)
    return names(row_of(realm, human).scene.near)
end

-- The script's clock finds where a second begins to within a tick.
local function about(actual, expected)
    suite.within(assert(actual, "the time is NULL"), expected - 50, expected + 50)
end

local function settled_realm(options)
    local realm, human, bot = fixture.inhabited_realm(options)
    realm:run(1000)
    return realm, human, bot
end

-- The shortest and the longest time between writes, while `play` runs at every tick.
local function gaps(realm, duration, play)
    local shortest, longest, last = math.huge, 0, nil
    for _ = 1, duration / realm.tick_ms do
        local writes = realm:count_statements(WRITE, function()
            play()
            realm:tick()
        end)
        for _ = 1, writes do
            local gap = last and realm.clock.now - last
            shortest, longest = math.min(shortest, gap or shortest), math.max(longest, gap or longest)
            last = realm.clock.now
        end
    end
    return shortest, longest
end

test("the scene has the shapes of the events", function()
    local realm, human, bot = settled_realm()
    realm:whisper(human, bot, "Hello.")
    local event, row = realm:events("chat")[1], row_of(realm, human)
    equal(row.scene, { who = event.who, place = event.place, near = event.to })
    equal({ row.weather, row.combat_at, row.quest_text_at }, {})
    suite.within(realm.clock.now - row.seen_at, 0, 6000)
    equal(realm.db:number("SELECT COUNT(*) FROM hearsay_presence"), 1)
end)

test("nothing is written with no human online", function()
    local realm, human, bot = settled_realm()
    realm:logout(human)
    equal(realm:count_statements(WRITE, function()
        realm:enter_combat(bot)
        realm:set_weather(HOME, "rain")
        realm:run(30000)
    end), 0)
end)

test("all humans share one write, at most once in 2 s, even across reloads", function()
    for _, tick_ms in ipairs({ 50, 33 }) do
        local realm, human = settled_realm({ tick_ms = tick_ms })
        realm:add_human("Cy", { at = atlas.spot(ABROAD) })
        local ticks = 0
        local shortest, longest = gaps(realm, 30000, function()
            ticks = ticks + 1
            realm:move(human, human, 0.1)
            if ticks % 250 == 0 then
                realm:reload()
            end
        end)
        suite.within(shortest, 2000, 2100)
        suite.within(longest, 2101, 4200) -- a reload starts the interval again
        equal(realm.db:run("SELECT COUNT(*), COUNT(DISTINCT seen_at) FROM hearsay_presence")[1],
            { "2", "1" })
    end
end)

test_once("an unchanged row is renewed within 6 s, whatever the interval", function()
    for _, interval in ipairs({ 0, 2700, 3000, 60000 }) do
        local realm = settled_realm({ tick_ms = 130 })
        realm:control("script.presence_interval", interval)
        local shortest, longest = gaps(realm, 30000, function() end)
        suite.within(shortest, 2500, 6000)
        suite.within(longest, 2500, 6000)
    end
end)

test("near lists the living bots at leisure, of either faction, within say range and 40 yards", function()
    local realm, human = settled_realm()
    realm:add_bot("Edge", { north = 40 })
    realm:add_bot("Beyond", { north = 41, body_radius = 1.5 })
    realm:add_bot("Grok", { race = ORC, north = -20 })
    realm:add_bot("Corpse", { life = "dead" })
    realm:enter_combat(realm:add_bot("Busy"))
    realm:add_human("Cy")
    realm.config["ListenRange.Say"] = 100
    equal(near(realm, human), { "Brom", "Grok", "Edge" })
    realm.config["ListenRange.Say"] = 25
    equal(near(realm, human), { "Brom", "Grok" })
end)

test("a crowd is cut to 12: allies first, but the two closest enemies stay", function()
    local realm = fixture.realm()
    local human, allies = realm:add_human("Ada"), {}
    for index = 1, 12 do
        allies[index] = realm:add_bot("A" .. index, { north = 10 + index })
    end
    for index, yards in ipairs({ 1, 30, 31, 32 }) do
        realm:add_bot("E" .. index, { race = ORC, north = yards })
    end
    equal(table.concat(near(realm, human), " "), "E1 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10 E2")
    realm:add_bot("E5", { race = ORC, north = 2 })
    realm:add_bot("E6", { race = ORC, north = 3 })
    equal(table.concat(near(realm, human), " "), "E1 E5 A1 A2 A3 A4 A5 A6 A7 A8 A9 A10")
    for index = 1, 4 do
        realm:logout(allies[index])
    end
    equal(table.concat(near(realm, human), " "), "E1 E5 E6 A5 A6 A7 A8 A9 A10 A11 A12 E2")
end)

test("a hidden GM is not present, and nobody is near someone on a flight path", function()
    local realm, human = settled_realm()
    human.is_visible = false
    equal(row_of(realm, human), nil)
    human.is_visible, human.is_in_flight = true, true
    equal(near(realm, human), {})
    human.is_in_flight = false
    equal(near(realm, human), { "Brom" })
end)

test("the row of someone behind a loading screen loses its bots and goes stale, and no other", function()
    local realm, human = settled_realm()
    local other = realm:add_human("Cy")
    realm:run(2100)
    realm:leave_map(human)
    realm:run(2100)
    local before = row_of(realm, human).seen_at
    equal(row_of(realm, human).scene.near, {})
    realm:run(10000)
    equal(row_of(realm, human).seen_at, before)
    assert(row_of(realm, other).seen_at > before + 5000)
    realm:leave_map(other)
    realm:run(2100)
    equal(realm:count_statements(WRITE, function()
        realm:run(7000)
    end), 0)
end)

test("combat_at moves on during a fight, and stops at its end", function()
    local realm, human, bot = settled_realm()
    realm:leave_combat(human)
    realm:enter_combat(bot)
    equal(row_of(realm, human).combat_at, nil)
    realm:enter_combat(human)
    realm:run(10000)
    local row = row_of(realm, human)
    about(row.combat_at, row.seen_at)
    local ended = realm.clock.now
    realm:leave_combat(human)
    realm:run(10000)
    realm:leave_combat(human)
    about(row_of(realm, human).combat_at, ended)
end)

test("a fight or a death between two writes is not missed, and being dead counts", function()
    local realm, human = settled_realm()
    local moment = realm.clock.now
    realm:enter_combat(human)
    realm:leave_combat(human)
    about(row_of(realm, human).combat_at, moment)
    moment = realm.clock.now
    realm:kill(human, human)
    realm:resurrect(human)
    about(row_of(realm, human).combat_at, moment)
    realm:kill(human, human)
    realm:run(10000)
    local row = row_of(realm, human)
    about(row.combat_at, row.seen_at)
end)

test("each quest and gossip packet sets quest_text_at, for that human only", function()
    local realm, human = settled_realm()
    local other = realm:add_human("Cy")
    for _, page in ipairs({ "details", "reward", "progress", "list", "gossip" }) do
        local moment = realm.clock.now
        realm:open_quest_text(human, page)
        about(row_of(realm, human).quest_text_at, moment)
    end
    realm:open_quest_text(nil)
    equal(row_of(realm, other).quest_text_at, nil)
end)

test("a reload keeps the times, and notices a fight that is going on", function()
    local realm, human = settled_realm()
    realm:open_quest_text(human)
    realm:enter_combat(human)
    local before = row_of(realm, human)
    realm:reload()
    local after = row_of(realm, human)
    assert(after.combat_at > before.combat_at)
    realm:leave_combat(human)
    before = row_of(realm, human)
    realm:reload()
    after = row_of(realm, human)
    assert(after.seen_at > before.seen_at and after.quest_text_at)
    equal({ after.combat_at, after.quest_text_at }, { before.combat_at, before.quest_text_at })
end)

test("each of the game's weather states has its name", function()
    local realm, human = settled_realm()
    for name, states in pairs({ fine = { 0 }, fog = { 1 }, rain = { 3, 4, 5, 90 }, snow = { 6, 7, 8, 106 },
        sand = { 22, 41, 42 }, thunder = { 86 }, unknown = { 77 } }) do
        for _, state in ipairs(states) do
            realm:set_weather(HOME, state)
            equal(row_of(realm, human).weather or "unknown", name, state)
        end
    end
end)

test("the weather is learnt at login and on entering a zone, and stays behind on leaving", function()
    local realm = fixture.realm()
    realm:set_weather(HOME, "fog")
    realm:set_weather(ABROAD, "sand")
    local human = realm:add_human("Ada")
    equal(row_of(realm, human).weather, "fog")
    realm:move(human, atlas.spot(ABROAD))
    equal(row_of(realm, human).weather, "sand")
    realm:move(human, atlas.spot("The Drowned Belfry"))
    equal(row_of(realm, human).weather, nil)
end)

test("a weather packet that is short, or that another script reads too, is never overrun", function()
    local realm, human = settled_realm()
    realm:send_packet(human, WEATHER_PACKET, {})
    realm:send_packet(nil, WEATHER_PACKET, { 4, 0 })
    equal(row_of(realm, human).weather, nil)

    local handlers, reads = realm.engine.handlers.packet[WEATHER_PACKET], 0
    local function read_all(_, packet)
        packet:ReadULong()
        packet:ReadULong()
        reads = reads + 1
    end
    table.insert(handlers, read_all)
    realm:set_weather(HOME, "rain")
    handlers[1], handlers[2] = handlers[2], handlers[1]
    realm:set_weather(HOME, "snow")
    equal({ reads, row_of(realm, human).weather }, { 2, "snow" })
end)

test("a bot's fight costs one engine call a hook, and no garbage", function()
    local realm, _, bot = settled_realm()
    equal(realm:cost_of(function()
        realm:enter_combat(bot)
        realm:leave_combat(bot)
    end), { calls = 2, bytes = 0 })
end)

test("an engine that lacks a call loses only what needs it, and says so once", function()
    for _, call in ipairs({ "RegisterPacketEvent", "ReadULong", "WriteULong", "IsInCombat", "HasUnitState",
        "GetPlayersInRange" }) do
        local realm, human = settled_realm({ lacks = { [call] = true } })
        realm:set_weather(HOME, "fog")
        realm:set_weather(HOME, "rain")
        realm:open_quest_text(human)
        realm:enter_combat(human)
        realm:run(4000)
        local row = row_of(realm, human)
        about(row.combat_at, row.seen_at)
        equal({ row.weather, row.quest_text_at ~= nil, #row.scene.near, realm:count_in_log("lacks") },
            { "rain", call ~= "RegisterPacketEvent", call == "GetPlayersInRange" and 0 or 1, 1 }, call)
    end
end)
