-- From a hook in the game, through the real sidecar, and back into the game.
local Sidecar = require("realm.sidecar")
local fixture = require("lua.fixture")
local json = require("lua.json")
local suite = require("lua.suite")
local test_once, equal, contains = suite.test_once, suite.equal, suite.contains

local function with_sidecar()
    local realm, human, bot = fixture.inhabited_realm({ name = "whole" })
    realm.sidecar:start(realm)
    return realm, human, bot
end

local function listed(realm, noun)
    equal(realm.db:run("SELECT error FROM hearsay_events WHERE state = 'failed'"), {})
    return json.decode(realm.sidecar:command(noun .. " --json"))
end

test_once("a rare's death posts a bounty, and the next kill pays it once through a reload", function()
    suite.needs_handler("bounty")
    local realm, human, bot = with_sidecar()
    realm:slay(bot, "Gor'mak the Unwashed")
    realm:run(3000)
    contains(realm:heard()[1], "Gor'mak the Unwashed")

    realm.world:form_group({ human, bot })
    realm:slay(bot, "Gor'mak the Unwashed")
    realm:run_until("the reward", function()
        return realm.clients.letters[1]
    end)
    realm:reload()
    realm:finish_commands()

    local bounty, letters = listed(realm, "bounty list --all")[1], realm.clients:mailbox(human)
    equal({ bounty.state, bounty.collected_by }, { "collected", "Ada" })
    equal({ #letters, letters[1].copper }, { 1, bounty.copper })
end)

test_once("a human is told of each step of a grudge", function()
    local realm, human, bot = with_sidecar()
    for kills, rank in ipairs({ "Rival", "Menace", "Scourge", "Nemesis", "Archnemesis" }) do
        realm:kill(bot, human)
        realm:run(3000)
        local heard = realm:heard()
        equal(#heard, kills < 4 and kills or kills + 1) -- a Nemesis also gets an epithet
        contains(heard[#heard], "Ada notice: ")
        contains(table.concat(heard, "\n", kills), rank)
    end
    local grudge = listed(realm, "grudge list")[1]
    equal({ grudge.killer, grudge.victim, grudge.kills }, { "Brom", "Ada", 5 })
end)

test_once("a wipe brings one report by mail", function()
    local realm, human, bot = with_sidecar()
    local party = { bot, realm:add_bot("Cade"), human }
    realm.world:form_group(party)
    for _, member in ipairs(party) do
        realm:maul("Baron Mudlark", member)
        realm:run(2000)
    end
    realm:run(25000)
    equal(realm.clients.letters, {})
    realm:run(30000)
    local letters = realm.clients:mailbox(human)
    equal(#letters, 1)
    contains(letters[1].body, "Baron Mudlark")
    equal(listed(realm, "incident list")[1].victims, { "Brom", "Cade", "Ada" })
end)

test_once("the sidecar's settings reach the script, and its heartbeat reaches status", function()
    local realm = fixture.inhabited_realm({ name = "whole" })
    local sidecar = Sidecar.new("whole", { ["script.budget_window"] = "2m" })
    sidecar:command("run --once")
    realm:heartbeat()
    equal(realm:module("hearsay_settings").budget_window, 120000)
    contains(sidecar:command("status"), "shed_common")
end)
