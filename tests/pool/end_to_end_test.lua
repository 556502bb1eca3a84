-- The pool with real processes, the real script, and a real database and Redis, on the real clock.
local Rig = require("pool.rig")
local host = require("host")
local shell = require("realm.shell")
local suite = require("lua.suite")
local test, equal, contains = suite.test_once, suite.equal, suite.contains

local function holder_of_leader(rig)
    return rig.realm.db:value("SELECT worker FROM hearsay_pool_leases WHERE live AND slot = 0")
end

local function await_fight(rig)
    rig:await("every bot to be at the camp", function()
        return rig:count("hearsay_pool_leases WHERE state = 'acting' AND watch = 2") == 5
    end)
end

local function epochs(rig)
    return rig.realm.db:value("SELECT GROUP_CONCAT(epoch ORDER BY bot) FROM hearsay_pool_leases WHERE live")
end

local function expect_a_clean_finish(rig, bots, kobolds)
    equal(rig:outcome(), "done: ")
    for index, kobold in ipairs(kobolds) do
        equal({ kobold.health, bots[index].level }, { 0, 6 })
    end
    equal(rig:count("(SELECT 1 FROM " .. Rig.ANSWERED .. " WHERE outcome = 'accepted'"
        .. " GROUP BY bot, epoch, sequence HAVING COUNT(*) > 1) twice"), 0)
    local replay = rig:json("pool replay 1")
    assert(replay.replayed > 20 and replay.differing == 0)
end

local function write_file(name, text)
    local path = os.getenv("SCRATCH_DB") .. "/" .. name
    local file = assert(io.open(path, "w"))
    file:write(text)
    file:close()
    return shell.quoted(path)
end

test("the party of five finishes through kills and freezes of workers and of the coordinator", function()
    local rig = Rig.new({})
    rig:start_redis()
    local leader = rig:start_sidecar("leader")
    local standby = rig:start_sidecar("standby")
    local bots, kobolds = rig:populate_northshire(0.5)
    local strategies = { rig.realm:strategies(bots[1]), rig.realm:strategies(bots[2]) }
    rig:await_workers(2)
    rig:json("pool start party")
    await_fight(rig)

    for _, signal in ipairs({ "KILL", "STOP" }) do
        rig:await_new_epoch("a worker's " .. signal, function()
            Rig.signal(signal, Rig.launched(leader, holder_of_leader(rig)))
        end)
        await_fight(rig)
    end

    -- With Redis, the standby takes the match over as it is, workers and all.
    rig.realm:run(2500)
    local before, orders = epochs(rig), rig:count("hearsay_pool_orders")
    leader.may_fail = true
    Rig.signal("KILL", leader.id)
    rig:await_log(standby, "workers connect to")
    for _, bot in ipairs(bots) do
        bot.damage = 2
    end
    rig:await("the standby's first command", function()
        return rig:count("hearsay_pool_orders") > orders + 5
    end)
    equal(epochs(rig), before)

    rig:await_new_epoch("the coordinator's freeze", function()
        Rig.signal("STOP", standby.id)
        rig.realm:run(7000)
        Rig.signal("CONT", standby.id)
    end)
    rig:await_new_epoch("a reload of the script", function()
        rig.realm:reload()
    end)
    for _, bot in ipairs(bots) do
        bot.damage = 25
    end
    expect_a_clean_finish(rig, bots, kobolds)
    rig:await("the bots to have their strategies back", function()
        return rig:count("hearsay_pool_holds") == 0
    end)
    equal({ rig.realm:strategies(bots[1]), rig.realm:strategies(bots[2]) }, strategies)
end)

test("without Redis a standby raises every epoch, and the frozen leader wakes to no effect", function()
    local rig = Rig.new({})
    local leader = rig:start_sidecar("leader")
    rig:start_sidecar("standby")
    local bots, kobolds = rig:populate_northshire(0.2)
    rig:await_workers(2)
    rig:json("pool start party")
    await_fight(rig)
    local last_epoch = tonumber(rig.realm.db:value("SELECT last_epoch FROM hearsay_pool_coordinator"))
    rig:await_new_epoch("the takeover", function()
        Rig.signal("STOP", leader.id)
    end)
    equal(rig:count("hearsay_pool_leases WHERE live AND epoch > ?", last_epoch), 5)
    Rig.signal("CONT", leader.id)
    rig:await_log(leader, "standing by")
    for _, bot in ipairs(bots) do
        bot.damage = 25
    end
    expect_a_clean_finish(rig, bots, kobolds)
    equal(rig.realm.db:value("SELECT term FROM hearsay_pool_coordinator"), "2")
end)

