-- While the pool or a story is at work: how long the world's tick takes, and a row a second that says so.
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local settings = require("hearsay_settings")
local sql = require("hearsay_pool_sql")

local pulse = {}

local INTERVAL_MS = 1000
local SLOWING = 4

---@type {began_at: number, ticks: integer}|nil
local window
local tick_ms = 0

---@type table<string, true>
local users = {}

---@param user string
---@param is_wanted boolean
function pulse.switch(user, is_wanted)
    users[user] = is_wanted or nil
    window = next(users) and (window or { began_at = clock.steady(), ticks = -1 }) or nil
    tick_ms = window and tick_ms or 0
end

---@return boolean
function pulse.is_slow()
    return tick_ms > settings.pool.slow_tick
end

---@param interval number
---@return number interval longer while the world is slow
function pulse.stretch(interval)
    return pulse.is_slow() and interval * SLOWING or interval
end

---Call at each firing of the timer, after pulse.switch. A tick shorter than the timer's period reads as that.
function pulse.update()
    if not window or not connection.boot then
        window = nil
        return
    end
    local now = clock.steady()
    window.ticks = window.ticks + 1
    if window.ticks > 0 and now - window.began_at >= INTERVAL_MS then
        tick_ms = (now - window.began_at) / window.ticks
        window.began_at, window.ticks = now, 0
        sql.write_pulse(connection.boot.id, tick_ms)
    end
end

return pulse
