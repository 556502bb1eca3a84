-- Every SQL statement of the script.
--
-- A missing table, an unknown column or a syntax error aborts the game server. So nothing runs until
-- sql.probe() has seen the columns in USED, and values enter a statement only through the functions
-- under "Literals". Writes are queued. Reads block the world, so call them from the timer only.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local log = require("hearsay_log")

local sql = {}

local USED = {
    ours = {
        hearsay_events = "happened_at kind payload dedupe_key",
        hearsay_commands = "id kind speaker_guid target_guid subject text copper state outcome expires_at"
            .. " created_at boot",
        hearsay_control = "name value updated_at",
        hearsay_heartbeat = "id boot version beat_at game_clock humans abilities counters",
    },
    presence = { hearsay_presence = "guid seen_at weather combat_at quest_text_at scene" },
    mail = { mail = "receiver body", characters = "guid name" },
}

local READ_LIMIT_MS = 50
local PROBE_LIMIT_MS = 200 -- the first look at information_schema loads the server's dictionary
local SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS = 500, 16000

---The outcome of a mail that was handed to the game.
sql.SENT = "sent"

---Which sets of USED the last probe found complete.
local found = {}

-- Literals

local HEX = {}
for byte = 0, 255 do
    HEX[string.char(byte)] = string.format("%02x", byte)
end

local function quoted(value)
    return "_utf8mb4 x'" .. value:gsub(".", HEX) .. "'"
end

-- Ids stay strings of digits, because a Lua number cannot hold every BIGINT.
local function whole(value)
    local digits = type(value) == "number" and string.format("%.0f", value) or value
    return (assert(digits:match("^%d+$"), "not a whole number"))
end

local function datetime(utc_ms)
    local date = os.date("!%Y-%m-%d %H:%M:%S", math.floor(utc_ms / 1000))
    return quoted(string.format("%s.%03.0f", date, utc_ms % 1000))
end

local function or_null(literal, value)
    return value and literal(value) or "NULL"
end

