-- One line, one answer: talk is kept from playerbots and still read by humans, and everything else passes.
local World = require("realm.world")
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local test, equal, within = suite.test, suite.equal, suite.within

local ORC, DRAENEI_TONGUE, RAID_WARNING = 2, 35, 40
local LINK = "|cffffffff|Hitem:2589:0:0:0:0:0:0:0:12|h[Linen Cloth]|h|r"
local TALK = { "anyone got some food?", "who sells bread", "do you like this place?", "help me find the inn",
    "stay close, this could get rough", "where do i get " .. LINK }

local function beside(human, fields)
    fields = fields or {}
    fields.x, fields.y, fields.z = human.x, human.y, human.z
    return fields
end

-- Ada leads Brom, and Dara is a stranger. Both are playerbots. A sidecar beats until `realm.is_deserted`.
local function listened_realm(options)
    local realm = fixture.realm(options)
    local ada = realm:add_human("Ada")
    local brom, dara = realm:add_playerbot("Brom", beside(ada)), realm:add_playerbot("Dara", beside(ada))
    realm.world:form_group({ ada, brom })
    local beats_at = 0
    table.insert(realm.each_tick, function()
        if not realm.is_deserted and realm.clock.now >= beats_at then
            beats_at = realm.clock.now + 5000
            realm.db:run("REPLACE INTO hearsay_control VALUES ('sidecar', '', UTC_TIMESTAMP(3))")
        end
    end)
    realm:run(5100)
    return realm, ada, brom, dara
end

-- What humans read of `action`, and of the canned replies to it.
local function read(realm, action, ...)
    realm.clients.lines = {}
    action(realm, ...)
    realm:run(16000)
    return realm:heard()
end

