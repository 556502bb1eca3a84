-- One poll for the pool of bot workers: follow the leases, judge the orders, report. World thread only.
local Holds = require("hearsay_pool_holds")
local Orders = require("hearsay_pool_orders")
local Snapshots = require("hearsay_pool_snapshots")
local Watch = require("hearsay_pool_watch")
local clock = require("hearsay_clock")
local connection = require("hearsay_connection")
local eligibility = require("hearsay_pool_eligibility")
local engine = require("hearsay_engine")
local fence = require("hearsay_fence")
local giving = require("hearsay_pool_giving")
local humans = require("hearsay_humans")
local log = require("hearsay_log")
local party = require("hearsay_pool_party")
local pulse = require("hearsay_pool_pulse")
local settings = require("hearsay_settings")
local sql = require("hearsay_pool_sql")
local store = require("hearsay_pool_store")
local taking = require("hearsay_pool_taking")
local tether = require("hearsay_pool_tether")
local verbs = require("hearsay_pool_verbs")

local pool = {}

local IDLE_INTERVAL_MS = 1000

---@class PoolBot a character that has had a lease in this load. It is never forgotten, for its fence's sake
---@field guid integer
---@field fence Fence
---@field lease Lease|nil while one is live
---@field bar string|nil why the pool may not have it
---@field lost_to string|nil the bar that cost the pool its hold in this epoch
---@field activity Activity|nil
---@field rests_at {x: number, y: number}|nil where it was when it last had nowhere to go
---@field target integer|nil
---@field defends_at number|nil
---@field served_in number|nil the last match that it was held for
---@field leader integer|nil whose party it joined in this match, whether or not the game has kept that
---@field looted table<integer, boolean> the corpses that it has tried to collect from

---@class PoolState
---@field boot Boot
---@field holds Holds
---@field snapshots Snapshots
---@field orders Orders|nil
---@field bots table<integer, PoolBot>
---@field leases Lease[]|nil as last read
---@field heard_at number when the coordinator last beat, on the steady clock
---@field is_abandoned boolean|nil
---@field is_at_work boolean|nil

---@type PoolState|nil
local current

local function bot_of(guid)
    current.bots[guid] = current.bots[guid] or { guid = guid, fence = fence.new(), looted = {} }
    return current.bots[guid]
end

local function standing_of(bot)
    if bot.bar or not bot.lease or not bot.lease.held then
        return bot.bar or "free"
    end
    local hold = current.holds:kept(bot.guid)
    local is_tame = hold and hold.taming and hold.taming.is_done
    return bot.fence.is_open and is_tame and not tether.is_away(hold) and "held" or "taking"
end

-- The bot's player, if the pool has changed the bot and can still steer it.
local function steered_player(bot)
    local hold = current.holds:kept(bot.guid)
    local player = hold and hold.is_touched and humans.find_player(bot.guid)
    return player and humans.is_bot(player) and eligibility.is_engine_able() and player or nil
end

---Takes the bot, keeps it or lets it go, by its lease and by how it is at this moment.
---@return Player|nil
local function review(bot)
    local holds, player = current.holds, humans.find_player(bot.guid)
    local hold, is_wanted = holds:kept(bot.guid), bot.lease and bot.lease.held
    bot.bar = current.is_abandoned and "abandoned" or bot.lost_to or eligibility.bar(player, holds)
    if is_wanted and not bot.bar and holds.kept_count + (hold and 0 or 1) > settings.pool.max_bots then
        bot.bar = "full"
    end
    if bot.bar == "offline" and is_wanted then
        verbs.stop(bot, nil)
    elseif hold and (bot.bar or not is_wanted) then
        verbs.stop(bot, steered_player(bot))
        holds:release(hold)
        bot.looted, bot.leader = {}, nil
        -- A bar may pass before any snapshot has told of it. Abandonment the coordinator knows of itself.
        bot.lost_to = is_wanted and bot.bar ~= "abandoned" and bot.bar or nil
    elseif not hold and is_wanted and not bot.bar and bot.fence.is_open then
        holds:keep(bot.guid)
    end
    return player
end

