-- The links and pins that travel beside a command's words.
local Random = require("realm.random")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, test_once, equal = suite.test, suite.test_once, suite.equal

local function item(entry, name, colour)
    return "|cff" .. (colour or "ffffff") .. "|Hitem:" .. entry .. ":0:0:0:0:0:0:0:0|h[" .. name .. "]|h|r"
end

local function quest(id_and_level, title, colour)
    return "|cff" .. (colour or "ffff00") .. "|Hquest:" .. id_and_level .. "|h[" .. title .. "]|h|r"
end

local JERKY, JERKY_LINK = "item 117 1 Tough Jerky\n", item(117, "Tough Jerky")
local PIN = "pin 0 -9463 16 Innkeeper Farley\n"

-- What is read of one command, which is an announcement unless `fields` has a kind.
local function shown(realm, text, links, fields)
    fields, realm.clients.lines = fields or {}, {}
    fields.text, fields.links = text, links
    equal(realm:outcome_of(realm:order(fields.kind or "announce", fields)), "done: said")
    local lines = {}
    for index, line in ipairs(realm.clients.lines) do
        lines[index] = line.text
    end
    return lines
end

test("every kind carries links, in as many lines as that takes, and no bot gets them", function()
    local realm, human, bot = fixture.inhabited_realm()
    realm.world:form_group({ human, bot })
    local first, second = ("Far away. "):rep(15) .. "Go.", ("and on "):rep(10)
    for _, kind in ipairs({ "say", "party", "whisper", "notice", "announce" }) do
        equal(shown(realm, first .. " Buy Tough Jerky " .. second .. "you go.", JERKY,
            { kind = kind, from = bot, to = human }),
            { first, "Buy " .. JERKY_LINK .. " " .. second .. "you go." }, kind)
    end
    equal({ realm.bot_orders, realm.call_counts.Say, realm.call_counts.Whisper }, { {} })
    realm:control("script.withholds", 0)
    equal(shown(realm, "Tough Jerky", JERKY, { kind = "say", from = bot }), { JERKY_LINK })
    equal({ realm.call_counts.Say, realm.bot_orders, realm:events("chat") }, { 1, {}, {} })
end)

test("a name is linked once, as whole words, the longest first, and rather where it is quoted", function()
    local realm = fixture.inhabited_realm()
    for _, case in ipairs({
        { "Tough Jerky, or Tough Jerky.", JERKY .. JERKY, JERKY_LINK .. ", or Tough Jerky." },
        { "Ales, PaleAle, 2Ale, жAle, Aleé, «Ale»", "item 1 1 Ale",
            "Ales, PaleAle, 2Ale, жAle, Aleé, «" .. item(1, "Ale") .. "»" },
        { "买亚麻布吧", "item 1 1 亚麻布", "买" .. item(1, "亚麻布") .. "吧" },
        { "Bolt of Linen takes Linen.", "item 1 1 Linen\nitem 2 1 Bolt of Linen",
            item(2, "Bolt of Linen") .. " takes " .. item(1, "Linen") .. "." },
        { "Tough Jerky", JERKY .. "item 2 1 Hitem\nitem 3 1 Jerky\nitem 4 1 0", JERKY_LINK },
        { 'Hogger is for "Hogger".', "quest 5 9 Hogger", "Hogger is for " .. quest("5:9", "Hogger") .. "." },
        { 'Take "Wanted:  "Hogger"".', 'quest 176 11 Wanted:  "Hogger" ',
            "Take " .. quest("176:11", 'Wanted:  "Hogger" ') .. "." },
        { "Tome, then Tome.", "quest 1 2 Tome\nquest 2 -1 Tome",
            quest("1:2", "Tome") .. ", then " .. quest("2:-1", "Tome") .. "." },
        { "100% (a.b) %1", "item 007 1 100% (a.b) %1", item(7, "100% (a.b) %1") },
        { "A|r|0le", "item 1 1 A|r|0le\r", item(1, "Ar0le") },
    }) do
        equal(shown(realm, case[1], case[2]), { case[3] })
    end
end)

test("a malformed line, or a name that is not said, changes nothing", function()
    local realm, human = fixture.inhabited_realm()
    local bad = table.concat({ "item 1 1 Beer", "item 0 1 Ale", "item -1 1 Ale", "item 1 8 Ale", "item 1 Ale",
        "item 1e3 1 Ale", "item 99999999999999999999 1 Ale", "item 1 1 ", "item 1 1 | ", "quest 1 -2 Ale",
        "quest 1 256 Ale", "quest 1.5 1 Ale", "spell 1 1 Ale", " item 1 1 Ale", "", "pin 0 1 Ale",
        "pin 0 nan 1 Ale", "pin 0 1 999999 Ale", "pin 0 1.2.3 1 Ale", "pin 0 1 1 |", "" }, "\n")
    equal(shown(realm, "Ale and Tough Jerky", bad .. JERKY, { kind = "notice", to = human }),
        { "Ale and " .. JERKY_LINK })
    equal(realm.clients.pins, {})
end)

test("an item has its quality's colour, and a quest that of its level for the listener", function()
    local realm, human = fixture.inhabited_realm()
    for quality, colour in pairs({ [0] = "9d9d9d", "ffffff", "1eff00", "0070dd", "a335ee", "ff8000", "e6cc80",
        "e6cc80" }) do
        equal(shown(realm, "Axe", "item 1 " .. quality .. " Axe"), { item(1, "Axe", colour) })
    end
    for _, case in ipairs({ { 10, 15, "ff2020" }, { 10, 14, "ff8040" }, { 10, 13, "ff8040" },
        { 10, 12, "ffff00" }, { 10, 8, "ffff00" }, { 10, 7, "40c040" }, { 10, 5, "40c040" },
        { 10, 4, "808080" }, { 5, 1, "40c040" }, { 80, 72, "40c040" }, { 80, 71, "808080" },
        { 80, -1, "ffff00" }, { 80, 0, "ffff00" } }) do
        human.level = case[1]
        equal(shown(realm, "Go", "quest 1 " .. case[2] .. " Go", { kind = "notice", to = human }),
            { quest("1:" .. case[2], "Go", case[3]) })
    end
end)