test("talk draws nothing from playerbots, and is read as it was typed", function()
    local realm, ada, _, dara = listened_realm()
    for _, line in ipairs(TALK) do
        equal(read(realm, realm.tell_party, ada, line), { "Ada party Ada: " .. line })
        equal(read(realm, realm.whisper, ada, dara, line), { "Ada whisper to Dara: " .. line })
        equal(read(realm, realm.say, ada, line), { "Ada say Ada: " .. line })
    end
    equal({ realm.bot_orders, #realm:events("chat") }, { {}, 3 * #TALK })
end)

local PASSINGS = {
    ["withholding is off"] = function(realm)
        realm:control("script.withholds", 0)
    end,
    ["the mode is mechanics"] = function(realm)
        realm:control("script.wants_chat", 0)
    end,
    ["the sidecar is silent"] = function(realm)
        realm.is_deserted = true
        realm:run(16000)
    end,
    ["the settings cannot be read"] = function(realm)
        realm.expects_errors, realm.game_database.time_out = true, "hearsay_control"
        realm:run(15000)
    end,
}
for name, cause in pairs(PASSINGS) do
    test("talk passes untouched when " .. name, function()
        local realm, ada, _, dara = listened_realm()
        cause(realm)
        equal(read(realm, realm.tell_party, ada, TALK[1]),
            { "Ada party Ada: " .. TALK[1], "Ada trade Brom: opens a trade" })
        equal(read(realm, realm.whisper, ada, dara, "hi"),
            { "Ada whisper Dara: Invite me to your group first" })
        equal(#read(realm, realm.say, ada, "hi"), 3)
    end)
end

test("so does talk that the budget has shed, or in a language that the engine will not send", function()
    local realm, ada = listened_realm()
    ada.language = DRAENEI_TONGUE
    equal(#read(realm, realm.tell_party, ada, TALK[1]), 2)
    ada.language = nil
    realm:control("script.budget_rows", 1)
    equal(#read(realm, realm.tell_party, ada, TALK[1]), 2)
end)

test("orders and reports reach playerbots within the hook, and cost no row", function()
    local realm, ada, brom = listened_realm()
    realm:control("script.not_talk.1", "Pawn: *")
    local lines = { "stay", "co ,?", "@fury attack", "focus heal", LINK, "<DBM> Pull in 5 sec", "pawn: +5%" }
    for index, line in ipairs(lines) do
        realm:tell_party(ada, line)
        realm:whisper(ada, brom, line)
        equal({ #realm.bot_orders, realm.bot_orders[2 * index].text }, { 2 * index, line })
    end
    realm:say(ada, "Asked Brom for Combat-Strategies.")
    realm:tell_raid(ada, "Brom, get out of the fire", RAID_WARNING)
    equal({ #realm.bot_orders, realm:events("chat") }, { 2 * #lines + 1, {} })
end)

test("a withheld line reaches just the humans who would have read it", function()
    local realm, ada, brom = listened_realm()
    local group = brom.group
    group.is_raid = true
    realm.world:join(group, realm:add_human("Far", { north = 41 }))
    realm.world:join(group, realm:add_human("Apart", { north = 41, subgroup = 2 }))
    realm:add_human("Ghost", { north = 40, life = "dead" })
    local function readers(speak)
        realm.clients.lines = {}
        speak(realm, ada, "any food?")
        local names = {}
        for index, line in ipairs(realm.clients.lines) do
            names[index] = line.to.name .. " " .. line.channel
        end
        table.sort(names)
        return names
    end
    equal(readers(realm.say), { "Ada say", "Ghost say" })
    equal(readers(realm.tell_party), { "Ada party", "Far party" })
    equal(readers(realm.tell_raid), { "Ada raid", "Apart raid", "Far raid" })
    equal({ realm.bot_orders, brom.replies_at }, { {} })
end)

test("a say is left to the game while an enemy human is near", function()
    local realm, ada = listened_realm()
    realm:add_human("Grok", { race = ORC })
    realm:say(ada, "hush")
    equal({ #realm:heard(), realm.call_counts.SendChatMessageToPlayer }, { 2 })
end)

test("our own say draws no canned reply", function()
    local realm, ada, brom = listened_realm()
    equal(read(realm, realm.order, "say", { from = brom, to = ada, text = "Dara knows." }),
        { "Ada say Brom: Dara knows." })
end)

for _, keys in ipairs({ "AiPlayerbot.", "Playerbots." }) do
    test("with " .. keys .. "CommandPrefix set, bare orders get one hint a visit", function()
        local realm, ada, brom = listened_realm({ bot_keys = keys, command_prefix = "!!" })
        local hint = "Ada notice: On this realm, orders to bots start with !!, as in: !!follow"
        equal(read(realm, realm.whisper, ada, brom, "!!stay"), { "Ada whisper Brom: Staying" })
        equal(read(realm, realm.whisper, ada, brom, "stay"), { hint })
        equal(read(realm, realm.tell_party, ada, "follow"), { "Ada party Ada: follow" })
        realm:logout(ada)
        equal(read(realm, realm.whisper, realm:login(ada), brom, "stay"), { hint })
        equal(realm:events("chat"), {})
    end)
end

test("a version with the new keys does not go by an old one", function()
    local realm = fixture.realm({ bot_keys = "Playerbots." })
    realm.config["AiPlayerbot.CommandPrefix"] = "#"
    equal(realm:heartbeat().abilities.command_prefix, "")
end)

test("a bot that is named stops and turns, and later walks on", function()
    local realm, ada, _, dara = listened_realm()
    dara.roams = true
    realm:say(ada, "Dara, a word?")
    local spot = beside(dara)
    realm:run(4000)
    dara.faces, dara.is_turned_away = nil, true
    realm:run(3500)
    within(World.distance(dara, spot), 0, 10)
    assert(dara.faces == ada)
    realm:run(8000)
    within(World.distance(dara, spot), 45, 80)
end)

test("a scene's whole cast stays for it, but nobody is stopped in a fight", function()
    local realm, ada, _, dara = listened_realm()
    local edda, finn = realm:add_playerbot("Edda", beside(ada)), realm:add_bot("Finn")
    dara.roams, edda.roams, finn.motion = true, true, "a charge"
    realm:enter_combat(finn)
    local subject = table.concat({ "scene", dara.guid, edda.guid, finn.guid }, " ")
    for _, speaker in ipairs({ dara, edda, dara }) do
        equal(realm:outcome_of(realm:order("say", { from = speaker, to = ada, subject = subject })),
            "done: said")
        realm:run(4000)
    end
    assert(dara.faces == edda and edda.faces == dara and finn.motion == "a charge")
end)