local function follow(lease)
    local bot = bot_of(lease.bot)
    local epoch, match = bot.fence.epoch, bot.fence.match
    bot.lease, bot.served_in = lease, lease.held and lease.match or bot.served_in
    fence.follow(bot.fence, lease, current.boot.id)
    if bot.fence.epoch ~= epoch then
        local player = steered_player(bot)
        bot.lost_to, bot.leader = nil, match == bot.fence.match and bot.leader or nil
        verbs.stop(bot, player)
        if player and match ~= 0 and match ~= bot.fence.match then
            party.leave_pools(current.holds, current.holds:kept(bot.guid), player)
            taking.note_upheaval(current.holds:kept(bot.guid))
        end
    end
end

local function take_note_of(leases)
    for _, lease in ipairs(current.leases or {}) do
        current.bots[lease.bot].lease = nil
    end
    current.leases = leases
    current.heard_at = clock.steady() - (leases[1] and (leases[1].silent_ms or math.huge) or 0)
    current.snapshots:note_landed(leases)
    for _, lease in ipairs(leases) do
        log.attempt("following a lease", follow, lease)
    end
end

-- Bots without a lease go first, to make room.
local function review_all()
    if current.leases[1] then
        eligibility.note_accounts()
    end
    for guid, hold in pairs(current.holds.by_bot) do
        if hold.phase == "kept" and not bot_of(guid).lease then
            log.attempt("reviewing a bot", review, bot_of(guid))
        end
    end
    for _, lease in ipairs(current.leases) do
        log.attempt("reviewing a bot", review, bot_of(lease.bot))
    end
end

local function needs_a_look(hold, now)
    return (hold.phase == "owed" and giving or taking).needs_a_look(hold, now)
end

