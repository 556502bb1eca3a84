-- Which lines are talk. `make test-real` also tries every order in the source of the playerbots that it runs
-- on.
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal = suite.test, suite.equal

local LINK = "|cffffffff|Hitem:2589:0:0:0:0:0:0:0:12|h[Linen Cloth]|h|r"
local QUEST = "|cffffff00|Hquest:7:2|h[Are We There, Yeti?]|h|r"

local function expect(kind, lines, patterns, separator)
    local classify = fixture.realm():module("hearsay_classify")
    for _, line in ipairs(lines) do
        equal(classify.line(line, patterns or {}, separator), kind, line)
    end
end

test("orders are known with their arguments, filters and prefixes", function()
    expect("order", { "stay", " Stay! ", "@ranged flee", "co +aoe", ".gps", ".hs who sells linen", "who",
        "leave", "leave the group", "quests", "quests in", "quests all", "trainer", "bank", "repair all",
        "repair please", "co ?", "co ,?", "nc +loot", "co +tank assist,-aoe,?", "de -stay", "rti cc ?",
        "follow me", "cast frostbolt", "cast flash heal on me", "cast Power Word: Shield",
        "cast mark of the wild", "cast Will of the Forsaken", "e [item link]", "s gray", "s *", "accept *",
        "do attack my target", "do tell target", "d loot", "give leader", "go 10;-20.5;3", "go Goldshire",
        "formation arrow", "rti cc moon", "reset botAI", "talents spec frost pve", "talents apply 30-0-5",
        "@group2 @60-70 follow", "@co=aoe stay", "@aura 1243 stay", '@aggroby "Mor\'Ladim the Old" flee',
        "#p stats", "!follow", "stay\\\\co +aoe", "hello\\\\\\\\stay", "queue attack", "2g 50s", "food",
        "mana potion", "tame name Young Wolf", "emote no", "los game objects", "position guard set", "lfg 25",
        LINK, LINK .. LINK .. " 5", "e " .. LINK, "bank -" .. LINK, "u " .. LINK .. " " .. LINK,
        "equip this " .. LINK, "give me " .. LINK, "drop " .. QUEST, "u The Book of Ur",
        "position camp set", "position camp ?", "need " .. LINK, "give me some " .. LINK, LINK .. " 2 stacks",
        "talk to npc", "repair my gear", "drop Back to Billy", "drop Are We There, Yeti?",
        "u In Loving Memory" })
end)

test("so are the orders and filters of 2026", function()
    expect("order", { "rebuff", "pvp stats", "emblems", "focus heal", "focus heal +Ada,-Cy", "pull back",
        "pull rti", "target me", "autogear bis", "cancel dire bear form", "ritual of souls",
        "wait for attack time 5", "@fury attack", "@frost co +aoe", "@bdkt pull" })
end)

test("an order with more words after it is still one", function()
    expect("order", { "attack the left one", "attack now, he's low!", "follow me to the inn",
        "stay here a sec",
        "flee flee flee", "summon me please", "drink up", "invite me to your group",
        "stats Brom" })
    expect("order", { "hello;stay" }, {}, ";")
    expect("order", { "stay", "hello and attack" }, {}, " and ")
end)

test("talk that starts like an order, or names goods, is talk", function()
    expect("talk", { "anyone got some food?", "who sells bread", "do you like this place?",
        "help me find the inn", "buff me", "stay close, this could get rough", "staying for the boss?",
        "do you like the rain", "do murlocs drop pearls", "do guards sleep", "do I know Hogger",
        "who are you", "who?", "go on, tell me more",
        "go away", "help me", "tell me a story", "talk to me", "u there", "r u ok", "ready?",
        "ready for a fight", "leave me alone", "leave it", "stay safe out there", "follow your heart",
        "home is far away", "cast your mind back", "drop it", "share a story", "share news", "use your head",
        "drink with me", "chat with me", "do tell", "attack of the murlocs was awful", "spell your name",
        "attack now?", "@Aldric hello", "@tank where is the bank", "quests in westfall", "trainer nearby",
        "queue for a dungeon", "welcome back", "back", "mining", "...well then", ":)", "+1", "42", "", " ",
        "\\", "@tank", "привет", "\255[", "do you like my " .. LINK, "who sells " .. LINK,
        "where do i get " .. LINK, "who gives " .. QUEST })
end)

test("a question in shorthand is talk, and the order that it resembles is not", function()
    expect("talk", { "where is hogger", "quests in westfall?", "repair guy?", "bank?", "trainer?",
        "repair guy", "quests westfall", "trainer mining", "help hogger", "help " .. QUEST, "who repairs",
        "pet trainer", "drink vendor", "mail box", "u know hogger", "drop rate of " .. LINK,
        "items needed for " .. QUEST, "follow up to " .. QUEST, LINK .. "?", QUEST .. " ??",
        "stats " .. LINK .. "?", "spell Trainer In Goldshire?" })
    expect("order", { "bank ?", "bank linen", "trainer learn", "trainer " .. LINK, "repair everyone", "help",
        "quests completed", "s vendor", "follow up the hill", "attack that guy", "who mining", "u " .. LINK,
        "can i have " .. LINK .. "?" })
end)

test("addons' reports and data are known", function()
    expect("report", { "Asked Gruk for Combat-Strategies.", "Asked Gruk for Non-Combat-Strategies.",
        "Frage Gruk nach Kampf-Strategien.", "Запросил боевые тактики у Gruk.", "向 Gruk 询问非战斗策略。",
        "Inviting Gruk to the Group.", "I'm inviting Gruk to the Group.", "I don't have a target.",
        "<DBM> Pull in 5 sec", "<Deadly Boss Mods> Ada is busy",
        "<QuestAnnounce> Done", "*** Pull in 3 ***", "1. Gruk 12034 (310.2, 41.0%)", "2. Ada  1.2K (88, 9%)",
        "3. Cy 4", "Recount - Damage Done", "Skada: Damage for Hogger, 20:01:10 - 20:01:44:",
        "Kobold Vermin slain: 3/10", "Tough Wolf Meat: 3/8", "Gold Dust: 10/10 (Complete)",
        "{rt1} Questie : 8/8 Kobold Vermin for " .. QUEST .. "!", QUEST .. " - Candle: 2/8",
        "Quest completed: " .. QUEST, "MeterSync\t^7^x", "MeterSync ^7^x", "BOT\tco ?", "^1^SVersion^N30^^",
        "VER:3:1:enUS", '{"hp":3}' })
end)

test("talk that only resembles a report is talk", function()
    expect("talk", { "Asked Gruk for directions.", "<3 you guys", "<sigh> fine", "<Sigh> fine",
        "*** hugs ***", "thanks for inviting me to the group.",
        "1. we go left 2. we run", "1. find the inn (if there is one)",
        "I have 3/10 kobolds, where are more?",
        "my score so far: 3/10", "questie is broken again", "dbm: any good?", "hello ^^", "^_^", "^o^ yay",
        "2^8 is a lot", "meet at 10:30:15", "hi\n", "ж" })
end)

test("an admin's pattern matches a whole line as it is read, in any letter case", function()
    local patterns = { "Pawn: * is an UPGRADE*", "[linen\194\160cloth] x*", "ПРИВЕТ", "100% (a.b)" }
    expect("report", { "pawn: " .. LINK .. " is an upgrade", "PAWN: it is an upgrade!", LINK .. " x5",
        "Привет",
        "100% (a.b)" }, patterns)
    expect("talk", { "my pawn: it is an upgrade", "привет всем", "100% (axb)" }, patterns)
end)
