-- hearsay's in-game script. This file connects the other modules to the engine: hooks, and one timer.
-- No other file starts anything when loaded, so the order of loading does not matter.
local attention = require("hearsay_attention")
local census = require("hearsay_census")
local channels = require("hearsay_channels")
local clock = require("hearsay_clock")
local commands = require("hearsay_commands")
local connection = require("hearsay_connection")
local doings = require("hearsay_doings")
local event_kinds = require("hearsay_event_kinds")
local hooks = require("hearsay_hooks")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local outbox = require("hearsay_outbox")
local play = require("hearsay_play")
local pool = require("hearsay_pool")
local presence = require("hearsay_presence")
local pulse = require("hearsay_pool_pulse")
local settings = require("hearsay_settings")
local stories = require("hearsay_stories")
local typed = require("hearsay_typed")
local watch = require("hearsay_watch")

local TICK_MS = 50
local FOREVER = 0
local SHUTDOWN, STATE_CLOSING, SCRIPTS_LOADED = 15, 16, 33

local function close()
    log.attempt("writing events", outbox.flush)
    log.attempt("commands", commands.close)
    log.attempt("stories", stories.close)
    log.attempt("the pool", pool.close)
    connection.close()
end

local function check_interval()
    return connection.state == "starting" and TICK_MS or 5000
end

local function flush_interval()
    return humans.count() > 0 and TICK_MS or 1000
end

local function poll_interval()
    return humans.count() > 0 and settings.poll_interval or settings.idle_poll_interval
end

-- The jobs run in this order, on the world thread. `every` is in milliseconds, or a function that gives them.
local JOBS = {
    { name = "clock", every = TICK_MS, run = clock.utc },
    { name = "checking the database", every = check_interval, run = connection.check },
    { name = "finding humans", every = 1000, run = humans.refresh },
    { name = "watching play", every = watch.interval, run = watch.update },
    { name = "play", every = 0, run = play.update },
    { name = "writing events", every = flush_interval, run = outbox.flush },
    { name = "typed commands", every = 0, run = typed.warn_if_unheard },
    { name = "presence", every = 0, run = presence.update },
    { name = "commands", every = poll_interval, run = commands.poll },
    { name = "attention", every = 0, run = attention.update },
    { name = "the pool", every = pool.interval, run = pool.poll },
    { name = "stories", every = 250, run = stories.update },
    { name = "the pool's pulse", every = 0, run = pulse.update },
    { name = "heartbeat", every = 10000, run = connection.beat, last_run = 0 },
}

local function tick()
    local now = clock.steady()
    for _, job in ipairs(JOBS) do
        local interval = type(job.every) == "function" and job.every() or job.every
        -- Half a tick of slack, or a timer that is 1 ms early would cost a whole tick.
        if not job.last_run or now - job.last_run >= interval - TICK_MS / 2 then
            job.last_run = now
            log.attempt(job.name, job.run)
        end
    end
end

-- The roster comes first, since the budget of a login depends on it.
hooks.register("finding humans", humans.HOOKS)
hooks.register("presence", presence.HOOKS)
hooks.register("watching play", watch.HOOKS)
hooks.register("play", doings.HOOKS)
hooks.register("the census", census.HOOKS)
hooks.register("channels", channels.HOOKS)
hooks.register("channels", { server = { [SCRIPTS_LOADED] = function()
    hooks.register("channels", channels.LAST_HOOKS)
end } })
hooks.register("closing", { server = { [SHUTDOWN] = outbox.flush, [STATE_CLOSING] = close } })
-- At a stop, the maps are gone before the state closes.
hooks.register("stories", { server = { [SHUTDOWN] = stories.close } })
for name, kind in pairs(event_kinds) do
    hooks.register(name, kind.hooks, function(happening)
        return outbox.record(name, kind, happening)
    end)
end
log.attempt("finding humans", humans.find_all)
log.attempt("the census", census.find_all)
CreateLuaEvent(function()
    log.attempt("timer", tick)
end, TICK_MS, FOREVER)
