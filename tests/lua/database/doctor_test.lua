-- `hearsay doctor` against the real script and the real sidecar.
local fixture = require("lua.fixture")
local host = require("host")
local json = require("lua.json")
local shell = require("realm.shell")
local suite = require("lua.suite")

local TICK_PAUSE_MS = 5

-- The game runs on meanwhile, since doctor waits for it.
local function examine(realm)
    local path = os.getenv("SCRATCH_DB") .. "/doctor.json"
    local draft = shell.quoted(path .. ".part")
    os.remove(path)
    local process = host.spawn(("(%s doctor --json >%s); exec mv %s %s"):format(realm.sidecar.program, draft,
        draft, shell.quoted(path)))
    local file = realm:run_until("doctor", function()
        host.sleep(TICK_PAUSE_MS)
        return io.open(path)
    end, 600000)
    local findings = json.decode(file:read("*a"))
    file:close()
    host.stop(process)
    return findings
end

suite.test_once("doctor's command makes the round trip, and no player sees it", function()
    local realm = fixture.inhabited_realm({ name = "doctored" })
    realm.sidecar:start(realm)
    realm:heartbeat()

    local states = {}
    for _, finding in ipairs(examine(realm)) do
        states[finding.check] = finding.state
        suite.equal({ finding.check, finding.fix }, { finding.check, false })
    end
    for _, check in ipairs({ "sidecar", "heartbeat", "script version", "clocks", "bot detection",
        "ordered queue", "mail", "round trip", "playerbots prefix" }) do
        suite.equal({ check, states[check] }, { check, "ok" })
    end
    suite.equal(realm:heartbeat().counters.dropped, 1)
    suite.equal(realm:heard(), {})
    suite.equal(realm.db:run("SELECT id FROM hearsay_commands"), {})
end)
