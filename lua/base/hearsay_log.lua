-- The server's log, and the call that keeps our errors away from the engine.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")

local log = {}

local QUIET_MS = 60000
local quiet_until, lacking = {}, {}

---The game's default configuration hides lines of this level.
---@param message string
function log.info(message)
    PrintInfo("[hearsay] " .. message)
end

---For what an admin has to see.
---@param message string
function log.warn(message)
    PrintError("[hearsay] " .. message)
end

---Logs once for each call.
---@param call string
---@param loss string
function log.lacking(call, loss)
    if not lacking[call] then
        lacking[call] = true
        log.warn("this engine lacks " .. call .. ", so " .. loss)
    end
end

---Logs at most once a minute for each topic. A call that the engine lacks is logged only once.
---@param topic string
---@param message any
function log.problem(topic, message)
    local now = clock.steady()
    local missing = tostring(message):find("nil value") and tostring(message):match("'(%u%l%w*)'")
    if missing then
        log.lacking(missing, topic .. " does not work")
    elseif now >= (quiet_until[topic] or 0) then
        quiet_until[topic] = now + QUIET_MS
        log.warn(topic .. ": " .. tostring(message))
    end
end

---Calls `action`. An error is counted and logged instead of raised.
---@param topic string
---@param action function
---@return any result the action's first result; nil after an error
function log.attempt(topic, action, ...)
    local succeeded, result = pcall(action, ...)
    if succeeded then
        return result
    end
    counters.errors = counters.errors + 1
    pcall(log.problem, topic, result)
end

return log