test("a line breaks only past 255 bytes, and a link that fits no line stays words", function()
    local realm = fixture.inhabited_realm()
    local pad = ("x"):rep(254 - #JERKY_LINK)
    equal(shown(realm, pad .. " Tough Jerky", JERKY), { pad .. " " .. JERKY_LINK })
    equal(shown(realm, pad .. " Tough Jerky.", JERKY), { pad, JERKY_LINK .. "." })
    equal(shown(realm, pad .. "--Tough Jerky", JERKY), { pad .. "--", JERKY_LINK })
    equal(shown(realm, "Aye. " .. pad .. " Tough Jerky", JERKY), { "Aye. " .. pad, JERKY_LINK })
    equal(shown(realm, ("ж"):rep(200), JERKY), { ("ж"):rep(127), ("ж"):rep(73) })
    local longest = ("n"):rep(255 - #item(1, ""))
    equal(shown(realm, "(" .. longest .. ")", "item 1 1 " .. longest), { "(", item(1, longest), ")" })
    equal(shown(realm, '"' .. longest .. 'n"', "item 1 1 " .. longest .. "n"), { '"' .. longest .. 'n"' })
end)

test("a line of the text takes 8 links, and a command 32", function()
    local realm, human = fixture.inhabited_realm()
    local names, links = {}, {}
    for index = 1, 40 do
        names[index], links[index] = "N" .. index, "item " .. index .. " 1 N" .. index
    end
    local function count(text)
        local lines = shown(realm, text, table.concat(links, "\n"), { kind = "notice", to = human })
        return select(2, table.concat(lines):gsub("|Hitem", ""))
    end
    local in_fours = table.concat(names, " "):gsub("(%S+ %S+ %S+ %S+) ", "%1\n")
    equal({ count(table.concat(names, " ")), count(in_fours) }, { 8, 32 })
end)

-- The simulated client springs a trap on a long line, broken UTF-8 or half a link.
test("whatever the words and names, none is lost and every line is safe", function()
    local realm, random = fixture.inhabited_realm(), Random.new(7)
    local bits = { "Ale", "Tough Jerky", " ", " ", ". ", "|", "ж", "布", "[", "]", "-", ("long"):rep(12) }
    local function jumble(most)
        local parts = {}
        for index = 1, random:between(1, most) do
            parts[index] = bits[random:between(1, #bits)]
        end
        return table.concat(parts)
    end
    for _ = 1, 60 do
        local text, links = "A " .. jumble(60), ""
        for entry = 1, 12 do
            links = links .. "item " .. entry .. " 1 " .. jumble(3) .. "\n"
        end
        local read = table.concat(shown(realm, text, links)):gsub("|c.-|h%[(.-)%]|h|r", "%1")
        equal(read:gsub(" ", ""), (text:gsub("[ |]", "")))
    end
end)

test("a pin goes to the human listener alone, on their map, and only with its line", function()
    local realm, human, bot = fixture.inhabited_realm()
    local far = realm:add_human("Cy", { north = 300 })
    realm:add_human("Di")
    realm:order("say", { from = bot, links = PIN })
    realm:order("say", { from = bot, to = realm:add_bot("Edda"), links = PIN })
    realm:order("say", { from = bot, to = far, links = PIN })
    realm:order("announce", { to = human, links = PIN })
    realm:order("notice", { to = human, links = "pin 571 1 2 Dalaran" })
    realm:finish_commands()
    equal(realm.clients.pins, {})
    realm:order("say", { from = bot, to = human, links = "pin 1 5 5 A\npin 0 -9463 16 In|n\npin 0 7 7 B" })
    realm:finish_commands()
    local pin = realm.clients.pins[1]
    pin.to = pin.to.name
    equal(realm.clients.pins,
        { { to = "Ada", x = -9463, y = 16, icon = 7, flags = 99, importance = 0, label = "Inn" } })
end)

test_once("an engine without pins says the line, and says so once", function()
    local realm, human = fixture.inhabited_realm({ lacks = { GossipSendPOI = true } })
    for _ = 1, 2 do
        equal(shown(realm, "Tough Jerky", JERKY .. PIN, { kind = "notice", to = human }), { JERKY_LINK })
    end
    equal({ #realm.log, realm:count_in_log("lacks GossipSendPOI") }, { 1, 1 })
end)

test_once("without the column lines are plain, and links begin once it is there", function()
    local realm = fixture.stopped_realm({ name = "linkless" })
    realm.db:run("ALTER TABLE hearsay_commands DROP COLUMN links")
    realm:start()
    realm:add_human("Ada")
    local function expect(links, line)
        -- The second is the read that gets past a heap of other rows.
        for _, slow in ipairs({ false, "%(by_state%) WHERE state = 'pending' AND" }) do
            realm.game_database.time_out = slow or nil
            equal(shown(realm, "Tough Jerky", links), { line })
        end
    end
    expect(nil, "Tough Jerky")
    realm.db:run("ALTER TABLE hearsay_commands ADD links TEXT NULL")
    realm:run(20000)
    expect(JERKY, JERKY_LINK)
end)
