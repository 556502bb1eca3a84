-- The script's SQL statements, but for the pool's. hearsay_db has the rules that they keep.
local db = require("hearsay_db")

local sql = {}

local quoted, whole, datetime, or_null, list = db.quoted, db.whole, db.datetime, db.or_null, db.list
local write, read, read_one = db.write, db.read, db.read_one

local MOST_STORIES = 50

---The outcome of a mail that was handed to the game.
sql.SENT = "sent"

local function read_ids(query)
    query.columns = { "id" }
    local rows = read(query)
    for index, row in ipairs(rows or {}) do
        rows[index] = row.id
    end
    return rows
end

-- The locks, the settings and the heartbeat

-- Named locks, which touch no table and end with their connection. sidecar/install/teardown.c has the
-- same names.
local function lock_name(what)
    return "CONCAT('hearsay.', LEFT(SHA2(CONCAT(DATABASE(), '/', " .. what .. "), 256), 40))"
end

-- SQL that takes a lock without waiting, and is never NULL. Any of the game's connections may be the holder.
local function hold(name)
    return "COALESCE(IS_USED_LOCK(" .. name .. "), GET_LOCK(" .. name .. ", 0), 0)"
end

---Whether `hearsay uninstall` is about to drop the tables. The read first takes the game's lock, so that
---of the script and the uninstall, one always sees the other.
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
---The read takes a lock, which tells `hearsay uninstall` that more writes may follow the last heartbeat.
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
    db.upsert("hearsay_heartbeat", { beat }, function()
        return { id = "1", boot = quoted(beat.boot), version = quoted(beat.version), beat_at = db.NOW,
            game_clock = datetime(beat.utc), humans = whole(beat.humans), abilities = quoted(beat.abilities),
            counters = quoted(beat.counters) }
    end)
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
    db.insert("hearsay_events", events, function(event)
        return { happened_at = datetime(event.utc), kind = quoted(event.kind),
            payload = quoted(event.payload), dedupe_key = quoted(boot .. "-" .. whole(event.serial)) }
    end)
end

-- Presence

---@alias PresenceRow {guid: integer, weather: string?, combat_at: number?, quest_text_at: number?,
---                    scene: string}

---A time that this load of the script does not know stays as an earlier one wrote it.
---@param utc number
---@param presences PresenceRow[]
function sql.write_presence(utc, presences)
    db.upsert("hearsay_presence", presences, function(row)
        return { guid = whole(row.guid), seen_at = datetime(utc), weather = or_null(quoted, row.weather),
            combat_at = or_null(datetime, row.combat_at),
            quest_text_at = or_null(datetime, row.quest_text_at), scene = quoted(row.scene) }
    end, { combat_at = "COALESCE(VALUES(combat_at), combat_at)",
        quest_text_at = "COALESCE(VALUES(quest_text_at), quest_text_at)" })
end

-- Commands. A read gives at most `limit` of them, and passes over the ids in `except`.

---@alias Command table<string, string?> a row of COMMAND_COLUMNS, and `links` where that exists

local COMMAND_COLUMNS = { "id", "kind", "speaker_guid", "target_guid", "subject", "LEFT(text, 8000) AS text",
    "copper", "outcome", "boot", "created_at" }
local UNFINISHED = "state IN ('pending', 'claimed')"
local BY_STATE = "FROM hearsay_commands FORCE INDEX (by_state) WHERE "

local WITH_LINKS = { [#COMMAND_COLUMNS + 1] = "LEFT(links, 8000) AS links" }
for index, column in ipairs(COMMAND_COLUMNS) do
    WITH_LINKS[index] = column
end

local function newest_pending()
    return "FROM (SELECT " .. db.USED.ours.hearsay_commands:gsub(" ", ", ")
        .. (db.has("links") and ", links " or " ") .. BY_STATE
        .. "state = 'pending' ORDER BY id DESC LIMIT 500) AS newest WHERE "
end

local function read_commands(name, from, limit)
    local columns = db.has("links") and WITH_LINKS or COMMAND_COLUMNS
    return read({ name = name, columns = columns, from = from, limit = limit })
end

-- Behind a very large heap of other rows, the oldest that match cannot be reached in the time allowed.
local function read_pending(name, where, limit)
    where = "state = 'pending' AND " .. where .. " ORDER BY id"
    return read_commands(name, BY_STATE .. where, limit)
        or read_commands("the newest " .. name, newest_pending() .. where, limit) or {}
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

---@param absent integer[] listeners whose lines must wait
---@return Command[]
function sql.fresh_speech(except, absent, limit)
    return read_pending("speech", "kind <> 'mail' AND (expires_at IS NULL OR expires_at > UTC_TIMESTAMP(3))"
        .. " AND id NOT IN " .. list(except, whole)
        .. (#absent > 0 and " AND COALESCE(target_guid, 0) NOT IN " .. list(absent, whole) or ""), limit)
end

---@return string[] ids
function sql.expired_speech(except, limit)
    return read_ids({
        name = "expired speech",
        from = BY_STATE .. "state = 'pending' AND kind <> 'mail' AND expires_at <= UTC_TIMESTAMP(3)"
            .. " AND id NOT IN " .. list(except, whole) .. " ORDER BY id",
        limit = limit,
    }) or {}
end

---@return Command[]
function sql.pending_mail(except, limit)
    return read_pending("mail", "kind = 'mail' AND id NOT IN " .. list(except, whole), limit)
end

---Unsent mail comes first, so that sent mail which never shows up cannot hold it back.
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
---@param id string the command's
---@return {has_mail: boolean, has_receiver: boolean, has_stranger: boolean}|nil
function sql.mailbox(receiver, reference, id)
    -- As in knowledge/people/holder.c, a date that has moved by a time zone is the same.
    local gap = "ABS(CAST(target_born AS SIGNED) - FLOOR(UNIX_TIMESTAMP(creation_date)))"
    local strangers = "(SELECT COUNT(*) FROM hearsay_commands c JOIN characters ON guid = target_guid"
        .. " WHERE c.id = " .. whole(id) .. " AND (" .. gap .. " > 26 * 3600 OR " .. gap .. " % 900 > 0))"
    local row = read_one({
        name = "the mailbox of " .. whole(receiver),
        needs = "mail",
        columns = {
            "(SELECT COUNT(*) FROM mail WHERE receiver = " .. whole(receiver)
                .. " AND INSTR(CAST(body AS BINARY), " .. quoted(reference) .. ") > 0) AS letters",
            "(SELECT COUNT(*) FROM characters WHERE guid = " .. whole(receiver)
                .. " AND name <> '') AS owners",
            (db.has("births") and strangers or "0") .. " AS strangers",
        },
    })
    return row and { has_mail = row.letters ~= "0", has_receiver = row.owners ~= "0",
        has_stranger = row.strangers ~= "0" }
end

-- Stories

---@param silence_ms number after which a story that nobody has tended is over
---@return {id: string, directions: string, age_ms: string}[]|nil
function sql.stories(silence_ms)
    return db.read({
        name = "stories",
        needs = "stories",
        columns = { "id", "directions",
            "TIMESTAMPDIFF(MICROSECOND, started_at, " .. db.NOW .. ") DIV 1000 AS age_ms" },
        from = "FROM hearsay_stories WHERE live = 1 AND directions IS NOT NULL AND tended_at > " .. db.NOW
            .. " - INTERVAL " .. whole(silence_ms * 1000) .. " MICROSECOND ORDER BY id",
        limit = MOST_STORIES,
    })
end

return sql
