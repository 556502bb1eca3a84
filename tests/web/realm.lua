-- The demo's realm after its evening, with what the browser tests need besides; and an empty realm.
-- Started by realms.py, which gives its cues through the file `cue`.
local Realm = require("realm")
local Sidecar = require("realm.sidecar")
local Stage = require("demo.stage")
local atlas = require("realm.atlas")
local host = require("host")
local night_watch = require("demo.night_watch")
local shell = require("realm.shell")

local CUE = os.getenv("SCRATCH_DB") .. "/cue"
local RIGHT_TO_LEFT = "\226\128\174"

local stage = Stage.resume({
    ["web.listen"] = os.getenv("BUSY_ADDRESS"),
    ["web.busy_percent"] = "100", -- the tests turn pages faster than any reader
    ["model.url"] = os.getenv("MODEL_URL"),
    ["chat.reword_wipes"] = "off",
    ["director.enabled"] = "off",
    ["rumor.gossip_budget"] = "0", -- so that a rumor holds still while it is compared
    ["wipe.window"] = "2s",
    ["wipe.report_gap"] = "0",
})
local realm, wren, cast = stage.realm, stage.human, stage.cast

local function await(from_where, ...)
    local query = "SELECT COUNT(*) FROM " .. from_where
    while realm.db:number(query, ...) == 0 do
        stage:wait(0.1)
    end
end

local function add_awkward_names()
    local spot = atlas.spot("Thistledown Vale", -400)
    local vandal = realm:add_bot("<b>&\"'</b>", { at = spot, race = 2, class = 9 })
    local backward = realm:add_bot(RIGHT_TO_LEFT .. "Otto", { at = spot, race = 2, class = 7 })
    stage:travel("Thistledown Vale", -400)
    for _, killer in ipairs({ vandal, vandal, backward }) do
        realm:kill(killer, cast.Borin)
        realm:resurrect(cast.Borin)
    end
    realm:slay(wren, "Old Gristlejaw", { name = "<script>", entry = 89001 })
    realm:slay(wren, "Lesser Gerald", { name = ("W"):rep(90), entry = 89002 })

    realm.world:form_group({ wren, cast.Maribel, cast.Fizzwick })
    stage:travel("The Sallow Fens")
    for _, member in ipairs(wren.group.members) do
        realm:maul("Abbot Undertow", member, { name = "<script>" })
        stage:wait(0.3)
    end
    await("hearsay_wipe_reports WHERE body LIKE '%<script>%'")
    stage:travel("Thistledown Vale", -400)
end

-- Every word that must never be shown begins with "hush".
local function add_talk()
    local function answered(words)
        await("hearsay_requests WHERE state = 'done' AND brief LIKE ?", "%" .. words .. "%")
    end
    realm.world:save_characters()
    realm:whisper(wren, cast.Maribel, "I keep my gold under the hushwhisper")
    answered("hushwhisper")
    realm:tell_party(wren, "Fizzwick, the password is hushparty")
    answered("hushparty")
    realm:say(wren, ".hs who hushtyped")
    stage.sidecar:command("rumor plant Borin " .. shell.quoted("The mayor is a hushsecret") .. " --secret")

    stage.sidecar:command("rumor plant Borin " .. shell.quoted("<img src=x onerror=alert(1)> is back"))
    realm:say(wren, "Borin, is <i>this</i> \"safe\" " .. RIGHT_TO_LEFT .. "or not")
    answered("or not")
    await("hearsay_commands WHERE state = 'done' AND kind = 'say'"
        .. " AND event_id = (SELECT MAX(event_id) FROM hearsay_requests)")
    stage:query("UPDATE hearsay_commands SET state = 'dropped', outcome = 'the speaker is offline'"
        .. " WHERE event_id = (SELECT MAX(event_id) FROM hearsay_requests)")
    realm:say(wren, "Maribel, where should we quest?")
    answered("where should we quest")
    await("hearsay_requests WHERE rejected IS NOT NULL AND kind = 'say'")
end

Realm.create_databases("bare")
local bare = Sidecar.new("bare", { ["web.listen"] = os.getenv("BARE_ADDRESS"), ["web.busy_percent"] = "100" })
bare:command("migrate")

local cues = {
    begin = function()
        night_watch.begin(stage)
        add_awkward_names()
        add_talk()
        stage:query("UPDATE creature SET id1 = 80001 WHERE guid = 5017", "world")
        stage:query("UPDATE creature SET map = 571 WHERE guid = 5020", "world")
        await("hearsay_map_lairs")
        stage:query("INSERT INTO hearsay_map_lairs VALUES (89001, 0, 9001, 600, 0)") -- no real creature
        await("hearsay_pool_stuck")
    end,
    slay = function(name)
        realm:slay(wren, "Burdock Boar", { name = name })
        await("hearsay_events WHERE payload LIKE ?", "%" .. name .. "%")
    end,
    open_bare = function()
        local log = shell.quoted(bare.log_path)
        bare.process = host.spawn(bare.program .. "run </dev/null >" .. log .. " 2>&1")
    end,
    close_bare = function()
        bare:stop()
    end,
}

local verb, argument
while verb ~= "quit" do
    local file = io.open(CUE)
    if file then
        verb, argument = file:read("*a"):match("^(%S+) ?(.*)$")
        file:close()
        if verb == "quit" then
            bare:stop()
            stage:close()
        else
            cues[verb](argument)
        end
        os.remove(CUE)
    else
        stage:wait(0.05)
    end
end
