-- Gold is paid exactly once and a line is said at most once, wherever a reload or a crash falls.
local fixture = require("lua.fixture")
local suite = require("lua.suite")
local equal = suite.equal

local FAULTS = {}

function FAULTS.reload(realm)
    realm:reload()
end

-- The worst case for speech: everyone is back at once.
function FAULTS.crash(realm)
    realm:crash()
    realm:start()
    for _, character in ipairs(realm.world.characters) do
        realm:login(character)
    end
end

-- A mail and a line that are told apart from the others by `serial`.
local function order_pair(realm, human, serial)
    realm:order("mail", { to = human, copper = serial })
    realm:order("notice", { to = human, text = tostring(serial), expires_in = 3600 })
end

local function check_ledger(realm, pairs_ordered, context)
    realm:finish_commands()
    realm.game_database:drain()
    local rows = realm.db:run("SELECT state, (SELECT COUNT(*) FROM mail WHERE money = copper), copper"
        .. " FROM hearsay_commands WHERE kind = 'mail'")
    equal(#rows, pairs_ordered)
    for _, row in ipairs(rows) do
        if row[1] == "doubt" and not realm.game_database.is_ordered then
            suite.within(tonumber(row[2]), 0, 1)
        else
            equal({ row[1], row[2] }, { "done", "1" }, context .. ", mail " .. row[3])
        end
    end
    local said = {}
    for _, line in ipairs(realm:heard()) do
        assert(not said[line], context .. ": said twice: " .. line)
        said[line] = true
    end
end

-- One step is the landing of one queued statement or, with none queued, the time to the next.
local function step(realm)
    local database = realm.game_database
    if #database.queue > 0 then
        database:drain(1)
    else
        database.stalled = true
        realm:run(250)
        database.stalled = false
    end
end

-- Enough for a claim, the mail, its note and both marks, after a new boot's barrier.
local STEPS = 10

local function take_steps(realm, count)
    for _ = 1, count do
        step(realm)
    end
end

for name, fault in pairs(FAULTS) do
    suite.test("a " .. name .. " at each step", function()
        local realm, human = fixture.inhabited_realm()
        for steps = 0, STEPS do
            order_pair(realm, human, steps + 1)
            take_steps(realm, steps)
            if steps == STEPS then
                equal(realm.db:number("SELECT COUNT(*) FROM hearsay_commands WHERE state = 'claimed'"), 0)
            end
            fault(realm)
            check_ledger(realm, steps + 1, "after " .. steps .. " steps")
        end
        if name == "reload" then
            equal(#realm:heard(), STEPS + 1)
        end
    end)

    suite.test_once("a " .. name .. " at each step, then a crash at each step of the recovery", function()
        local realm, human = fixture.inhabited_realm()
        local serial = 0
        for first = 1, STEPS - 3 do
            for second = 1, STEPS do
                serial = serial + 1
                order_pair(realm, human, serial)
                take_steps(realm, first)
                fault(realm)
                take_steps(realm, second)
                FAULTS.crash(realm)
                check_ledger(realm, serial, "after " .. first .. " and " .. second .. " steps")
            end
        end
    end)
end

local function storm(seed, worker_threads)
    local options = { seed = seed, worker_threads = worker_threads, queue_lag = 400 }
    local realm, human = fixture.inhabited_realm(options)
    local random, database = realm.random, realm.game_database
    for serial = 1, 60 do
        order_pair(realm, human, serial)
        database.stalled = random:chance(0.2)
        database.time_out = random:chance(0.15) and random:pick({ "FROM mail", "PRIMARY", "heartbeat" })
        database.send_twice = random:chance(0.3) and "hearsay_" or nil
        realm:run(random:between(50, 1500))
        if random:chance(0.5) then
            FAULTS[random:pick({ "reload", "reload", "crash" })](realm)
        end
    end
    database.stalled, database.time_out = false, nil
    check_ledger(realm, 60, "seed " .. seed)
    assert(#realm:heard() > 0 and #realm.clients:mailbox(human) > 0, "the storm let nothing through")
end

suite.test_once("seeded storms of reloads, crashes, stalls, repeats and failed reads", function()
    for seed = 1, 4 do
        storm(seed, 1)
    end
end)

suite.test_once("storms with an unordered queue: mail may end in doubt, but is never doubled", function()
    for seed = 5, 8 do
        storm(seed, 3)
    end
end)
