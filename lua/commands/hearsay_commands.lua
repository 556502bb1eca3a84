-- One poll of hearsay_commands. Fresh speech, expired speech and mail are read apart,
-- so that a heap of one cannot hold back another.
local Mail = require("hearsay_mail")
local Marks = require("hearsay_marks")
local counters = require("hearsay_counters")
local greeting = require("hearsay_greeting")
local humans = require("hearsay_humans")
local link = require("hearsay_link")
local log = require("hearsay_log")
local settings = require("hearsay_settings")
local speech = require("hearsay_speech")
local sql = require("hearsay_sql")

local commands = {}

local EXPIRED_PER_POLL = 200

-- With this many marks not landed the queue has stalled, and more work would only lengthen it.
local MOST_MARKS = 1000

---@type {boot: Boot, marks: Marks, mail: Mail}|nil
local current

local function say(command)
    local marks = current.marks
    if tonumber(command.id) <= current.boot.doubtful_up_to then
        return marks:finish(command.id, "dropped", "an earlier load of the script may have said it")
    end
    local succeeded, refusal = log.attempt("speaking", speech.deliver, command)
    if succeeded and not refusal then
        counters.spoken = counters.spoken + 1
        marks:finish(command.id, "done", "said")
    else
        marks:finish(command.id, "dropped", refusal or "the engine raised an error")
    end
end

local function carry_out()
    local marks, limit = current.marks, settings.commands_per_poll
    local lines = sql.fresh_speech(greeting.with_held(marks:ids()), humans.travelling(), limit)
    for _, command in ipairs(lines) do
        if not greeting.hold(command) then
            say(command)
        end
    end
    if current.boot.can_mail then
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
    if not link.is_caught_up() then
        return
    end
    if not current or current.boot ~= link.boot then
        local marks = Marks.new()
        current = { boot = link.boot, marks = marks, mail = Mail.new(link.boot, marks) }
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
    if current and current.boot == link.boot then
        current.marks:send(true)
    end
end

return commands
