-- Holds a login greeting back. The login hook fires while the client still shows its loading screen, and
-- nothing tells the server when that is gone.
local clock = require("hearsay_clock")
local settings = require("hearsay_settings")

local greeting = {}

local FORGOTTEN_AFTER_MS = 3600000 -- the longest feed.speech_expiry

---@type table<string, number> when each is due, by command id
local held = {}

---Whether the command must wait. A greeting does so once, from when it is first seen.
---@param command Command
---@return boolean
function greeting.hold(command)
    if command.kind ~= "notice" or command.subject ~= "greeting" then
        return false
    end
    held[command.id] = held[command.id] or clock.steady() + settings.greeting_delay
    return clock.steady() < held[command.id]
end

---Adds the ids of those that still wait, so that a poll passes over them.
---@param ids string[]
---@return string[] ids
function greeting.with_held(ids)
    local now = clock.steady()
    for id, due_at in pairs(held) do
        if now < due_at then
            ids[#ids + 1] = id
        elseif now - due_at > FORGOTTEN_AFTER_MS then
            held[id] = nil
        end
    end
    return ids
end

return greeting
