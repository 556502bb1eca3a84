-- A human's `.hs` lines become `command` events, which the sidecar answers. The script itself speaks only
-- when the sidecar cannot. A typed line arrives on the world thread.
local budget = require("hearsay_budget")
local clock = require("hearsay_clock")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local link = require("hearsay_link")
local listeners = require("hearsay_listeners")
local log = require("hearsay_log")
local outbox = require("hearsay_outbox")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")
local text = require("hearsay_text")

local console = {}

local LONGEST_TEXT = 1024 -- what the sidecar accepts
local SILENT_SECONDS = 30 -- it beats every 5

local NO_TABLES = "hearsay is not set up on this realm yet, so that did nothing."
    .. " An admin can run: hearsay doctor"
local NOT_RECORDED = "hearsay is not running, so that did nothing. Please try again when it is back."
local SILENT = "hearsay is not answering just now. If that was .hs quiet or .hs forget,"
    .. " it takes effect when hearsay is back."
local TOO_FAST = "That is too many .hs lines at once. That one did nothing, nor will more for a moment."

-- These have allowances of their own, so that no run of other lines can crowd them out.
local PROTECTED = { quiet = true, forget = true }

---@type table<string, {opened_at: number, lines: integer}> by guid and allowance
local windows = {}

---@type table<integer, true> the guids whose lines have been recorded since the last tick
local expectant = {}

---@return integer lines in the current window, with this one
local function count_line(guid, verb)
    local key, now = guid .. (PROTECTED[verb] and verb or ""), clock.steady()
    for other, window in pairs(windows) do
        if now - window.opened_at >= settings.typed_window then
            windows[other] = nil
        end
    end
    windows[key] = windows[key] or { opened_at = now, lines = 0 }
    windows[key].lines = windows[key].lines + 1
    return windows[key].lines
end

-- The account's rank. IsGM would only say whether GM mode is on.
local function is_gm(player)
    return engine.offers(player.GetGMRank, "GetGMRank", "nobody can use .hs status or .hs test")
        and player:GetGMRank() > 0
end

local function bots_in_earshot(player)
    local found = listeners.around(player, engine.say_range(), function()
        return true
    end)
    return found[1] and listeners.describe(found) or json.empty_array
end

local function record(player, line)
    local guid, verb = player:GetGUIDLow(), text.fold(line:match("^..%s*(%S*)"))
    local excess = count_line(guid, verb) - settings.typed_lines
    if excess > 0 then
        return excess == 1 and player:SendBroadcastMessage(TOO_FAST)
    elseif not outbox.admit(budget.ESSENTIAL) then
        return player:SendBroadcastMessage(link.state == "waiting" and NO_TABLES or NOT_RECORDED)
    end
    local gm = is_gm(player)
    outbox.add("command", {
        who = describe.character(player),
        text = text.first_characters(text.repair("." .. line), LONGEST_TEXT),
        gm = gm,
        place = describe.place(player),
        near = gm and verb == "test" and bots_in_earshot(player) or nil,
    })
    expectant[guid] = true
end

---@param player Player|nil nil for the server's console
---@param line string without its `.` or `!`
---@return boolean is_ours even if recording it fails: the game would say a player's unknown command aloud
function console.on_command(player, line)
    if not player or not (line .. " "):find("^[Hh][Ss]%s") or not humans.is_human(player) then
        return false
    end
    log.attempt("typed command", record, player, line)
    return true
end

---Tells those who have just typed if no answer is coming. One read, and only then.
function console.warn_if_unheard()
    if not next(expectant) or link.state == "starting" then
        return
    end
    local guids, warning = expectant, link.state == "waiting" and NO_TABLES or NOT_RECORDED
    expectant = {}
    if link.state == "running" then
        local beat = (sql.control() or {}).sidecar
        warning = beat and tonumber(beat.age_seconds or 0) >= SILENT_SECONDS and SILENT
    end
    for guid in pairs(warning and guids or {}) do
        local player = humans.find_player(guid)
        if player then
            player:SendBroadcastMessage(warning)
        end
    end
end

return console
