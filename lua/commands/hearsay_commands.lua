-- One poll of hearsay_commands. Fresh speech, expired speech and mail are read apart,
-- so that a heap of one cannot hold back another.
local Mail = require("hearsay_mail")
local Marks = require("hearsay_marks")
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local counters = require("hearsay_counters")
local db = require("hearsay_db")
local humans = require("hearsay_humans")
local kinds = require("hearsay_command_kinds")
local layout = require("hearsay_layout")
local links = require("hearsay_links")
local log = require("hearsay_log")
local pins = require("hearsay_pins")
local settings = require("hearsay_settings")
local sql = require("hearsay_sql")
local text = require("hearsay_text")

local commands = {}

local SAID = "said"
local EXPIRED_PER_POLL = 200
local LONGEST_LINKED_TEXT = 1000 -- bytes; one without links is cut to a single line
local LONGEST_EXPIRY_MS = 3600000 -- of feed.speech_expiry

-- With this many marks not landed the queue has stalled, and more work would only lengthen it.
local MOST_MARKS = 1000

---@type {boot: Boot, marks: Marks, mail: Mail}|nil
local current

---@type table<string, number> when each command with a delay is due, by its id
local due_at = {}

local function must_wait(command)
    local kind = kinds[command.kind]
    local own, asked = kind and kind.delay and kind.delay(command), links.delay(command.links)
    local delay = own and asked and math.max(own, asked) or own or asked
    due_at[command.id] = delay and (due_at[command.id] or clock.steady() + delay)
    return delay and clock.steady() < due_at[command.id]
end

-- Adds the ids of the commands that still wait, so that a poll passes over them.
local function with_waiting(ids)
    local now = clock.steady()
    for id, due in pairs(due_at) do
        if now < due then
            ids[#ids + 1] = id
        elseif now - due > LONGEST_EXPIRY_MS then
            due_at[id] = nil
        end
    end
    return ids
end

local function paragraphs_of(command, kind, size)
    local paragraphs = {}
    for part in command.text:gmatch(kind.paragraphs and "[^\n]+" or ".+") do
        local words = #paragraphs < (kind.paragraphs or 1) and text.chat_line(part, size) or ""
        paragraphs[#paragraphs + 1] = words ~= "" and words or nil
    end
    return paragraphs
end

local function speak(command, kind, line)
    local named, places = links.read(command.links, line.listener and line.listener:GetLevel())
    line.parts = layout.lines(paragraphs_of(command, kind, command.links and LONGEST_LINKED_TEXT), named)
    local refusal = kind.deliver(line)
    if not refusal and line.listener and not line.except[line.listener:GetGUIDLow()] then
        log.attempt("pinning", pins.show, line.listener, places)
    end
    return refusal or SAID
end

---@return string outcome SAID, or why nothing was
local function deliver(command)
    local kind = kinds[command.kind]
    local line = { subject = command.subject, except = links.exceptions(command.links) }
    local speaker, listener = tonumber(command.speaker_guid or 0), tonumber(command.target_guid or 0)
    if tonumber(command.id) <= current.boot.doubtful_up_to then
        return "an earlier load of the script may have said it"
    elseif not kind then
        return "this version of the script does not know the kind"
    elseif kind.needs.text and text.chat_line(command.text) == "" then
        return "nothing to say"
    end
    if kind.needs.speaker then
        line.speaker = speaker ~= 0 and humans.find_player(speaker)
        if not line.speaker then
            return speaker ~= 0 and "the speaker is offline" or "no speaker given"
        elseif not humans.is_bot(line.speaker) then
            return "the speaker is not a bot"
        end
    end
    if kind.needs.listener or kind.needs.speaker and listener ~= 0 then
        line.listener = listener ~= 0 and humans.find_player(listener)
        if not line.listener then
            return listener ~= 0 and "the listener is offline" or "no listener given"
        elseif kind.needs.listener and humans.is_bot(line.listener) then
            return "the listener is a bot"
        elseif kind.needs.listener and line.except[listener] then
            return "the listener is excepted"
        end
    end
    return speak(command, kind, line)
end

local function carry_out()
    local marks, limit = current.marks, settings.commands_per_poll
    local _, travelling = humans.in_world()
    local lines = sql.fresh_speech(with_waiting(marks:ids()), travelling, limit)
    for _, command in ipairs(lines) do
        if not must_wait(command) then
            local outcome = log.attempt("speaking", deliver, command) or "the engine raised an error"
            counters.spoken = counters.spoken + (outcome == SAID and 1 or 0)
            marks:finish(command.id, outcome == SAID and "done" or "dropped", outcome)
        end
    end
    if db.has("mail") then
        current.mail:poll(limit, limit - #lines)
    end
    if #marks:ids() < MOST_MARKS - EXPIRED_PER_POLL - limit then
        for _, id in ipairs(sql.expired_speech(marks:ids(), EXPIRED_PER_POLL)) do
            marks:finish(id, "dropped", "expired")
        end
    end
end

---World thread only. With nothing to do, this is one read.
function commands.poll()
    if not connection.is_caught_up() then
        return
    end
    if not current or current.boot ~= connection.boot then
        local marks = Marks.new()
        current = { boot = connection.boot, marks = marks, mail = Mail.new(connection.boot, marks) }
    end
    current.marks:forget_landed()
    local has_commands = sql.has_commands()
    if has_commands == false then
        current.boot.doubtful_up_to = 0
    elseif has_commands and #current.marks:ids() < MOST_MARKS then
        log.attempt("commands", carry_out)
    end
    current.marks:send()
end

---The next load will not remember our marks, so any that may have been lost go out once more.
function commands.close()
    if current and current.boot == connection.boot then
        current.marks:send(true)
    end
end

return commands
