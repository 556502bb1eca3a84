-- The part of a human's play that no hook tells of, or none that can be trusted: found by looking at each
-- human a few times a second. World thread only, but for the look-ups at the end.
local clock = require("hearsay_clock")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local parties = require("hearsay_parties")
local play = require("hearsay_play")
local presence = require("hearsay_presence")
local settings = require("hearsay_settings")

local watch = {}

local SECOND, MINUTE = 1000, 60000
local LOOK_MS = 250
local SETTLED_AFTER_MS, RETURN_AFTER_MS = 2 * SECOND, 5 * MINUTE
local LOW_HEALTH_PERCENT = 15
local STEP_YARDS, IDLE_AFTER_MS = 1, { 3 * MINUTE, 9 * MINUTE, 15 * MINUTE }
local NIGHTFALL_HOUR = 21
local TOWNSFOLK_YARDS, ANY_ENTRY, NOT_HOSTILE, LIVING = 10, 0, 2, 1
local NO_TOWNSFOLK = "townsfolk pass on no news"
local FIRST_SEARCH_MS, SEARCH_MS, TOWNSFOLK_PAUSE_MS = 10 * SECOND, 2 * SECOND, 2 * MINUTE

---@class Watched what the last look at a human found; times are steady
---@field guid integer
---@field is_alive boolean?
---@field is_fighting boolean?
---@field is_flying boolean?
---@field fight ("close"|"spoiled")? a death or a duel spoils a close call
---@field zone integer the one that they have settled in
---@field crossing {zone: integer, at: number}? into another
---@field left_at table<integer, number> by zone
---@field weather string?
---@field rest {x: number, y: number, since: number, rows: integer}?
---@field searches_at number
---@field emotes_at number?

---@type table<integer, Watched>
local watched = {}

local guilds = {} -- the ids of those with a human online
local changed_weather = {} -- zones, since the last look
local last_hour

local function look_at_party(human, state)
    for _, change in ipairs(parties.look(human)) do
        play.note(state.guid, { kind = change.kind, details = { member = change.member },
            is_notable = change.kind == "join" })
    end
end

local function look_at_flight(human, state)
    local was_flying = state.is_flying
    state.is_flying = describe.is_in_flight(human)
    if was_flying ~= nil and was_flying ~= state.is_flying and parties.has_bots(state.guid) then
        play.note(state.guid, { kind = "flight", details = { step = was_flying and "ended" or "began" },
            has_whole_party = true })
    end
end

local function look_at_fight(human, state)
    state.is_alive = human:IsAlive()
    state.is_fighting = engine.offers(human.IsInCombat, "IsInCombat",
        "bots may chat in the middle of their own fights") and human:IsInCombat()
    if not state.is_fighting then
        if state.fight == "close" and state.is_alive then
            play.note(state.guid, { kind = "close_call" })
        end
        state.fight = nil
    elseif not state.fight and engine.offers(human.GetHealthPct, "GetHealthPct", "no close call is noticed")
        and human:GetHealthPct() < LOW_HEALTH_PERCENT then
        state.fight = "close"
    end
end

-- A passenger and a ghost only pass through. Going back to a zone just left is no news either.
local function look_at_zone(human, state, now)
    local zone = human:GetZoneId()
    if zone == state.zone or state.is_flying or not state.is_alive then
        state.crossing = nil
    elseif not state.crossing or state.crossing.zone ~= zone then
        state.crossing = { zone = zone, at = now }
    elseif now - state.crossing.at >= SETTLED_AFTER_MS then
        if now - (state.left_at[zone] or -math.huge) >= RETURN_AFTER_MS then
            play.note(state.guid, { kind = "zone" })
        end
        state.left_at[state.zone], state.zone, state.crossing = now, zone, nil
    end
end

-- The weather that greets a human in a new zone is no change.
local function look_at_weather(human, state)
    local before = state.weather or "fine"
    state.weather = presence.weather_in(state.zone)
    if changed_weather[state.zone] and state.weather and state.weather ~= before
        and human:GetZoneId() == state.zone and parties.has_bots(state.guid) then
        play.note(state.guid, { kind = "weather", details = { weather = state.weather } })
    end
end

