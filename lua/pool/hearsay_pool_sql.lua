-- The pool's SQL statements. hearsay_db has the rules that they keep. A read gives nil if it failed.
local db = require("hearsay_db")
local engine = require("hearsay_engine")

local sql = {}

local quoted, whole, list, read = db.quoted, db.whole, db.list, db.read

local MOST_BOTS = 20000
local STORE = "playerbots_db_store"

-- A DOUBLE travels as whole hundredths, since tonumber() takes its decimal point from the locale.
-- Without the bounds a huge one would overflow, and fail the read for ever.
local function hundredths(column)
    return "ROUND(LEAST(GREATEST(" .. column .. ", -1e9), 1e9) * 100) AS " .. column
end

local function convert(rows, wholes, fractions)
    for _, row in ipairs(rows or {}) do
        for name in wholes:gmatch("%S+") do
            row[name] = row[name] and tonumber(row[name])
        end
        for name in (fractions or ""):gmatch("%S+") do
            row[name] = tonumber(row[name]) / 100
        end
    end
    return rows
end

-- Orders and acks

---@alias Order {id: string, match: number, bot: integer, epoch: number, version: number, sequence: number,
---              verb: string, x: number, y: number, z: number, target: number, amount: number,
---              ms_left: number}

---@param after string an order's id
---@param limit integer
---@return Order[]|nil
function sql.orders(after, limit)
    local rows = read({
        name = "the pool's orders",
        columns = { "id", "match_id", "bot", "epoch", "version", "sequence", "verb", hundredths("x"),
            hundredths("y"), hundredths("z"), "target", hundredths("amount"),
            "COALESCE(TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(3), expires_at) DIV 1000, 0) AS ms_left" },
        from = "FROM hearsay_pool_orders WHERE id > " .. whole(after) .. " ORDER BY id",
        limit = limit,
    })
    for _, order in ipairs(rows or {}) do
        order.match = order.match_id
    end
    return convert(rows, "match bot epoch version sequence target ms_left", "x y z amount")
end

---@return string|nil id of the last order that has an ack, or "0"
function sql.last_ack()
    local row = db.read_one({
        name = "the pool's acks",
        columns = { "COALESCE(MAX(order_id), 0) AS id" },
        from = "FROM hearsay_pool_acks",
    })
    return row and row.id
end

---@param acks {id: string, outcome: string, version: number}[]
function sql.write_acks(acks)
    db.insert("hearsay_pool_acks", acks, function(ack)
        return { order_id = whole(ack.id), outcome = quoted(ack.outcome), version = whole(ack.version) }
    end)
end

-- Leases, snapshots and the pulse

---@class Lease
---@field bot integer
---@field match number
---@field held boolean
---@field epoch number
---@field server string
---@field version number
---@field watch integer
---@field watch_x number
---@field watch_y number
---@field watch_yards number
---@field watch_entries string
---@field silent_ms number? since the coordinator's last beat
---@field landed_server string? of the bot's snapshot in the table
---@field landed_serial number?

---@return Lease[]|nil leases the live ones, by bot
function sql.leases()
    local rows = read({
        name = "the pool's leases",
        columns = { "lease.bot", "match_id", "held", "epoch", "lease.server", "version", "watch",
            hundredths("watch_x"), hundredths("watch_y"), hundredths("watch_yards"), "watch_entries",
            "(SELECT TIMESTAMPDIFF(MICROSECOND, beat_at, UTC_TIMESTAMP(3)) DIV 1000"
                .. " FROM hearsay_pool_coordinator WHERE id = 1) AS silent_ms",
            "landed.server AS landed_server", "landed.serial AS landed_serial" },
        from = "FROM hearsay_pool_leases AS lease LEFT JOIN hearsay_pool_snapshots AS landed"
            .. " ON landed.bot = lease.bot WHERE live = 1 ORDER BY lease.bot",
        limit = MOST_BOTS,
    })
    for _, lease in ipairs(rows or {}) do
        lease.match, lease.held = lease.match_id, lease.held ~= "0"
    end
    return convert(rows, "bot match epoch version watch silent_ms landed_serial",
        "watch_x watch_y watch_yards")
