-- The call with which any other game script records an event of a kind of its own:
--
--   hearsay_event("duel_won", { who = winner, target = loser, stake = 5, near = true })
local budget = require("hearsay_budget")
local counters = require("hearsay_counters")
local describe = require("hearsay_describe")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local kinds = require("hearsay_event_kinds")
local log = require("hearsay_log")
local outbox = require("hearsay_outbox")

local LONGEST_WORD = 64 -- the width of hearsay_events.kind
local LARGEST_PAYLOAD = 8192 -- bytes of JSON: a full outbox must fit one statement
local DEEPEST = 8
local LARGEST_NUMBER = 2 ^ 53 -- the sidecar refuses a payload with a whole number of more than 64 bits
local TOO_LARGE = "is larger than " .. LARGEST_PAYLOAD .. " bytes"

local function check(is_good, path, fault)
    if not is_good then
        error(path .. " " .. fault, 0)
    end
end

local function is_word(value)
    return type(value) == "string" and #value <= LONGEST_WORD and value:find("^[A-Za-z0-9_]+$")
end

-- The engine raises for an object that has expired or is of another class. Off a map, GetMap would abort it.
local function shape_of(object, is_place)
    if is_place then
        return object:IsInWorld() and describe.place(object) or json.null
    end
    return object:ToPlayer() and describe.character(object) or describe.creature(object)
end

-- A copy that holds only what JSON can. `room` ends the walk of a huge table early.
local function plain(value, path, depth, room)
    local class = type(value)
    room.bytes = room.bytes - (class == "string" and #value or 0) - 1
    check(room.bytes >= 0, room.path, TOO_LARGE)
    if class == "userdata" then
        local is_shaped, shape = pcall(shape_of, value, path == room.path .. ".place")
        check(is_shaped, path, "is not a Player or a Creature, or was kept from an earlier hook")
        return shape
    elseif class ~= "table" then
        check(class == "string" or class == "boolean" or class == "number" and value >= -LARGEST_NUMBER
            and value <= LARGEST_NUMBER, path, "is not text, a number within 2^53, a boolean or a table")
        return value
    end
    check(depth <= DEEPEST, path, "is nested more than " .. DEEPEST .. " deep, or holds itself")
    local copy, count, is_list = {}, 0, depth > 1 and rawget(value, 1) ~= nil
    for key in next, value do
        count = count + 1
        key = is_list and count or key -- a list of n entries has just the keys 1 to n
        check(is_list and rawget(value, key) ~= nil or is_word(key), path,
            "needs plain words as keys, unless it is a list with no gaps inside the payload")
        copy[key] = plain(rawget(value, key), path .. "." .. key, depth + 1, room)
    end
    return copy
end

local function record(kind, given)
    check(is_word(kind), "the kind", "must be a word: up to " .. LONGEST_WORD .. " letters, digits or _")
    -- The column ignores letter case. The sidecar itself writes `outcome`. The kinds of play stay open,
    -- since other scripts had such names first.
    check(not kinds[kind:lower()] and kind:lower() ~= "outcome" and kind:lower() ~= "story", kind,
        "is a kind of hearsay's own")
    local path = kind .. ": payload"
    check(type(given) == "table", path, "must be a table")
    local payload = plain(given, path, 1, { path = path, bytes = LARGEST_PAYLOAD })

    local who = rawget(given, "who")
    check(who == nil or type(who) == "userdata" and who:ToPlayer(), path .. ".who", "must be a Player")
    if who and describe.is_hidden_gm(who) then
        return
    end
    payload.place = payload.place or who and shape_of(who, true) or nil
    if payload.near == true then
        check(who, path .. ".near", "is true, which needs a Player as `who`")
        payload.near = who:IsInWorld() and describe.witnesses(who) or json.empty_array
    elseif payload.near == false or type(payload.near) == "table" and not next(payload.near) then
        payload.near = json.empty_array
    end
    local encoded = json.encode(payload)
    check(#encoded <= LARGEST_PAYLOAD, path, TOO_LARGE)
    -- A hook that every bot fires must not crowd out the humans' talk.
    if outbox.admit(who and not humans.involve(who) and budget.MINOR or budget.REST) then
        outbox.add(kind, encoded)
        return true
    end
end

---Never raises. A mistake goes to the server's log, at most once a minute for each calling line.
---@param kind string
---@param payload table|nil
---@return boolean|nil is_recorded false after a mistake; nil if there was no room, or `who` is a hidden GM
function hearsay_event(kind, payload)
    local succeeded, result = pcall(record, kind, payload == nil and {} or payload)
    if not succeeded then
        local _, caller = pcall(error, "hearsay_event", 3) -- puts the caller's file and line in front
        counters.errors = counters.errors + 1
        pcall(log.problem, caller, result)
    end
    return succeeded and result
end
