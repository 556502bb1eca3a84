-- Makes the game match the directions of the live stories, and reports what becomes of each. A direction is a
-- line: a verb and whole numbers. Whatever was done for one is undone when the line goes, when nobody tends
-- its story any more, and when this load of the script ends. World thread only.
local budget = require("hearsay_budget")
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local db = require("hearsay_db")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local log = require("hearsay_log")
local outbox = require("hearsay_outbox")
local pulse = require("hearsay_pool_pulse")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")

local stories = {}

---@class Part what one direction stands for in the game
---@field story string
---@field verb StoryVerb
---@field numbers integer[] the first tells it from the story's other parts of that verb
---@field news string|nil as last reported
---@field reported_at number|nil

---@class StoryVerb
---@field least_numbers integer
---@field most integer parts at once, of all stories
---@field needs table<string, string> the engine's calls, by class
---@field tend fun(part: Part, now: number): string|nil gives news for as long as that holds
---@field undo fun(part: Part, goes_on: boolean) `goes_on` if the next load will take the story up

---@type table<string, StoryVerb>
local VERBS = {
    gone = require("hearsay_story_townsfolk"),
    raider = require("hearsay_story_raiders"),
    rival = require("hearsay_story_rival"),
}

local READ_MS, REPORT_AGAIN_MS, SLOW_FOR_MS = 1000, 10000, 10000
local LARGEST_NUMBER = 2 ^ 31 - 1

---@type table<string, Part> by story, verb and first number
local parts = {}

---@type table<string, Part> for the stories that this load has given up, by id; only their news is kept up
local given_up = {}

local read_at, tried_at, slow_since, has_read = -math.huge, -math.huge, nil, false

-- A write can be lost unseen, so news is repeated until the sidecar has changed the direction.
local function report(part, news, now)
    if news and (news ~= part.news or now - part.reported_at >= REPORT_AGAIN_MS)
        and outbox.admit(budget.ESSENTIAL) then
        part.news, part.reported_at = news, now
        outbox.add("story", json.encode({ story = tonumber(part.story), news = news,
            part = part.numbers and part.numbers[1] }))
    end
end

local function undo_all_but(wanted, goes_on)
    for key, part in pairs(parts) do
        if not wanted[key] or given_up[part.story] then
            parts[key] = nil
            log.attempt("clearing a story away", part.verb.undo, part, goes_on)
        end
    end
end

local function give_up(story, news)
    given_up[story] = given_up[story] or { story = story, why = news }
end

local function is_able(verb)
    local has_all = engine.offers(GetMapById and PerformIngameSpawn, "PerformIngameSpawn",
        "no story is played")
    for class, names in pairs(verb.needs) do
        has_all = engine.offers_all(_G[class] or {}, names, "some stories cannot be played") and has_all
    end
    return has_all
end

---@return Part|nil
local function part_from(story, line)
    local verb, numbers = VERBS[line:match("^%a+")], {}
    for digits in line:gmatch(" (%-?%d+)") do
        numbers[#numbers + 1] = math.max(-LARGEST_NUMBER, math.min(tonumber(digits), LARGEST_NUMBER))
    end
    local is_sound = verb and #numbers >= verb.least_numbers and numbers[1] >= 0 and is_able(verb)
    return is_sound and { story = story, verb = verb, numbers = numbers } or nil
end

local function follow(rows)
    local wanted, counts, is_live = {}, {}, {}
    for _, row in ipairs(rows) do
        is_live[row.id] = true
        if tonumber(row.age_ms) > GetCurrTime() then
            give_up(row.id, "restarted")
        end
        for line in (given_up[row.id] and "" or row.directions):gmatch("[^\n]+") do
            local part = part_from(row.id, line)
            local count = part and (counts[part.verb] or 0) + 1
            if part and count <= part.verb.most then
                local key = row.id .. " " .. line:match("^%a+") .. " " .. part.numbers[1]
                parts[key], counts[part.verb], wanted[key] = parts[key] or part, count, true
                parts[key].numbers = part.numbers
            else
                log.problem("stories", "story " .. row.id .. " has a direction that cannot be carried out")
                give_up(row.id, "unable")
            end
        end
    end
    undo_all_but(wanted, false)
    for story in pairs(given_up) do
        given_up[story] = is_live[story] and given_up[story] or nil
    end
end

-- Directions that cannot be read stand until the sidecar would count as gone.
local function read_directions(now)
    tried_at = now
    local rows = {}
    if settings.wants_stories and connection.is_caught_up() and db.has("stories")
        and (humans.count() > 0 or next(parts) or next(given_up) or not has_read) then
        rows = sql.stories(settings.pool.abandon_after)
        has_read = has_read or rows ~= nil
    end
    if rows or now - read_at > settings.pool.abandon_after then
        read_at = rows and now or read_at
        follow(rows or {})
    end
end

local function mind_the_tick(now)
    pulse.switch("stories", next(parts) ~= nil)
    slow_since = pulse.is_slow() and (slow_since or now) or nil
    for _, part in pairs(slow_since and now - slow_since >= SLOW_FOR_MS and parts or {}) do
        give_up(part.story, "slow")
    end
end

function stories.update()
    local now = clock.steady()
    if now - tried_at >= READ_MS then
        read_directions(now)
    end
    mind_the_tick(now)
    for _, part in pairs(parts) do
        local news = not given_up[part.story] and log.attempt("a story", part.verb.tend, part, now)
        if news == "unable" then
            give_up(part.story, news)
        else
            report(part, news, now)
        end
    end
    for _, story in pairs(given_up) do
        report(story, story.why, now)
    end
end

---At a reload or a stop. After a reload the next load finds the directions, and sets the stage anew.
function stories.close()
    undo_all_but({}, true)
end

return stories
