-- From a worker's death until the game accepts a command for its bot again: real clock, default settings.
local Rig = require("pool.rig")
local fixture = require("lua.fixture")
local host = require("host")

local TRIES = 10

local rig = Rig.new({})
local realm = rig.realm
local sidecar = rig:start_sidecar("leader")
for _, name in ipairs({ "Brom", "Cade" }) do
    realm:add_playerbot(name, { x = 0, y = 0, z = 0, race = 1, level = 10 })
end

local function measure(signal)
    rig:await_workers(2)
    if rig:count("hearsay_pool_matches WHERE ended_at IS NULL AND tasks_done < tasks - 3") == 0 then
        rig:json("pool stop")
        rig:await("the bots to be free", function()
            return rig:count("hearsay_pool_leases WHERE live") == 0
        end)
        rig:json("pool start patrol")
    end
    local acting = "hearsay_pool_leases WHERE state = 'acting' AND tasks_done % 5 <> 3"
    rig:await("both bots to walk", function()
        return rig:count(acting) == 2
    end)
    -- So that the death falls anywhere between two heartbeats.
    realm:run(realm.random:between(0, 1000))
    local identity = realm.db:value("SELECT MIN(worker) FROM hearsay_pool_leases WHERE live")
    local worker = Rig.launched(sidecar, identity)
    local died_at
    rig:await_new_epoch("the death", function()
        died_at = host.now()
        Rig.signal(signal, worker)
    end)
    local took = host.now() - died_at
    realm:run(3000)
    return took
end

for _, death in ipairs({ { "KILL", "kill -9" }, { "STOP", "SIGSTOP" } }) do
    local times = {}
    for try = 1, TRIES do
        times[try] = measure(death[1])
    end
    table.sort(times)
    print(string.format("A bot acts again after its worker's %s: median %.2f s, worst %.2f s of %d", death[2],
        times[TRIES / 2] / 1000, times[TRIES] / 1000, TRIES))
end
fixture.clean_up()
