-- A simulated realm on the real clock, and the real processes of a pool beside it.
local Sidecar = require("realm.sidecar")
local fixture = require("lua.fixture")
local host = require("host")
local json = require("lua.json")
local shell = require("realm.shell")

local Rig = {}
Rig.__index = Rig

local SCRATCH, PROGRAM = os.getenv("SCRATCH_DB"), (os.getenv("BUILD") or "build") .. "/hearsay"
local NAME = "pooled"

Rig.SOCKET, Rig.REDIS = SCRATCH .. "/pool.sock", SCRATCH .. "/pool-redis.sock"
Rig.ANSWERED = "hearsay_pool_orders JOIN hearsay_pool_acks ON order_id = id"

-- `settings` are for every sidecar.
function Rig.new(settings)
    local realm = fixture.stopped_realm({ name = NAME, real = true, tick_ms = 10, queue_lag = 0 })
    local rig = setmetatable({ realm = realm, processes = {}, settings = settings }, Rig)
    settings["pool.enabled"], settings["pool.socket"] = "on", Rig.SOCKET
    function realm.on_clean_up()
        rig:close()
    end
    return rig
end

function Rig:spawn(name, command)
    local log_path = SCRATCH .. "/" .. name .. ".log"
    local process = { name = name, log_path = log_path }
    os.remove(log_path)
    process.id = host.spawn(command .. " </dev/null >" .. shell.quoted(log_path) .. " 2>&1")
    table.insert(self.processes, process)
    return process
end

function Rig.log_of(process)
    local file = io.open(process.log_path)
    local text = file and file:read("*a") or ""
    if file then
        file:close()
    end
    return text
end

function Rig.signal(name, id)
    shell.run("kill -" .. name .. " " .. id)
end

-- On failure it says what every process has logged.
function Rig:await(what, condition, longest_ms)
    local next_look = 0
    local succeeded, result = pcall(self.realm.run_until, self.realm, what, function()
        local is_due = host.now() >= next_look
        next_look = is_due and host.now() + 50 or next_look
        return is_due and condition()
    end, longest_ms)
    if not succeeded then
        for _, process in ipairs(self.processes) do
            result = tostring(result) .. "\n" .. process.name .. ":\n" .. Rig.log_of(process)
        end
        error(result .. "\n" .. self.realm.sidecar:command("pool status"), 2)
    end
    return result
end

function Rig:await_log(process, words)
    self:await(process.name .. " to say " .. words, function()
        return Rig.log_of(process):find(words, 1, true)
    end)
    return process
end

-- For the time before the game runs.
local function block_until_logged(process, words)
    local deadline = host.now() + 30000
    while not Rig.log_of(process):find(words, 1, true) do
        assert(host.now() < deadline, process.name .. " did not start:\n" .. Rig.log_of(process))
        host.sleep(5)
    end
end

function Rig:start_redis()
    self.settings["redis.url"] = "unix://" .. Rig.REDIS
    -- Debian's redis-check-rdb is the server too, and goes by the name that it is run under.
    local command = 'exec -a redis-server "$(type -P redis-server || type -P redis-check-rdb)"'
        .. " --port 0 --save '' --unixsocket " .. shell.quoted(Rig.REDIS)
        .. " --dir " .. shell.quoted(SCRATCH)
    block_until_logged(self:spawn("redis", "exec bash -c " .. shell.quoted(command)), "to accept connections")
end

-- The first one also starts the game, which then finds the pool switched on.
function Rig:start_sidecar(name)
    local process = self:spawn(name, Sidecar.new(NAME, self.settings).program .. "run")
    if self.realm.engine then
        return self:await_log(process, "standing by")
    end
    block_until_logged(process, "workers connect to")
    self.realm:start()
    return process
end

function Rig:start_worker(identity)
    return self:spawn(identity, "exec " .. shell.quoted(PROGRAM) .. " worker "
        .. shell.quoted("unix:" .. Rig.SOCKET) .. " " .. identity)
end

-- The process id of a worker that this sidecar has launched.
function Rig.launched(sidecar, identity)
    return tonumber(shell.run("pgrep -P " .. sidecar.id .. " -f " .. shell.quoted(identity .. "$")))
end

function Rig:json(arguments)
    return json.decode(self.realm.sidecar:command(arguments .. " --json"))
end

function Rig:count(from_where, ...)
    return tonumber(self.realm.db:value("SELECT COUNT(*) FROM " .. from_where, ...))
end

function Rig:await_workers(count)
    self:await(count .. " workers", function()
        local report = self.realm.db:value("SELECT report FROM hearsay_pool_coordinator")
        return select(2, report:gsub('"identity"', "")) == count
    end)
end

-- Until the game has accepted a command from some worker, under an epoch later than all so far.
function Rig:await_new_epoch(what, cause)
    local epoch = self.realm.db:value("SELECT last_epoch FROM hearsay_pool_coordinator")
    cause()
    self:await("a command after " .. what, function()
        return self:count(Rig.ANSWERED
            .. " WHERE outcome = 'accepted' AND worker <> '' AND epoch > ?", tonumber(epoch)) > 0
    end)
end

-- "state: reason" of the one match, once it has ended and its bots are released.
function Rig:outcome()
    self:await("the match to end", function()
        return self:count("hearsay_pool_matches WHERE ended_at IS NULL")
            + self:count("hearsay_pool_leases WHERE live") == 0
    end, 180000)
    return self.realm.db:value("SELECT CONCAT(state, ': ', reason) FROM hearsay_pool_matches")
end

-- What the shipped `party` needs. Returns the bots and the camp.
function Rig:populate_northshire(damage)
    local bots, kobolds = {}, {}
    for index, class in ipairs({ 1, 5, 8, 4, 2 }) do
        bots[index] = self.realm:add_playerbot(({ "Brom", "Cade", "Dara", "Edda", "Finn" })[index],
            { x = -9400 + 30 * index, y = 60, z = 56, race = 1, class = class, level = 2 + index,
                damage = damage, saved = index == 1 and { nc = "+grind,+loot,+nc", co = "+tank" } or nil })
        kobolds[index] = self.realm:add_creature(6,
            { x = -8795 + 3 * index, y = -180 + 3 * index, z = 82, attitude = "neutral", damage = 0.2 })
    end
    return bots, kobolds
end

-- Last started, first ended. Workers that have lost their sidecar leave by themselves.
function Rig:close()
    for index = #self.processes, 1, -1 do
        local process = self.processes[index]
        Rig.signal("CONT", process.id)
        local status = host.stop(process.id)
        assert(status == 0 or process.may_fail,
            process.name .. " ended with " .. status .. ":\n" .. Rig.log_of(process))
    end
    self.processes = {}
end

return Rig