-- An empty list would be a syntax error; no id or guid is 0.
local function list(values, literal)
    local literals = {}
    for index, value in ipairs(values) do
        literals[index] = literal(value)
    end
    return "(" .. table.concat(literals, ", ") .. (#values == 0 and "0)" or ")")
end

-- Running statements

---@param needs string|nil the set of USED that it touches; "ours" unless given
local function write(statement, needs)
    assert(found[needs or "ours"], "the tables have not been found")
    CharDBExecute(statement)
end

---@class Read
---@field name string reads of one name back off together
---@field columns string[] each "expression AS name" or a bare name; the first is never NULL
---@field from string? the rest of the statement, up to LIMIT
---@field limit integer?
---@field needs string|false|nil the set of USED that it touches; "ours" unless given
---@field limit_ms integer?

local pauses = {}

local function note_speed(name, was_good)
    if was_good then
        pauses[name] = nil
        return
    end
    local length = pauses[name] and math.min(pauses[name].length * 2, LONGEST_PAUSE_MS) or SHORTEST_PAUSE_MS
    pauses[name] = { length = length, ends_at = clock.steady() + length }
    counters.slow_reads = counters.slow_reads + 1
    log.problem("database", "reading " .. name .. " was slow or failed; backing off")
end

local function rows_of(result, columns)
    local rows = {}
    repeat
        if not result:IsNull(0) then
            local row = {}
            for index, column in ipairs(columns) do
                if not result:IsNull(index - 1) then
                    row[column:match("[%w_]+$")] = result:GetString(index - 1)
                end
            end
            rows[#rows + 1] = row
        end
    until not result:NextRow()
    return rows
end

---The engine answers nil both for "no rows" and for "failed", and mistaking one for the other would
---pay a mail twice. So every read starts with a row of NULLs, which rows_of() leaves out again.
---@param query Read
---@return table<string, string>[]|nil rows nil if the read failed or is backing off
local function read(query)
    assert(query.needs == false or found[query.needs or "ours"], "the tables have not been found")
    local started = clock.steady()
    if pauses[query.name] and started < pauses[query.name].ends_at then
        return nil
    end
    local limit_ms = query.limit_ms or READ_LIMIT_MS
    local result = CharDBQuery("SELECT /*+ MAX_EXECUTION_TIME(" .. whole(limit_ms) .. ") */ NULL"
        .. (", NULL"):rep(#query.columns - 1) .. " UNION ALL (SELECT " .. table.concat(query.columns, ", ")
        .. " " .. (query.from or "") .. " LIMIT " .. whole(query.limit or 1) .. ")")
    note_speed(query.name, result and clock.steady() - started < limit_ms)
    return result and rows_of(result, query.columns)
end

local function read_one(query)
    local rows = read(query)
    return rows and rows[1]
end

local function read_ids(query)
    query.columns = { "id" }
    local rows = read(query)
    for index, row in ipairs(rows or {}) do
        rows[index] = row.id
    end
    return rows
end

-- The schema, the settings and the heartbeat

local PROBE = { name = "the schema", needs = false, limit = 1000, limit_ms = PROBE_LIMIT_MS }
do
    local tables, columns = {}, {}
    for _, set in pairs(USED) do
        for name, names in pairs(set) do
            tables[#tables + 1] = "'" .. name .. "'"
            columns[#columns + 1] = names:gsub("%S+", "'%0'"):gsub(" ", ", ")
        end
    end
    PROBE.columns = { "TABLE_NAME AS owner", "COLUMN_NAME AS name" }
    PROBE.from = "FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE() AND TABLE_NAME IN "
        .. list(tables, tostring) .. " AND COLUMN_NAME IN " .. list(columns, tostring)
end

local function is_complete(set, present)
    for name, names in pairs(set) do
        for column in names:gmatch("%S+") do
            if not present[name .. "." .. column] then
                return false
            end
        end
    end
    return true
end

-- Named locks, which touch no table and end with their connection. sidecar/install/teardown.c has the
-- same names.
local function lock_name(what)
    return "CONCAT('hearsay.', LEFT(SHA2(CONCAT(DATABASE(), '/', " .. what .. "), 256), 40))"
end

-- Never NULL. It does not wait, and any of the game's connections may be the holder.
local function hold(name)
    return "COALESCE(IS_USED_LOCK(" .. name .. "), GET_LOCK(" .. name .. ", 0), 0)"
end

---Whether `hearsay uninstall` is about to drop the tables. It first shows that this game is up, so that
---of the two, one always sees the other.
---@return boolean|nil
function sql.is_asked_to_stop()
    local row = read_one({
        name = "the stop lock",
        needs = false,
        columns = { "IF(" .. hold(lock_name("'game'")) .. " >= 0, IS_USED_LOCK(" .. lock_name("'stop'")
            .. ") IS NOT NULL, 1) AS is_held" },
    })
    return row and row.is_held ~= "0"
end

---No statement touches a table again until a probe has found it.
function sql.forget_tables()
    found = {}
end

---Looks for our tables, and for the game's tables that mail needs.
---@return {ours: boolean, presence: boolean, mail: boolean}|nil
function sql.probe()
    local rows = read(PROBE)
    if not rows then
        return nil
    end
    local present = {}
    for _, row in ipairs(rows) do
        present[row.owner .. "." .. row.name] = true
    end
    for name, set in pairs(USED) do
        found[name] = is_complete(set, present)
    end
    return found
end

---@return table<string, {value: string, age_seconds: string?}>|nil rows of hearsay_control, by name
function sql.control()
    local rows = read({
        name = "the settings",
        columns = { "name", "value", "TIMESTAMPDIFF(SECOND, updated_at, UTC_TIMESTAMP()) AS age_seconds" },
        from = "FROM hearsay_control WHERE name IN ('schema', 'sidecar') OR name LIKE 'script.%'",
        limit = 200,
    })
    local by_name = {}
    for _, row in ipairs(rows or {}) do
        by_name[row.name] = row
    end
    return rows and by_name
end

---What a new load needs: an id that no other load had, and what the one before left behind.
---Its lock tells `hearsay uninstall` that the last heartbeat is not the last word, before we queue anything.
---@return {uuid: string, last_command: string?, last_counters: string?, last_beat_age_ms: string?}|nil
function sql.beginning()
    return read_one({
        name = "the last heartbeat",
        columns = {
            "UUID() AS uuid",
            "(SELECT MAX(id) FROM hearsay_commands) AS last_command",
            "(SELECT counters FROM hearsay_heartbeat WHERE id = 1) AS last_counters",
            "(SELECT TIMESTAMPDIFF(MICROSECOND, beat_at, UTC_TIMESTAMP(3)) DIV 1000 FROM hearsay_heartbeat"
                .. " WHERE id = 1) AS last_beat_age_ms",
            hold(lock_name("'after ', COALESCE(last.boot, '')")) .. " AS announced",
        },
        from = "FROM (SELECT MAX(boot) AS boot FROM hearsay_heartbeat WHERE id = 1) AS last",
    })
end

---@param beat {boot: string, version: string, utc: number, humans: integer, abilities: string,
---             counters: string}
function sql.write_heartbeat(beat)
    local values = list({ "1", quoted(beat.boot), quoted(beat.version), "UTC_TIMESTAMP(3)",
        datetime(beat.utc), whole(beat.humans), quoted(beat.abilities), quoted(beat.counters) }, tostring)
    write("INSERT INTO hearsay_heartbeat"
        .. " (id, boot, version, beat_at, game_clock, humans, abilities, counters) VALUES " .. values
        .. " ON DUPLICATE KEY UPDATE boot = VALUES(boot), version = VALUES(version),"
        .. " beat_at = VALUES(beat_at), game_clock = VALUES(game_clock), humans = VALUES(humans),"
        .. " abilities = VALUES(abilities), counters = VALUES(counters)")
end

---@return string|nil boot of the last heartbeat that reached the table
function sql.heartbeat_boot()
    local row = read_one({
        name = "the heartbeat",
        columns = { "boot" },
        from = "FROM hearsay_heartbeat WHERE id = 1",
    })
    return row and row.boot
end

-- Events

---The engine sends a statement again after a lost connection; the key makes that harmless.
---Not an upsert, which would then wait for rows that the sidecar has locked.
---@param boot string
---@param events {serial: integer, utc: number, kind: string, payload: string}[]
function sql.write_events(boot, events)
    local rows = {}
    for index, event in ipairs(events) do
        rows[index] = list({ datetime(event.utc), quoted(event.kind), quoted(event.payload),
            quoted(boot .. "-" .. whole(event.serial)) }, tostring)
    end
    assert(#rows > 0, "no events")
    write("INSERT IGNORE INTO hearsay_events (happened_at, kind, payload, dedupe_key) VALUES "
        .. table.concat(rows, ", "))
end

-- Presence

---@class PresenceRow
---@field guid integer
---@field weather string?
---@field combat_at number?
---@field quest_text_at number?
---@field scene string

---A time that this load of the script does not know stays as an earlier one wrote it.
---@param utc number
---@param presences PresenceRow[]
function sql.write_presence(utc, presences)
    local rows = {}
    for index, row in ipairs(presences) do
        rows[index] = list({ whole(row.guid), datetime(utc), or_null(quoted, row.weather),
            or_null(datetime, row.combat_at), or_null(datetime, row.quest_text_at), quoted(row.scene) },
            tostring)
    end
    assert(#rows > 0, "no humans")
    write("INSERT INTO hearsay_presence (guid, seen_at, weather, combat_at, quest_text_at, scene) VALUES "
        .. table.concat(rows, ", ") .. " ON DUPLICATE KEY UPDATE seen_at = VALUES(seen_at),"
        .. " weather = VALUES(weather), combat_at = COALESCE(VALUES(combat_at), combat_at),"
        .. " quest_text_at = COALESCE(VALUES(quest_text_at), quest_text_at), scene = VALUES(scene)",
        "presence")
end

-- Commands

---@class Command
---@field id string
---@field kind string
---@field speaker_guid string?
---@field target_guid string?
---@field subject string?
---@field text string
---@field copper string
---@field outcome string?
---@field boot string?
---@field created_at string

local COMMAND_COLUMNS = { "id", "kind", "speaker_guid", "target_guid", "subject", "LEFT(text, 8000) AS text",
    "copper", "outcome", "boot", "created_at" }
local UNFINISHED = "state IN ('pending', 'claimed')"
local BY_STATE = "FROM hearsay_commands FORCE INDEX (by_state) WHERE "
local NEWEST_PENDING = "FROM (SELECT " .. USED.ours.hearsay_commands:gsub(" ", ", ") .. " " .. BY_STATE
    .. "state = 'pending' ORDER BY id DESC LIMIT 500) AS newest WHERE "

local function read_commands(name, from, limit)
    return read({ name = name, columns = COMMAND_COLUMNS, from = from, limit = limit })
end

-- Behind a very large heap of other rows, the oldest that match cannot be reached in the time allowed.
local function read_pending(name, where, limit)
    where = "state = 'pending' AND " .. where .. " ORDER BY id"
    return read_commands(name, BY_STATE .. where, limit)
        or read_commands("the newest " .. name, NEWEST_PENDING .. where, limit) or {}
end

-- Any other index would lock gaps, and so wait for a sidecar that is inserting commands.
local function update_commands(ids, change, condition)
    write("UPDATE hearsay_commands FORCE INDEX (PRIMARY) SET " .. change
        .. " WHERE id IN " .. list(ids, whole) .. " AND " .. condition)
end

---@return boolean|nil
function sql.has_commands()
    local ids = read_ids({ name = "commands", from = BY_STATE .. UNFINISHED })
    return ids and #ids > 0
end

---@param except string[] ids to pass over
---@param absent integer[] listeners whose lines must wait
---@param limit integer
---@return Command[]
function sql.fresh_speech(except, absent, limit)
    return read_pending("speech", "kind <> 'mail' AND (expires_at IS NULL OR expires_at > UTC_TIMESTAMP(3))"
        .. " AND id NOT IN " .. list(except, whole)
        .. (#absent > 0 and " AND COALESCE(target_guid, 0) NOT IN " .. list(absent, whole) or ""), limit)
end

---@param except string[]
---@param limit integer
---@return string[] ids
function sql.expired_speech(except, limit)
    return read_ids({
        name = "expired speech",
        from = BY_STATE .. "state = 'pending' AND kind <> 'mail' AND expires_at <= UTC_TIMESTAMP(3)"
            .. " AND id NOT IN " .. list(except, whole) .. " ORDER BY id",
        limit = limit,
    }) or {}
end

---@param except string[]
---@param limit integer
---@return Command[]
function sql.pending_mail(except, limit)
    return read_pending("mail", "kind = 'mail' AND id NOT IN " .. list(except, whole), limit)
end

---Unsent mail comes first, so that sent mail which never shows up cannot hold it back.
---@param except string[]
---@param limit integer
---@return Command[]
function sql.claimed_mail(except, limit)
    return read_commands("claimed mail", BY_STATE .. "state = 'claimed' AND kind = 'mail' AND id NOT IN "
        .. list(except, whole) .. " ORDER BY outcome <=> " .. quoted(sql.SENT) .. ", id", limit) or {}
end

---@param ids string[]
---@return string[]|nil ids those that are still pending or claimed
function sql.unfinished_among(ids)
    return read_ids({
        name = "marks",
        from = "FROM hearsay_commands FORCE INDEX (PRIMARY) WHERE id IN " .. list(ids, whole) .. " AND "
            .. UNFINISHED,
        limit = #ids,
    })
end

---@param ids string[]
---@param state "done"|"dropped"|"doubt"
---@param outcome string
function sql.finish(ids, state, outcome)
    update_commands(ids, "state = " .. quoted(state) .. ", outcome = " .. quoted(outcome), UNFINISHED)
end

---@param ids string[]
---@param from_state "pending"|"claimed"
---@param boot string
function sql.claim(ids, from_state, boot)
    update_commands(ids, "state = 'claimed', boot = " .. quoted(boot), "state = " .. quoted(from_state))
end

---@param id string
function sql.note_sent(id)
    update_commands({ id }, "outcome = " .. quoted(sql.SENT), "state = 'claimed'")
end

---Whether the game's tables hold a mail with this reference, and its receiver.
---A deleted character that can still be restored keeps its row, with an empty name.
---@param receiver integer
---@param reference string
---@return {has_mail: boolean, has_receiver: boolean}|nil
function sql.mailbox(receiver, reference)
    local row = read_one({
        name = "the mailbox of " .. whole(receiver),
        needs = "mail",
        columns = {
            "(SELECT COUNT(*) FROM mail WHERE receiver = " .. whole(receiver)
                .. " AND INSTR(CAST(body AS BINARY), " .. quoted(reference) .. ") > 0) AS letters",
            "(SELECT COUNT(*) FROM characters WHERE guid = " .. whole(receiver)
                .. " AND name <> '') AS owners",
        },
    })
    return row and { has_mail = row.letters ~= "0", has_receiver = row.owners ~= "0" }
end

return sql