test("a worker that was frozen past its lease wakes up and moves nothing", function()
    local rig = Rig.new({ ["pool.workers"] = "0", ["pool.lease"] = "3s" })
    rig:start_sidecar("leader")
    rig.realm:add_playerbot("Brom", { x = 0, y = 0, z = 0 })
    local sleeper = rig:start_worker("sleeper")
    rig:await_workers(1)
    rig:json("pool start " .. write_file("rest.json", [[{"map": 0, "roster": [{"name": "brom"}],
        "tasks": [{"do": "rest", "for": "1h"}]}]]))
    rig:await("the bot to rest", function()
        return rig:count("hearsay_pool_acks WHERE outcome = 'accepted'") > 0
    end)
    local server = rig.realm.db:value("SELECT server FROM hearsay_pool_leases")
    -- A reload ends the bot's wait. Its worker takes up the new lease, and is frozen before the game can
    -- show that, so the turn that it finds on waking calls for a command.
    rig.realm:reload()
    rig.realm:run_until("the new load's snapshot", function()
        return rig:count("hearsay_pool_snapshots WHERE server <> ?", server) == 1
    end)
    while rig:count("hearsay_pool_leases WHERE server = ?", server) == 1 do
        host.sleep(10)
    end
    host.sleep(500)
    rig:await_new_epoch("the freeze", function()
        Rig.signal("STOP", sleeper.id)
        rig:start_worker("relief")
    end)
    local last_order = rig:count("hearsay_pool_orders")
    Rig.signal("CONT", sleeper.id)
    local late = Rig.ANSWERED .. " WHERE worker = 'sleeper' AND id > " .. last_order
    rig:await("its late command", function()
        return rig:count(late) > 0
    end)
    equal(rig:count(late .. " AND outcome <> 'stale_epoch'"), 0)
end)

test("a worker written in Python from the .proto alone completes a task", function()
    local rig = Rig.new({ ["pool.workers"] = "1",
        ["pool.worker_command"] = "/usr/bin/python3 tests/pool/worker.py" })
    rig:start_sidecar("leader")
    local bot = rig.realm:add_playerbot("Brom", { x = 0, y = 0, z = 0 })
    rig:await_workers(1)
    rig:json("pool start " .. write_file("walk.json", [[{"map": 0, "roster": [{"name": "brom"}],
        "tasks": [{"do": "walk", "to": [30, 0, 0]}, {"do": "rest", "for": "1h"}]}]]))
    rig:await("the walk", function()
        return rig:count("hearsay_pool_matches WHERE tasks_done = 1") == 1
    end)
    suite.within(bot.x, 26, 32)
    equal(rig:json("pool log")[1].worker, "local-1")
    equal(rig:json("pool stop").stopping, { 1 })
    contains(rig:outcome(), "stopped")
end)

test("a patrol gets round a rock, fails honestly at a wall, and both places are listed", function()
    local rig = Rig.new({ ["pool.stuck_after"] = "1s" })
    rig:start_sidecar("leader")
    for _, name in ipairs({ "Brom", "Cade" }) do
        rig.realm:add_playerbot(name, { x = 0, y = 0, z = 0, race = 1, level = 10 })
    end
    rig.realm:add_rock({ x = -9472, y = 70.5, yards = 2 })
    rig.realm:add_wall({ x1 = -9430, y1 = -100, x2 = -9430, y2 = 200 })
    rig:await_workers(2)
    rig:json("pool start patrol")
    contains(rig:outcome(), "failed task 3: stuck at -943")
    local places = rig:json("pool stuck")
    assert(places[1].gave_up > 0 and math.abs(places[1].x + 9430) < 5)
    assert(rig:count("hearsay_pool_stuck WHERE remedy = 'side-step' AND x < -9460") > 0)
    equal(rig:json("pool replay 1").differing, 0)
end)

test("the hunt collects an open bounty, and leaves a human's party alone", function()
    suite.needs_handler("bounty")
    local rig = Rig.new({})
    local realm = rig.realm
    rig:start_sidecar("leader")
    local bots = {}
    for index, name in ipairs({ "Brom", "Cade", "Dara", "Edda" }) do
        bots[index] = realm:add_playerbot(name, { x = 0, y = 0, z = 0, race = 1, level = 29 })
    end
    realm.world:form_group({ realm:add_human("Ada"), bots[1] })
    realm:slay(bots[2], "Gor'mak the Unwashed")
    rig:await("the bounty", function()
        return rig:count("hearsay_bounties") == 1
    end)
    local quarry = realm:add_creature("Gor'mak the Unwashed", { map = 1, x = 5452.2, y = 247.5, z = 0 })
    rig:await_workers(2)
    rig:json("pool start hunt")
    equal({ rig:outcome(), quarry.health }, { "done: ", 0 })
    equal({ bots[1].level, bots[2].level }, { 29, 30 })
    rig:await("the bounty to be collected", function()
        return rig:count("hearsay_bounties WHERE state = 'collected'") == 1
    end)
end)
