-- Events on their way to hearsay_events: admitted, buffered, and written many to a statement.
local budget = require("hearsay_budget")
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local json = require("hearsay_json")
local link = require("hearsay_link")
local sql = require("hearsay_sql")

local outbox = {}

-- Bounds our memory, and keeps a statement far below the server's max_allowed_packet.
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
    if #buffer >= CAPACITY or link.state == "waiting" or link.state == "abandoned" then
        counters.unrecorded = counters.unrecorded + 1
        return false
    end
    return budget.admit(tier)
end

---@param kind string
---@param payload table
function outbox.add(kind, payload)
    last_serial = last_serial + 1
    local encoded = json.encode(payload)
    buffer[#buffer + 1] = { serial = last_serial, utc = clock.utc(), kind = kind, payload = encoded }
end

---Queues one INSERT. Until the first look at the database has an answer, events stay in the buffer.
function outbox.flush()
    if #buffer == 0 or link.state == "starting" then
        return
    end
    local events = buffer
    buffer = {}
    if link.state == "running" then
        sql.write_events(link.boot.id, events)
        counters.written = counters.written + #events
    else
        counters.unrecorded = counters.unrecorded + #events
    end
end

return outbox
