-- The [script] section of hearsay.conf, which the sidecar publishes in hearsay_control.
-- Do not edit it here: these defaults only cover the time before the first read.
local text = require("hearsay_text")

local settings = {}

local SECOND, MINUTE, HOUR, DAY = 1000, 60000, 3600000, 86400000

---Mirrors pipeline/settings/settings.def; a test compares the two. Durations are in milliseconds.
settings.RANGES = {
    near_yards = { default = 100, least = 1, most = 533 },
    witness_yards = { default = 40, least = 1, most = 100 },
    witness_count = { default = 8, least = 0, most = 40 },
    budget_rows = { default = 450, least = 1, most = 100000 },
    budget_window = { default = 10 * MINUTE, least = 10 * SECOND, most = HOUR },
    common_percent = { default = 40, least = 0, most = 100 },
    minor_percent = { default = 70, least = 0, most = 100 },
    commands_per_poll = { default = 10, least = 1, most = 100 },
    poll_interval = { default = 250, least = 50, most = MINUTE },
    idle_poll_interval = { default = 5 * SECOND, least = 50, most = MINUTE },
    presence_interval = { default = 2 * SECOND, least = 2 * SECOND, most = 5 * SECOND },
    typed_lines = { default = 15, least = 1, most = 1000 },
    typed_window = { default = 30 * SECOND, least = SECOND, most = HOUR },
    greeting_delay = { default = 8 * SECOND, least = 0, most = 45 * SECOND },
    abandon_after = { default = DAY, least = MINUTE, most = 365 * DAY },
}

---The script's share of [pool]. A switch is 0 or 1.
settings.POOL_RANGES = {
    enabled = { default = 0, least = 0, most = 1 },
    poll_interval = { default = 250, least = 50, most = 5 * SECOND },
    snapshot_interval = { default = 250, least = 50, most = 5 * SECOND },
    commands_per_poll = { default = 8, least = 1, most = 1000 },
    max_bots = { default = 40, least = 1, most = 10000 },
    reject_stale_versions = { default = 1, least = 0, most = 1 },
    slow_tick = { default = 150, least = 60, most = 10 * SECOND },
    abandon_after = { default = MINUTE, least = 5 * SECOND, most = HOUR },
}
settings.pool = {}

---What the script says by itself, until the sidecar hands over the topics script.*.
settings.words = {
    no_tables = "hearsay is not set up on this realm yet, so that did nothing."
        .. " An admin can run: hearsay doctor",
    not_recorded = "hearsay is not running, so that did nothing. Please try again when it is back.",
    silent = "hearsay is not answering just now. If that was .hs peace, .hs quiet or .hs forget,"
        .. " it takes effect when hearsay is back.",
    too_fast = "That is too many .hs lines at once. That one did nothing, nor will more for a moment.",
    prefix = "On this realm, orders to bots start with {prefix}, as in: {prefix}follow",
    letter = "A letter",
}

local function fill(values, ranges, control, prefix)
    for key, range in pairs(ranges) do
        local row = control[prefix .. key]
        local value = row and row.value:match("^%-?%d+$") and tonumber(row.value)
        values[key] = math.max(range.least, math.min(range.most, value or range.default))
    end
end

---Sets `settings.<key>` and `settings.pool.<key>`. Anything but a whole number gives the default.
---@param control table<string, {value: string}> the rows of hearsay_control, by name
function settings.apply(control)
    fill(settings, settings.RANGES, control, "script.")
    fill(settings.pool, settings.POOL_RANGES, control, "script.pool.")
    -- What the sidecar has no use for is not written.
    for _, key in ipairs({ "wants_chat", "wants_play", "wants_presence", "withholds" }) do
        local row = control["script." .. key]
        settings[key] = not row or row.value ~= "0"
    end
    settings.wants_stories = (control["script.wants_stories"] or {}).value == "1"
    for name, row in pairs(control) do
        local key = name:match("^script%.words%.(.+)$")
        if key then
            settings.words[key] = text.chat_line(row.value)
        end
    end
    settings.not_talk = {}
    for index = 1, math.huge do
        local row = control["script.not_talk." .. index]
        if not row or row.value == "" then
            break
        end
        settings.not_talk[index] = row.value
    end
end

settings.apply({})

return settings
