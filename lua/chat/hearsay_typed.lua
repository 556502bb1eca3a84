-- A human's `.hs` lines become `command` events, which the sidecar answers. The script itself speaks only
-- when the sidecar cannot. A typed line arrives on the world thread.
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")
local text = require("hearsay_text")

local typed = {}

local SILENT_SECONDS = 30 -- the sidecar beats every 5 s

-- These verbs have allowances of their own, so that no run of other lines can crowd them out.
local PROTECTED = { peace = true, quiet = true, forget = true }

---@type table<string, {opened_at: number, lines: integer}> by guid and allowance
local windows = {}

---@type table<integer, true> the guids whose lines have been recorded since the last tick
local expectant = {}

---@alias Typed {human: Player, line: string, verb: string}

---@param player Player|nil nil for the server's console
---@param line string without its `.` or `!`
---@return Typed|nil
function typed.filter(player, line)
    if player and (line .. " "):find("^[Hh][Ss]%s") and humans.is_human(player) then
        return { human = player, line = line, verb = text.fold(line:match("^..%s*(%S*)")) }
    end
end

---Counts the line against the human's allowance, and tells them of the first that is over.
---@param command Typed
---@return boolean
function typed.is_within_limit(command)
    local key = command.human:GetGUIDLow() .. (PROTECTED[command.verb] and command.verb or "")
    local now = clock.steady()
    for other, window in pairs(windows) do
        if now - window.opened_at >= settings.typed_window then
            windows[other] = nil
        end
    end
    local window = windows[key] or { opened_at = now, lines = 0 }
    windows[key], window.lines = window, window.lines + 1
    if window.lines == settings.typed_lines + 1 then
        command.human:SendBroadcastMessage(settings.words.too_fast)
    end
    return window.lines <= settings.typed_lines
end

local function why_unrecorded()
    return connection.state == "waiting" and settings.words.no_tables or settings.words.not_recorded
end

---@param command Typed
---@param is_written boolean|nil
---@return true is_taken even if recording failed: the game would say a player's unknown command aloud
function typed.take(command, is_written)
    if is_written then
        expectant[command.human:GetGUIDLow()] = true
    elseif is_written == false then
        log.attempt("command", command.human.SendBroadcastMessage, command.human, why_unrecorded())
    end
    return true
end

---Tells those who have just typed if no answer is coming. One read, and only then.
function typed.warn_if_unheard()
    if not next(expectant) or connection.state == "starting" then
        return
    end
    local guids, warning = expectant, why_unrecorded()
    expectant = {}
    if connection.state == "running" then
        local beat = (sql.control() or {}).sidecar
        warning = beat and tonumber(beat.age_seconds or 0) >= SILENT_SECONDS and settings.words.silent
    end
    for guid in pairs(warning and guids or {}) do
        local player = humans.find_player(guid)
        if player then
            player:SendBroadcastMessage(warning)
        end
    end
end

return typed