end

local function if_newer(column)
    return ("IF(server <> VALUES(server) OR serial < VALUES(serial), VALUES(%s), %s)"):format(column, column)
end

---@param server string
---@param serial integer
---@param snapshots {bot: integer, state: string}[]
function sql.write_snapshots(server, serial, snapshots)
    -- Each assignment sees the ones before it, so `serial` and `server` come last in db.USED.
    db.upsert("hearsay_pool_snapshots", snapshots, function(snapshot)
        return { bot = whole(snapshot.bot), state = quoted(snapshot.state), written_at = db.NOW,
            serial = whole(serial), server = quoted(server) }
    end, { state = if_newer("state"), written_at = if_newer("written_at"), serial = if_newer("serial") })
end

---@param server string
---@param tick_ms number
function sql.write_pulse(server, tick_ms)
    db.upsert("hearsay_pool_pulse", { tick_ms }, function()
        return { id = "1", server = quoted(server), tick_ms = whole(tick_ms), written_at = db.NOW }
    end)
end

-- Holds

---@param bots integer[]|nil all unless given
---@return {bot: integer, token: string, saved_co: string?, saved_nc: string?, party: integer}[]|nil
function sql.holds(bots)
    return convert(read({
        name = "the pool's holds",
        columns = { "bot", "token", "saved_co", "saved_nc", "party" },
        from = "FROM hearsay_pool_holds" .. (bots and " WHERE bot IN " .. list(bots, whole) or ""),
        limit = MOST_BOTS,
    }), "bot party")
end

---@param holds Hold[]
function sql.write_holds(holds)
    db.upsert("hearsay_pool_holds", holds, function(hold)
        local saved = hold.saved or {}
        return { bot = whole(hold.bot), token = quoted(hold.token), saved_co = db.or_null(quoted, saved.co),
            saved_nc = db.or_null(quoted, saved.nc), party = whole(hold.party) }
    end)
end

---@param holds Hold[]
function sql.delete_holds(holds)
    local bots, tokens = {}, {}
    for index, hold in ipairs(holds) do
        bots[index], tokens[index] = hold.bot, hold.token
    end
    db.write("DELETE FROM hearsay_pool_holds WHERE bot IN " .. list(bots, whole) .. " AND token IN "
        .. list(tokens, quoted))
end

---@class Saved a bot's strategies in and out of combat, as "+a,+b"
---@field co string|nil
---@field nc string|nil
---@field is_mixed boolean|nil whether it has rows of two different saves

---What playerbots has saved for these bots. Its table is not ours, so it is probed every time.
---@param bots integer[]
---@return table<integer, Saved>|false|nil saved false if the table is out of this connection's sight
function sql.saved_strategies(bots)
    local database = engine.playerbots_database()
    local path = database ~= nil and db.probe_elsewhere(database, STORE, { "guid", "key", "value" })
    if not path then
        return path
    end
    local rows = convert(read({
        name = "saved strategies",
        needs = STORE,
        columns = { "guid", "`key` AS kind", "`value` AS strategies" },
        from = "FROM " .. path .. " WHERE guid IN " .. list(bots, whole) .. " AND `key` IN ('co', 'nc')",
        limit = MOST_BOTS,
    }), "guid")
    local saved = {}
    for _, bot in ipairs(bots) do
        saved[bot] = {}
    end
    for _, row in ipairs(rows or {}) do
        local own = saved[row.guid]
        own.is_mixed = own.is_mixed or (own[row.kind] or row.strategies) ~= row.strategies or nil
        own[row.kind] = row.strategies
    end
    return rows and saved
end

return sql
