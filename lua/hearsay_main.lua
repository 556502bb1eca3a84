-- hearsay's in-game script. This file connects the other modules to the engine: hooks, and one timer.
-- It is the only one that does anything when loaded, so the order of loading does not matter.
local attention = require("hearsay_attention")
local chat = require("hearsay_chat")
local clock = require("hearsay_clock")
local commands = require("hearsay_commands")
local console = require("hearsay_console")
local engine = require("hearsay_engine")
local events = require("hearsay_events")
local humans = require("hearsay_humans")
local link = require("hearsay_link")
local log = require("hearsay_log")
local outbox = require("hearsay_outbox")
local pool = require("hearsay_pool")
local presence = require("hearsay_presence")
local pulse = require("hearsay_pool_pulse")
local settings = require("hearsay_settings")
local weather = require("hearsay_weather")

local TICK_MS = 50
local FOREVER = 0
local PACKET_SENT = 7

local function close()
    log.attempt("writing events", outbox.flush)
    log.attempt("commands", commands.close)
    log.attempt("the pool", pool.close)
    link.close()
end

-- A hook that `may_take` a line keeps it from the game when its handler returns true.
local PLAYER_HOOKS = {
    { id = 3, name = "login", handler = events.on_login },
    { id = 4, name = "logout", handler = events.on_logout },
    { id = 6, name = "killed by a player", handler = events.on_killed_by_player },
    { id = 7, name = "kill", handler = events.on_kill },
    { id = 8, name = "killed by a creature", handler = events.on_killed_by_creature },
    { id = 18, name = "say", handler = chat.on_say, may_take = true },
    { id = 19, name = "whisper", handler = chat.on_whisper, may_take = true },
    { id = 20, name = "party chat", handler = chat.on_party, may_take = true },
    { id = 28, name = "map change", handler = humans.arrived },
    { id = 33, name = "entering combat", handler = presence.on_enter_combat },
    { id = 34, name = "leaving combat", handler = presence.on_leave_combat },
    { id = 36, name = "resurrection", handler = presence.on_resurrect },
    { id = 42, name = "typed command", handler = console.on_command, may_take = true },
    { id = 58, name = "pet kill", handler = events.on_pet_kill },
}

local SERVER_HOOKS = {
    { id = 15, name = "shutdown", handler = outbox.flush },
    { id = 16, name = "closing", handler = close },
    { id = 25, name = "weather", handler = weather.on_change },
}

-- By the opcode of a packet to a client.
local PACKET_HOOKS = {
    { id = 0x17D, name = "gossip", handler = presence.on_quest_text },
    { id = 0x185, name = "quest list", handler = presence.on_quest_text },
    { id = 0x188, name = "quest details", handler = presence.on_quest_text },
    { id = 0x18B, name = "quest progress", handler = presence.on_quest_text },
    { id = 0x18D, name = "quest reward", handler = presence.on_quest_text },
    { id = 0x2F4, name = "weather packet", handler = weather.on_packet },
}

local function check_interval()
    return link.state == "starting" and TICK_MS or 5000
end

local function flush_interval()
    return humans.count() > 0 and TICK_MS or 1000
end

local function poll_interval()
    return humans.count() > 0 and settings.poll_interval or settings.idle_poll_interval
end

-- In this order, on the world thread. `every` is in milliseconds, or a function that gives them.
local JOBS = {
    { name = "clock", every = TICK_MS, run = clock.utc },
    { name = "checking the database", every = check_interval, run = link.check },
    { name = "finding humans", every = 1000, run = humans.refresh },
    { name = "writing events", every = flush_interval, run = outbox.flush },
    { name = "typed commands", every = 0, run = console.warn_if_unheard },
    { name = "presence", every = 0, run = presence.update },
    { name = "commands", every = poll_interval, run = commands.poll },
    { name = "attention", every = 0, run = attention.update },
    { name = "the pool", every = pool.interval, run = pool.poll },
    { name = "the pool's pulse", every = 0, run = pulse.update },
    { name = "heartbeat", every = 10000, run = link.beat, last_run = 0 },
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

-- No `shots` argument: a handler that the engine retires crashes the server.
local function register(register_event, hooks)
    for _, hook in ipairs(hooks) do
        local handler = log.guard(hook.name, hook.handler, hook.may_take)
        log.attempt("registering " .. hook.name, register_event, hook.id, handler)
    end
end

local function register_packet_event(opcode, handler)
    local loss = "quest text goes unnoticed, and a zone's weather is unknown until it changes"
    if engine.offers(RegisterPacketEvent, "RegisterPacketEvent", loss) then
        RegisterPacketEvent(opcode, PACKET_SENT, handler)
    end
end

register(RegisterPlayerEvent, PLAYER_HOOKS)
register(RegisterServerEvent, SERVER_HOOKS)
register(register_packet_event, PACKET_HOOKS)
log.attempt("finding humans", humans.find_all)
CreateLuaEvent(log.guard("timer", tick), TICK_MS, FOREVER)
