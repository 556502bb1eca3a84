-- Plays the pool's coordinator, by writing its rows.
local fixture = require("lua.fixture")
local json = require("lua.json")

local Coordinator = {}
Coordinator.__index = Coordinator

local X, Y, Z = -8800, -170, 82

-- `fields`, with x and y taken as yards from the spot where these tests play.
function Coordinator.at(x, y, fields)
    fields = fields or {}
    fields.x, fields.y, fields.z = X + x, Y + y, Z
    return fields
end

-- With a running realm whose pool is enabled. `settings` are those of [pool].
function Coordinator.new(options, settings)
    local realm = fixture.stopped_realm(options)
    local pool = setmetatable({ realm = realm, last_epoch = 0, last_order = 0, leases = {}, beats_at = 0 },
        Coordinator)
    pool:set("enabled", 1)
    for key, value in pairs(settings or {}) do
        pool:set(key, value)
    end
    table.insert(realm.each_tick, function()
        if not pool.is_gone and realm.clock.now >= pool.beats_at then
            pool.beats_at = realm.clock.now + 1000
            realm.db:try("REPLACE INTO hearsay_pool_coordinator VALUES (1, 1, 0, 0, 0, UTC_TIMESTAMP(3), '')")
        end
    end)
    realm:start()
    realm:run(1500)
    return pool, realm
end

-- The same, with the bot Brom held. `fields` are Brom's.
function Coordinator.with_held_bot(options, fields, settings)
    local pool, realm = Coordinator.new(options, settings)
    local bot = realm:add_playerbot("Brom", Coordinator.at(0, 0, fields))
    pool:hold(bot)
    return pool, realm, bot
end

-- The same, with three held bots in a party that the pool formed. The first leads.
function Coordinator.with_party(options, settings)
    local pool, realm, leader = Coordinator.with_held_bot(options, nil, settings)
    local bots = { leader }
    for index, name in ipairs({ "Cade", "Dara" }) do
        bots[index + 1] = realm:add_playerbot(name, Coordinator.at(0, index))
        pool:hold(bots[index + 1])
        assert(pool:order(bots[index + 1], "party", { target = leader }) == "accepted")
    end
    return pool, realm, bots
end

-- The script sees it within 5 s.
function Coordinator:set(key, value)
    self.realm.db:run("REPLACE INTO hearsay_control (name, value) VALUES (?, ?)", "script.pool." .. key,
        tostring(value))
end

function Coordinator:server()
    return self.realm:run_until("the script to start", function()
        return self.realm:module("hearsay_connection").boot
    end).id
end

-- A live lease with a new epoch. `fields` may have held, match and server.
function Coordinator:lease(bot, fields)
    fields = fields or {}
    self.last_epoch = self.last_epoch + 1
    local lease = { match = fields.match or 1, epoch = self.last_epoch, sequence = 0,
        version = self.leases[bot] and self.leases[bot].version or 0 }
    self.leases[bot] = lease
    self.realm.db:run("REPLACE INTO hearsay_pool_leases SET bot = ?, match_id = ?, held = ?, epoch = ?,"
        .. " server = ?, version = ?, slot = 0, state = 'Running', live = 1, revision = 0, worker = '',"
        .. " session = 0, tasks_done = 0, notes = '', watch = 0, watch_x = 0, watch_y = 0, watch_yards = 0,"
        .. " watch_entries = ''",
        bot.guid, lease.match, fields.held == false and 0 or 1, lease.epoch, fields.server or self:server(),
        lease.version)
    return lease
end

function Coordinator:hold(bot, fields)
    self:lease(bot, fields)
    return self:await(bot, "standing", "held")
end

function Coordinator:release(bot)
    self.realm.db:run("UPDATE hearsay_pool_leases SET live = 0, held = 0 WHERE bot = ?", bot.guid)
end

-- Returns the snapshot that follows.
function Coordinator:watch(bot, x, y, yards, entries)
    self.realm.db:run("UPDATE hearsay_pool_leases SET watch = 7, watch_x = ?, watch_y = ?, watch_yards = ?,"
        .. " watch_entries = ? WHERE bot = ?", X + x, Y + y, yards, entries or "", bot.guid)
    self.realm:run(600)
    return self:snapshot(bot)
end

function Coordinator:snapshot(bot)
    local state = self.realm.db:value("SELECT state FROM hearsay_pool_snapshots WHERE bot = ?", bot.guid)
    return state and json.decode(state) or {}
end

-- The first snapshot of the bot's latest lease with that value.
function Coordinator:await(bot, key, value, longest_ms)
    return self.realm:run_until(bot.name .. "'s " .. key .. " to be " .. tostring(value), function()
        local snapshot = self:snapshot(bot)
        return snapshot.epoch == self.leases[bot].epoch and snapshot[key] == value and snapshot
    end, longest_ms or 20000)
end

-- Writes an order, a current one unless `fields` says otherwise, and returns its id.
function Coordinator:send(bot, verb, fields)
    fields = fields or {}
    local lease = self.leases[bot] or { match = 1, epoch = 1, version = 0, sequence = 0 }
    self.last_order, lease.sequence = self.last_order + 1, lease.sequence + 1
    self.realm.db:run("INSERT INTO hearsay_pool_orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', NULL,"
        .. " UTC_TIMESTAMP(3), UTC_TIMESTAMP(3) + INTERVAL ? SECOND)", self.last_order, lease.match, bot.guid,
        fields.epoch or lease.epoch, fields.version or lease.version, fields.sequence or lease.sequence, verb,
        fields.x or 0, fields.y or 0, fields.z or 0, fields.target and fields.target.guid or 0,
        fields.amount or 0, fields.expires_in or 600)
    return self.last_order
end

-- An order's outcome and the version after it, once they have landed.
function Coordinator:ack(id)
    local row = self.realm:run_until("the ack of order " .. id, function()
        return self.realm.db:run("SELECT outcome, version FROM hearsay_pool_acks WHERE order_id = ?", id)[1]
    end, 30000)
    return row[1], tonumber(row[2])
end

-- Returns the outcome, once the snapshot that follows the order has landed too.
function Coordinator:order(bot, verb, fields)
    local outcome, version = self:ack(self:send(bot, verb, fields))
    if self.leases[bot] then
        self.leases[bot].version = version
    end
    self.realm:run(100)
    return outcome
end

function Coordinator:hold_count()
    return self.realm.db:number("SELECT COUNT(*) FROM hearsay_pool_holds")
end

function Coordinator:await_no_holds()
    self.realm:run_until("every bot to be given back", function()
        self.realm:run(250)
        return self:hold_count() == 0
    end)
end

return Coordinator
