-- What happens to a human as they play, on its way to the outbox. A hook only leaves a note here. The timer
-- describes it within a tick, on the world thread, where every player may be touched.
local budget = require("hearsay_budget")
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local describe = require("hearsay_describe")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local log = require("hearsay_log")
local outbox = require("hearsay_outbox")
local parties = require("hearsay_parties")
local settings = require("hearsay_settings")

local play = {}

local MOST_NOTES = 500
local LONGEST_WAIT_MS = 60000 -- for a human behind a loading screen

-- For each human, in the budget's window.
local MOST_OF_A_KIND, MOST_NEVER_SHED = 40, 30

---@class Note
---@field kind string
---@field details table? the payload's own keys
---@field key string? of notes with one key, only the first that waits is kept
---@field is_notable boolean? it goes before everything else in the budget
---@field has_onlookers boolean?
---@field has_whole_party boolean? `party` is not limited to the human's map
---@field complete (fun(human: Player, details: table): boolean)? may add keys; false leaves the event out
---@field who integer?
---@field at number?

---@type Note[]
local notes = {}

---@type table<integer, table<string, number[]>> when rows were allowed, by guid and allowance
local allowed_at = {}

---Whether a hook's player is a human whose play is recorded. At most one engine call, and no garbage.
---@param player Player
---@return integer|false guid
function play.guid_if_human(player)
    local guid = settings.wants_play and humans.count() > 0 and player:GetGUIDLow()
    return guid and humans.is_online(guid) and guid
end

---Any thread.
---@param human integer a guid
---@param note Note
function play.note(human, note)
    for _, other in ipairs(note.key and notes or {}) do
        if other.who == human and other.key == note.key then
            return
        end
    end
    if #notes < MOST_NOTES then
        note.who, note.at, notes[#notes + 1] = human, clock.steady(), note
    else
        counters.unrecorded = counters.unrecorded + 1
    end
end

---@return boolean
function play.has_notes()
    return notes[1] ~= nil
end

---@param human integer the guid of one who has logged out
function play.forget(human)
    allowed_at[human] = nil
end

local function is_allowed(human, allowance, most)
    allowed_at[human] = allowed_at[human] or {}
    local times, now = allowed_at[human][allowance] or {}, clock.steady()
    allowed_at[human][allowance] = times
    while times[1] and times[1] < now - settings.budget_window do
        table.remove(times, 1)
    end
    if #times >= most then
        return false
    end
    times[#times + 1] = now
    return true
end

local function is_admitted(note)
    if note.is_notable and is_allowed(note.who, "notable", MOST_NEVER_SHED) then
        return outbox.admit(budget.ESSENTIAL)
    elseif is_allowed(note.who, note.is_notable and "notable " .. note.kind or note.kind, MOST_OF_A_KIND) then
        return outbox.admit(budget.PLAY)
    end
    counters.shed_minor = counters.shed_minor + 1
    return false
end

local function write(note, human)
    local payload = note.details or {}
    if describe.is_hidden_gm(human) or note.complete and not note.complete(human, payload)
        or not is_admitted(note) then
        return
    end
    payload.who, payload.place = describe.character(human), describe.place(human)
    payload.party = parties.describe(human, note.has_whole_party)
    payload.near = note.has_onlookers and describe.witnesses(human) or nil
    outbox.add(note.kind, json.encode(payload))
end

---World thread only, at every tick.
function play.update()
    if not notes[1] then
        return
    end
    local due = notes
    notes = {}
    for _, note in ipairs(due) do
        local human = humans.find_player(note.who)
        if human then
            log.attempt(note.kind, write, note, human)
        elseif humans.is_online(note.who) and clock.steady() - note.at < LONGEST_WAIT_MS then
            notes[#notes + 1] = note
        end
    end
end

return play
