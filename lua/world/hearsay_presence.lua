-- hearsay_presence: where each human is, in what weather, whether they are busy,
-- and which bots could talk to them.
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local counters = require("hearsay_counters")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local listeners = require("hearsay_listeners")
local log = require("hearsay_log")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")

local presence = {}

local FURTHEST_YARDS = 40
local HURT_PERCENT = 50
local ENEMIES_KEPT = 2 -- so that a nemesis is noticed in a crowd of friends
local RENEW_WITHIN_MS = 5500 -- 6 s, less a margin for slow ticks
local WEATHER = { [0] = "fine", [1] = "fog", [3] = "rain", [4] = "rain", [5] = "rain", [90] = "rain",
    [6] = "snow", [7] = "snow", [8] = "snow", [106] = "snow", [22] = "sand", [41] = "sand", [42] = "sand",
    [86] = "thunder" }
local NO_WEATHER = 0xFFFFFFFF

-- The engine has no getter, so weather is known only from a change, or from a human's entering the zone.
local weather_by_zone = {}

---@class Busy what a human has been busy with; times are UTC
---@field is_fighting boolean?
---@field combat_at number?
---@field quest_text_at number?
---@field scene table? as last written, while it has bots in it

---@type table<integer, Busy>
local activities = {}

-- The first look comes a whole interval after loading, since the load before may just have written.
local looked_at, written_at, written = 0, -math.huge, nil

---The hooks below fire for every bot, on any thread.
---@param player Player|nil
---@return Busy|nil activity nil unless it is a human
local function activity_of(player)
    local guid = player and humans.count() > 0 and player:GetGUIDLow()
    if not guid or not humans.is_online(guid) then
        return nil
    end
    activities[guid] = activities[guid] or {}
    return activities[guid]
end

local function on_enter_combat(player)
    local activity = activity_of(player)
    if activity then
        activity.is_fighting, activity.combat_at = true, clock.utc()
    end
end

-- The engine also fires this hook for someone who was not fighting.
local function on_leave_combat(player)
    local activity = activity_of(player)
    if activity and activity.is_fighting then
        activity.is_fighting, activity.combat_at = false, clock.utc()
    end
end

local function on_resurrect(player)
    local activity = activity_of(player)
    if activity then
        activity.combat_at = clock.utc()
    end
end

local function on_quest_text(_, player)
    local activity = activity_of(player)
    if activity then
        activity.quest_text_at = clock.utc()
    end
end

local function on_weather(zone, state)
    weather_by_zone[zone] = WEATHER[state]
end

---@param zone integer
---@return string|nil weather nil if it is not known
function presence.weather_in(zone)
    return weather_by_zone[zone]
end

-- Reading past a packet's end throws through pcall. The packet's size is no guide, because the handlers of
-- all scripts share one copy and its read position. So we first add to that copy as much as we then read.
local function on_weather_packet(packet, player)
    local loss = "a zone's weather is unknown until it changes"
    if player and engine.offers_all(packet, "WriteULong ReadULong", loss) then
        packet:WriteULong(NO_WEATHER)
        on_weather(player:GetZoneId(), packet:ReadULong())
    end
end

---@type Hooks
presence.HOOKS = {
    player = { [33] = on_enter_combat, [34] = on_leave_combat, [36] = on_resurrect },
    server = { [25] = on_weather },
    -- Quest text is gossip, a list of quests, or a quest's details, progress or reward.
    packet = { [0x17D] = on_quest_text, [0x185] = on_quest_text, [0x188] = on_quest_text,
        [0x18B] = on_quest_text, [0x18D] = on_quest_text, [0x2F4] = on_weather_packet },
}

local function can_see_combat(player)
    return engine.offers(player.IsInCombat, "IsInCombat", "bots may chat in the middle of their own fights")
end

local function is_at_leisure(bot)
    return not (can_see_combat(bot) and bot:IsInCombat())
end

local function bots_near(human, yards)
    local found = describe.is_in_flight(human) and {} or listeners.around(human, yards, is_at_leisure)
    local enemies = 0
    for _, listener in ipairs(found) do
        if not listeners.are_allies(human, listener.player) then
            enemies = enemies + 1
            listener.hold = enemies <= ENEMIES_KEPT and listeners.ALWAYS or listeners.IF_ROOM
        end
    end
    return listeners.describe(found)
end

-- What would make this a bad moment for a story.
local function business_of(human)
    return not human:IsAlive() and "dead" or describe.is_in_flight(human) and "flight"
        or human.IsAFK and human:IsAFK() and "away"
        or human.GetHealthPct and human:GetHealthPct() < HURT_PERCENT and "hurt" or nil
end

---@return PresenceRow
local function look_at(human, yards)
    local activity, place = activity_of(human), describe.place(human)
    if can_see_combat(human) then
        activity.is_fighting = human:IsInCombat()
    end
    if activity.is_fighting or not human:IsAlive() then
        activity.combat_at = clock.utc()
    end
    local scene = { who = describe.character(human), place = place, near = bots_near(human, yards),
        busy = business_of(human) }
    activity.scene = scene.near ~= json.empty_array and scene or nil
    return {
        guid = human:GetGUIDLow(),
        weather = weather_by_zone[place.zone],
        combat_at = activity.combat_at,
        quest_text_at = activity.quest_text_at,
        scene = json.encode(scene),
    }
end

local function look_at_all()
    for guid in pairs(activities) do
        activities[guid] = humans.is_online(guid) and activities[guid] or nil
    end
    local rows, yards = {}, math.min(engine.say_range(), FURTHEST_YARDS)
    local present, travelling = humans.in_world()
    for _, human in ipairs(present) do
        if not describe.is_hidden_gm(human) then
            rows[#rows + 1] = log.attempt("presence", look_at, human, yards)
        end
    end
    -- The last row of someone who has left their map would pass for fresh a while longer.
    for _, guid in ipairs(travelling) do
        local scene = activities[guid] and activities[guid].scene
        if scene then
            scene.near, activities[guid].scene = json.empty_array, nil
            rows[#rows + 1] = { guid = guid, scene = json.encode(scene) }
        end
    end
    return rows
end

---World thread only, at every tick. The interval is kept here, since the timer may run a job early.
function presence.update()
    local now = clock.steady()
    if humans.count() == 0 or now - looked_at < settings.presence_interval or connection.state ~= "running"
        or not settings.wants_presence then
        return
    end
    looked_at = now
    local rows = look_at_all()
    local contents = json.encode(rows)
    local can_wait = contents == written and now + settings.presence_interval - written_at <= RENEW_WITHIN_MS
    if rows[1] and not can_wait then
        sql.write_presence(clock.utc(), rows)
        written_at, written = now, contents
        counters.presence_writes = counters.presence_writes + 1
    end
end

return presence
