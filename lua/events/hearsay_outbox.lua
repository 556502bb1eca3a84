-- Events on their way to hearsay_events: admitted, buffered, and written many to a statement.
local budget = require("hearsay_budget")
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local counters = require("hearsay_counters")
local json = require("hearsay_json")
local log = require("hearsay_log")
local sql = require("hearsay_sql")

local outbox = {}

-- The capacity bounds our memory, and keeps a statement far below the server's max_allowed_packet.
local CAPACITY = 500

local buffer = {}
local last_serial = 0

---Ask before building a payload, which costs far more than asking.
---@param tier Tier
---@return boolean
function outbox.admit(tier)
    if #buffer >= CAPACITY then
        outbox.flush()
    end
    if #buffer >= CAPACITY or connection.state == "waiting" or connection.state == "abandoned" then
        counters.unrecorded = counters.unrecorded + 1
        return false
    end
    return budget.admit(tier)
end

---@param kind string
---@param payload string JSON
function outbox.add(kind, payload)
    last_serial = last_serial + 1
    buffer[#buffer + 1] = { serial = last_serial, utc = clock.utc(), kind = kind, payload = payload }
end

local function write(name, kind, happening)
    local tier = kind.tier
    if type(tier) == "function" then
        tier = tier(happening)
    end
    local is_admitted = tier and outbox.admit(tier)
    if is_admitted then
        outbox.add(name, json.encode(kind.payload(happening)))
    end
    return is_admitted
end

---The kind's `after` hears true if the event is written, false if it found no room, and nil otherwise.
---@param name string
---@param kind EventKind
---@param happening any what the kind's filter returned
---@return boolean|nil is_taken whether the game must drop the line that caused the event
function outbox.record(name, kind, happening)
    local is_written = log.attempt(name, write, name, kind, happening)
    return kind.after and kind.after(happening, is_written)
end

---Queues one INSERT. Until the first look at the database has an answer, events stay in the buffer.
function outbox.flush()
    if #buffer == 0 or connection.state == "starting" then
        return
    end
    local events = buffer
    buffer = {}
    if connection.state == "running" then
        sql.write_events(connection.boot.id, events)
        counters.written = counters.written + #events
    else
        counters.unrecorded = counters.unrecorded + #events
    end
end

return outbox