-- Takes strategies away, or gives them back, by one step. A hold whose bot is away, or is being played by a
-- human, starts again later. Whispers report nothing, so the result is read from playerbots' table.
local function tend_strategies(holds)
    local now, present, to_look_up = clock.steady(), {}, {}
    for bot, hold in pairs(holds.by_bot) do
        local player = hold.phase ~= "settled" and humans.find_player(bot)
        if player and humans.is_bot(player)
            and engine.offers(player.Whisper, "Whisper", "no bot gets its strategies back") then
            if hold.phase == "kept" or not giving.waits_for_human(holds, hold, player) then
                present[hold] = player
                to_look_up[#to_look_up + 1] = needs_a_look(hold, now) and bot or nil
            end
        else
            hold.taming, hold.restoring, hold.doubt = nil, nil, nil
        end
    end
    local rows = to_look_up[1] and sql.saved_strategies(to_look_up)
    for hold, player in pairs(present) do
        local is_due = needs_a_look(hold, now)
        local seen = rows and rows[hold.bot]
        if hold.phase == "kept" then
            seen = (is_due or nil) and seen
            log.attempt("taking a bot", taking.step, hold, player, now,
                seen and store.believed(hold, seen, now))
        elseif is_due then
            log.attempt("giving a bot back", giving.step, holds, hold, player, now, seen)
        end
    end
end

-- The last walk that the AI began would otherwise go on.
local function halt_the_newly_tamed()
    for guid, hold in pairs(current.holds.by_bot) do
        local taming = hold.phase == "kept" and hold.taming
        if taming and taming.is_done and not taming.has_halted then
            taming.has_halted = true
            verbs.stop(bot_of(guid), steered_player(bot_of(guid)))
        end
    end
end

local function fetch_back(hold)
    local player = steered_player(bot_of(hold.bot))
    if player and tether.mind(hold, player) then
        taking.note_upheaval(hold)
    end
end

local function held_player(bot)
    local player = bot and bot.lease and review(bot)
    return player and standing_of(bot) == "held" and player or nil
end

---@return Scene
local function scene_of(bot, player, watch)
    return { bot = bot, player = player, watch = watch, holds = current.holds, fellow = function(guid)
        local other = current.bots[guid]
        return other and other.fence.match == bot.fence.match and held_player(other) or nil
    end }
end

local function judge(order, watch)
    if order.ms_left <= 0 then
        return "expired"
    end
    local bot = current.bots[order.bot]
    local player = held_player(bot)
    if not player then
        return "no_lease"
    end
    local verdict = fence.admit(bot.fence, order, settings.pool.reject_stale_versions == 1)
    return verdict == "accepted" and verbs.begin(scene_of(bot, player, watch), order) or verdict
end

-- The player is looked up afresh: an order may just have sent it off its map.
local function steer_and_describe(bot, watch, wants_snapshot)
    local player = not current.is_abandoned and humans.find_player(bot.guid) or nil
    local standing = (player or current.is_abandoned or bot.lost_to) and standing_of(bot) or "offline"
    if standing == "held" then
        verbs.continue(scene_of(bot, player, watch))
    end
    local body = eligibility.is_engine_able() and player or nil
    return wants_snapshot and Snapshots.describe(bot, standing, body, not bot.bar and watch or nil)
end

local function work(orders)
    local watch, snapshots = Watch.new(current.bots), {}
    for _, order in ipairs(orders) do
        local outcome = log.attempt("an order", judge, order, watch)
        local bot = current.bots[order.bot]
        current.orders:answer(order, outcome or "error", bot and bot.fence.version or 0)
    end
    current.orders:send_acks()
    local are_due = current.snapshots:are_due(pulse.stretch(settings.pool.snapshot_interval))
    for _, lease in ipairs(current.leases) do
        local state = log.attempt("steering a bot", steer_and_describe, bot_of(lease.bot), watch, are_due)
        snapshots[#snapshots + 1] = state and { bot = lease.bot, state = state } or nil
    end
    if are_due then
        current.snapshots:write(snapshots)
    end
end

-- Orders first: the leases are then at least as new as any order that they judge.
local function read_orders_and_leases()
    current.orders = current.orders or Orders.load()
    local orders = {}
    if current.orders then
        current.orders:forget_landed()
        orders = current.orders:next(settings.pool.commands_per_poll)
    end
    local leases = sql.leases()
    return leases and orders or {}, leases
end

local function begin_boot(boot)
    local holds = Holds.load(boot.id)
    return holds and { boot = boot, holds = holds, snapshots = Snapshots.new(boot.id), bots = {},
        heard_at = clock.steady() }
end

---@return number milliseconds until the next poll
function pool.interval()
    return current and current.is_at_work and pulse.stretch(settings.pool.poll_interval) or IDLE_INTERVAL_MS
end

---@param guid integer
---@return boolean
function pool.is_holding(guid)
    return current ~= nil and current.holds:kept(guid) ~= nil
end

---For a story that steers a held bot itself. Call it at each poll, or the bot's steps would pass for its
---AI's.
---@param guid integer
---@return Player|nil
function pool.borrow(guid)
    local bot = current and current.boot == connection.boot and current.bots[guid]
    local player = bot and held_player(bot)
    if player then
        bot.rests_at = nil
    end
    return player or nil
end

---Teleports a bot that the pool holds, or has just let go, unless it is a human's by now. A dead one is
---revived, or it would run back to its corpse.
---@param guid integer
---@param map integer
---@param point {x: number, y: number, z: number}
function pool.send(guid, map, point)
    local player, hold = humans.find_player(guid), current.holds:kept(guid)
    if (eligibility.bar(player, current.holds) or "dead") ~= "dead" then
        return
    elseif not player:IsAlive() then
        player:ResurrectPlayer(1, false)
    end
    if player:Teleport(map, point.x, point.y, point.z, 0) and hold then
        tether.tie(hold, map, point, 1)
    end
end

function pool.poll()
    if not connection.is_caught_up() then
        return
    elseif not current or current.boot ~= connection.boot then
        current = begin_boot(connection.boot)
    end
    if not current then
        return
    end
    local is_enabled, orders, leases = settings.pool.enabled == 1, {}, {}
    if is_enabled then
        orders, leases = read_orders_and_leases()
    end
    if leases then
        take_note_of(leases)
    end
    -- Leases that cannot be read stand until the coordinator would count as gone.
    current.is_abandoned = clock.steady() - current.heard_at > settings.pool.abandon_after
    current.leases = current.leases or current.is_abandoned and {} or nil
    if not current.leases then
        return
    end
    current.is_at_work = current.leases[1] ~= nil and not current.is_abandoned
    pulse.switch("the pool", current.is_at_work)
    review_all()
    for _, hold in pairs(current.holds.by_bot) do
        log.attempt("fetching a bot back", fetch_back, hold)
    end
    current.holds:read_back()
    tend_strategies(current.holds)
    halt_the_newly_tamed()
    if is_enabled and current.orders then
        work(orders)
    end
    current.holds:send()
end

---The next load will not remember our acks, so any that may have been lost go out once more.
function pool.close()
    if current and current.boot == connection.boot and current.orders then
        current.orders:send_acks(true)
    end
end

return pool
