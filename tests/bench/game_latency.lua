-- From a hook in the game to the line on a player's screen: real clock, real sidecar, default settings.
local Crowd = require("realm.crowd")
local Realm = require("realm")
local Sidecar = require("realm.sidecar")

local RIVALS, RANKS, BOTS = 40, 5, 650
local TICK_MS = 5

Realm.create_databases("latency")
local sidecar = Sidecar.new("latency")
sidecar:command("migrate")
local realm = Realm.new({ name = "latency", real = true, tick_ms = TICK_MS, queue_lag = 0 })
sidecar:start(realm)
realm:start()
Crowd.new(realm, BOTS)
local human = realm:add_human("Ada")
realm:run(2000)

local latencies, notice = {}, nil
function realm.clients.on_line(line)
    notice = line.channel == "notice" and line or notice
end

for index = 1, RIVALS do
    local rival = realm:add_bot("Rival" .. index)
    for _ = 1, RANKS do
        -- A line arrives on a poll. Without this pause every kill would fall just after one.
        realm:run(realm.random:between(0, 250))
        notice = nil
        local killed_at = realm.clock:read()
        realm:kill(rival, human)
        realm:run_until("a grudge's notice", function()
            return notice
        end, 20000)
        table.insert(latencies, notice.at - killed_at)
    end
end
sidecar:stop()
realm:close()

table.sort(latencies)
local function percentile(share)
    return latencies[math.ceil(#latencies * share)]
end
print(string.format("Hook to line: p50 %d ms, p95 %d ms, worst %d ms", percentile(0.5), percentile(0.95),
    percentile(1)))
print(string.format("  %d PvP deaths of one human, each answered by a grudge's notice; %d bots; %d ms ticks",
    #latencies, BOTS, TICK_MS))