local function look_at_rest(human, state, now)
    if state.is_fighting or state.is_flying or not state.is_alive or not parties.has_bots(state.guid) then
        state.rest = nil
        return
    end
    local x, y, rest = human:GetX(), human:GetY(), state.rest
    if not rest or math.abs(x - rest.x) + math.abs(y - rest.y) >= STEP_YARDS then
        state.rest = { x = x, y = y, since = now, rows = 0 }
    elseif now - rest.since >= (IDLE_AFTER_MS[rest.rows + 1] or math.huge) then
        rest.rows = rest.rows + 1
        play.note(state.guid, { kind = "idle" })
    end
end

local function role_of(creature)
    return engine.offers_all(creature, "IsInnkeeper IsGuard", NO_TOWNSFOLK)
        and (creature:IsInnkeeper() and "innkeeper" or creature:IsGuard() and "guard")
end

-- An innkeeper goes before a guard.
local function look_for_townsfolk(human, state, now)
    if now < state.searches_at or state.is_fighting or state.is_flying or not state.is_alive
        or not engine.offers(human.GetCreaturesInRange, "GetCreaturesInRange", NO_TOWNSFOLK) then
        return
    end
    local npc, role
    state.searches_at = now + SEARCH_MS
    for _, creature in ipairs(human:GetCreaturesInRange(TOWNSFOLK_YARDS, ANY_ENTRY, NOT_HOSTILE, LIVING)) do
        local found = role ~= "innkeeper" and role_of(creature)
        npc, role = found and creature or npc, found or role
    end
    if npc then
        state.searches_at = now + TOWNSFOLK_PAUSE_MS
        play.note(state.guid, { kind = "townsfolk", details = { npc = describe.creature(npc), role = role } })
    end
end

-- Each may use what those before it have found.
local LOOKS = { look_at_party, look_at_flight, look_at_fight, look_at_zone, look_at_weather, look_at_rest,
    look_for_townsfolk }

local function forget(guid)
    watched[guid] = nil
    parties.forget(guid)
end

local function look_at(human, is_nightfall)
    local guid, now = human:GetGUIDLow(), clock.steady()
    if describe.is_hidden_gm(human) then
        return forget(guid)
    end
    watched[guid] = watched[guid]
        or { guid = guid, zone = human:GetZoneId(), left_at = {}, searches_at = now + FIRST_SEARCH_MS }
    for _, look in ipairs(LOOKS) do
        log.attempt("watching play", look, human, watched[guid], now)
    end
    if is_nightfall and parties.has_bots(guid) and human:GetInstanceId() == 0 then
        play.note(guid, { kind = "nightfall" })
    end
    if engine.offers(human.GetGuildId, "GetGuildId", "guilds go unnoticed") then
        guilds[human:GetGuildId()] = true
    end
end

---A note that waits calls for a look at once, so that its event has the party as it is.
---@return number milliseconds
function watch.interval()
    return play.has_notes() and 0 or LOOK_MS
end

function watch.update()
    for guid in pairs(watched) do
        if not settings.wants_play or not humans.is_online(guid) then
            forget(guid)
            play.forget(guid)
        end
    end
    if not settings.wants_play or humans.count() == 0 then
        guilds, last_hour = next(guilds) and {} or guilds, nil
        return
    end
    -- The game's clock is its machine's local time.
    local hour = tonumber(os.date("%H"))
    local is_nightfall = hour == NIGHTFALL_HOUR and last_hour == NIGHTFALL_HOUR - 1
    guilds, last_hour = {}, hour
    for _, human in ipairs((humans.in_world())) do
        look_at(human, is_nightfall)
    end
    changed_weather = next(changed_weather) and {} or changed_weather
end

---@param guid integer
---@return Watched|nil
function watch.state_of(guid)
    return watched[guid]
end

---For a human who has joined since the last look.
---@param guild integer its id
function watch.add_guild(guild)
    guilds[guild] = true
end

---@param guild integer its id
---@return boolean
function watch.has_human_of(guild)
    return guilds[guild] == true
end

-- A login arrives on the world thread, and its own event lists the party.
local function on_login(player)
    local guid = play.guid_if_human(player)
    if guid then
        forget(guid)
        look_at(player, false)
    end
end

local function on_weather(zone)
    changed_weather[zone] = humans.count() > 0 or nil
end

---@type Hooks
watch.HOOKS = { player = { [3] = on_login }, server = { [25] = on_weather } }

return watch
