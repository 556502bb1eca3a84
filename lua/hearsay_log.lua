-- The server's log, and the guard that keeps our errors away from the engine.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")

local log = {}

local QUIET_MS = 60000
local quiet_until = {}

---The game's default configuration hides these.
---@param message string
function log.info(message)
    PrintInfo("[hearsay] " .. message)
end

---For what an admin has to see.
---@param message string
function log.warn(message)
    PrintError("[hearsay] " .. message)
end

---Logs at most once a minute for each topic.
---@param topic string
---@param message any
function log.problem(topic, message)
    local now = clock.steady()
    if now >= (quiet_until[topic] or 0) then
        quiet_until[topic] = now + QUIET_MS
        log.warn(topic .. ": " .. tostring(message))
    end
end

---Calls `action`. An error is counted and logged instead of raised.
---@param topic string
---@param action function
---@return boolean succeeded
---@return any result the action's first result
function log.attempt(topic, action, ...)
    local succeeded, result = pcall(action, ...)
    if succeeded then
        return true, result
    end
    counters.errors = counters.errors + 1
    pcall(log.problem, topic, result)
    return false, nil
end

---Makes a handler safe to give to the engine, where an error forces a full garbage collection and a
---returned value can swallow a player's line. The handler does not get the event's id.
---@param topic string
---@param handler function
---@return function
function log.guard(topic, handler)
    return function(_, ...)
        log.attempt(topic, handler, ...)
    end
end

return log
