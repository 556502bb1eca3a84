-- The script's connection to the database and the sidecar: whether it may write, and its heartbeat.
-- A load's first heartbeat is its barrier: once that is read back, whatever was queued before has landed.
local budget = require("hearsay_budget")
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local db = require("hearsay_db")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local log = require("hearsay_log")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")

local connection = {}

local VERSION = "0.1.0"
local OLDEST_SCHEMA = 10
local LISTENING_MS = 12000 -- the sidecar beats every 5 s, and we look every 5 s

---@class Boot one load of the script, from the moment that it finds its tables
---@field id string
---@field ordered boolean whether queued writes land in the order given
---@field doubtful_up_to number lines up to this id may have been said by an earlier boot, unmarked
---@field caught_up boolean|nil whether its barrier has been read back

---@type Boot|nil
connection.boot = nil

---@type "starting"|"waiting"|"running"|"abandoned"
connection.state = "starting"

local sidecar_heard_at = -math.huge

local NEWS = {
    waiting = "its tables are missing or incomplete. Run `hearsay migrate`; the script then starts by itself",
    running = "running, version " .. VERSION,
    abandoned = "the sidecar has been gone too long. No events are recorded until it is back",
}

local function enter(state, news)
    if state ~= connection.state then
        -- A recovery shows wherever the complaint did.
        local tell = connection.state == "starting" and state == "running" and log.info or log.warn
        connection.state = state
        tell(news or NEWS[state])
    end
end

local function is_queue_ordered()
    local threads = GetConfigValue and GetConfigValue("CharacterDatabase.WorkerThreads")
    return threads == "" or tonumber(threads or 0) == 1
end

local function write_heartbeat(is_running)
    local figures = {
        budget = budget.size(),
        budget_used = budget.used(),
        running = is_running and 1 or 0,
        settled = connection.boot.caught_up and 1 or 0,
        doubting = connection.boot.doubtful_up_to > 0 and 1 or 0,
    }
    for name, count in pairs(counters) do
        figures[name] = count
    end
    sql.write_heartbeat({
        boot = connection.boot.id,
        version = VERSION,
        utc = clock.utc(),
        humans = humans.count(),
        counters = json.encode(figures),
        abilities = json.encode({
            lua = jit and jit.version or _VERSION,
            bot_detection = humans.bot_detection(),
            ordered_queue = connection.boot.ordered,
            mail = db.has("mail"),
            presence = true,
            command_prefix = engine.command_prefix(),
        }),
    })
end

-- The barrier proves that earlier marks have landed, but only where the queue is ordered and has
-- survived. A crash takes the queue with it; a clean stop drains it.
local function may_have_unmarked_lines(beginning, ordered)
    local last_counters = beginning.last_counters
    if not last_counters then
        return false
    elseif last_counters:find('"doubting":1', 1, true) then
        return true
    end
    local server_has_restarted = tonumber(beginning.last_beat_age_ms or 0) >= GetCurrTime()
    if server_has_restarted then
        return not last_counters:find('"running":0', 1, true)
    end
    return not ordered
end

local function begin_boot()
    local beginning = sql.beginning()
    if not beginning then
        return
    end
    local ordered = is_queue_ordered()
    local is_doubtful = may_have_unmarked_lines(beginning, ordered)
    connection.boot = {
        id = beginning.uuid:gsub("%X", ""),
        ordered = ordered,
        doubtful_up_to = is_doubtful and tonumber(beginning.last_command or 0) or 0,
    }
    write_heartbeat(true)
end

-- This boot queues nothing after its last heartbeat, so where the queue is ordered, that heartbeat
-- confirms that the tables are free. It is sent only after the barrier, so a later load knows of this one.
local function stop_for_uninstall()
    if connection.boot and not connection.is_caught_up() then
        return
    end
    connection.close()
    connection.boot = nil
    db.forget_tables()
    enter("waiting", "stopped, because `hearsay uninstall` is dropping its tables")
end

---Looks at the schema, the settings and the sidecar's heartbeat. A failed read changes nothing.
function connection.check()
    local must_stop = sql.is_asked_to_stop()
    if must_stop ~= false then
        return must_stop and stop_for_uninstall()
    end
    local has_tables = db.probe()
    local control = has_tables and sql.control()
    local schema = control and tonumber(control.schema and control.schema.value:match("^%d+$") or 0)
    if has_tables == false or schema and schema < OLDEST_SCHEMA then
        connection.boot = nil
        return enter("waiting")
    elseif not control then
        return
    end
    settings.apply(control)
    if not connection.boot then
        begin_boot()
    end
    if connection.boot then
        local silent_seconds = control.sidecar and tonumber(control.sidecar.age_seconds or 0) or 0
        sidecar_heard_at = control.sidecar and clock.steady() - silent_seconds * 1000 or -math.huge
        enter(silent_seconds * 1000 >= settings.abandon_after and "abandoned" or "running")
    end
end

---Whether an event that is written now will be handled at once.
---@return boolean
function connection.is_sidecar_listening()
    return connection.state == "running" and clock.steady() - sidecar_heard_at < LISTENING_MS
end

---Whether everything that was queued before this boot has landed. Reads until it has.
---@return boolean
function connection.is_caught_up()
    local boot = connection.boot
    if boot and not boot.caught_up then
        boot.caught_up = sql.heartbeat_boot() == boot.id
    end
    return boot ~= nil and boot.caught_up
end

function connection.beat()
    -- Even with the sidecar gone, a lost barrier is sent again: there may be mail to pay.
    if connection.state == "running" or connection.boot and not connection.boot.caught_up then
        write_heartbeat(true)
    end
end

---Writes the last heartbeat, which tells the next boot that this one ended in good order.
function connection.close()
    if connection.boot then
        write_heartbeat(false)
    end
end

return connection
