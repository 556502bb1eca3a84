-- The script's one way to the database. The statements are in hearsay_sql and hearsay_pool_sql.
--
-- A missing table, an unknown column or a syntax error aborts the game server. So nothing runs until
-- db.probe() has seen the columns in USED, and values enter a statement only through the functions
-- under "Literals". Writes are queued. Reads block the world, so call them from the timer only.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")
local log = require("hearsay_log")

local db = {}

-- An insert fills all of its table's columns here, and the first is the key of an upsert.
local USED = {
    ours = {
        hearsay_events = "happened_at kind payload dedupe_key",
        hearsay_commands = "id kind speaker_guid target_guid subject text copper state outcome expires_at"
            .. " created_at boot",
        hearsay_control = "name value updated_at",
        hearsay_heartbeat = "id boot version beat_at game_clock humans abilities counters",
        hearsay_presence = "guid seen_at weather combat_at quest_text_at scene",
        hearsay_pool_coordinator = "id beat_at",
        hearsay_pool_leases = "bot match_id live held epoch server version watch watch_x watch_y watch_yards"
            .. " watch_entries",
        hearsay_pool_orders = "id match_id bot epoch version sequence verb x y z target amount expires_at",
        hearsay_pool_acks = "order_id outcome version",
        hearsay_pool_snapshots = "bot state written_at serial server", -- see sql.write_snapshots
        hearsay_pool_pulse = "id server tick_ms written_at",
        hearsay_pool_holds = "bot token saved_co saved_nc party",
    },
    mail = { mail = "receiver body", characters = "guid name" },
    births = { hearsay_commands = "target_born", characters = "creation_date" }, -- from schema 12
    links = { hearsay_commands = "links" }, -- from schema 14
    stories = { hearsay_stories = "id live started_at tended_at directions" }, -- from schema 16
}

local READ_LIMIT_MS = 50
local PROBE_LIMIT_MS = 200 -- the first look at information_schema loads the server's dictionary
local SHORTEST_PAUSE_MS, LONGEST_PAUSE_MS = 500, 16000

---Which sets of USED the last probe found complete.
local found = {}

-- Literals

db.NOW = "UTC_TIMESTAMP(3)"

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

function db.write(statement)
    assert(found.ours, "the tables have not been found")
    CharDBExecute(statement)
end

local function columns_and_values(name, items, literals_of)
    assert(#items > 0, "no rows")
    local columns, rows = USED.ours[name]:gsub(" ", ", "), {}
    for index, item in ipairs(items) do
        local literals = literals_of(item)
        rows[index] = columns:gsub("[%w_]+", function(column)
            return (assert(literals[column], column))
        end)
    end
    return name .. " (" .. columns .. ") VALUES (" .. table.concat(rows, "), (") .. ")"
end

---Queues one statement for all the items. A row whose key is taken is left out.
---@param name string a table of USED.ours
---@param items any[]
---@param literals_of fun(item: any): table<string, string> by column
function db.insert(name, items, literals_of)
    db.write("INSERT IGNORE INTO " .. columns_and_values(name, items, literals_of))
end

---As db.insert, but a row whose key is taken is changed, column by column in the order of USED.
---@param merges table<string, string>|nil the SQL of a column's new value; VALUES(column) unless given
function db.upsert(name, items, literals_of, merges)
    local changes = USED.ours[name]:match(" (.*)"):gsub("%S+", function(column)
        return column .. " = " .. (merges and merges[column] or "VALUES(" .. column .. ")") .. ","
    end)
    db.write("INSERT INTO " .. columns_and_values(name, items, literals_of) .. " ON DUPLICATE KEY UPDATE "
        .. changes:sub(1, -2))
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
function db.read(query)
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

function db.read_one(query)
    local rows = db.read(query)
    return rows and rows[1]
end

-- The schema

local PROBE = { name = "the schema", needs = false, limit = 1000, limit_ms = PROBE_LIMIT_MS,
    columns = { "TABLE_NAME AS owner", "COLUMN_NAME AS name" } }
do
    local tables, columns = {}, {}
    for _, set in pairs(USED) do
        for name, names in pairs(set) do
            tables[#tables + 1] = "'" .. name .. "'"
            columns[#columns + 1] = names:gsub("%S+", "'%0'"):gsub(" ", ", ")
        end
    end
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

---No statement touches a table again until a probe has found it.
function db.forget_tables()
    found = {}
end

---Looks for every set of USED.
---@return boolean|nil has_ours nil if the read failed
function db.probe()
    local rows = db.read(PROBE)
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
    return found.ours
end

---Looks for a table of another database, so that reads which need `name` may use it.
---@param database string
---@param name string
---@param columns string[]
---@return string|false|nil path to put after FROM; false if this user cannot read those columns
function db.probe_elsewhere(database, name, columns)
    found[name] = false
    if not database:find("^[%w_$%-]+$") then
        return false
    end
    local rows = db.read({
        name = name .. "'s columns",
        needs = false,
        columns = { "COLUMN_NAME AS name" },
        from = "FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = '" .. database .. "' AND TABLE_NAME = '"
            .. name .. "' AND COLUMN_NAME IN ('" .. table.concat(columns, "', '") .. "')"
            .. " AND PRIVILEGES LIKE '%select%'",
        limit = #columns,
        limit_ms = PROBE_LIMIT_MS,
    })
    found[name] = rows and #rows == #columns
    return found[name] and "`" .. database .. "`." .. name
end

---@param set string one of USED
---@return boolean|nil
function db.has(set)
    return found[set]
end

db.USED = USED
db.quoted, db.whole, db.datetime, db.or_null, db.list = quoted, whole, datetime, or_null, list

return db
