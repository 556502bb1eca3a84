-- What the coordinator is told of each leased bot, and when.
local clock = require("hearsay_clock")
local json = require("hearsay_json")
local party = require("hearsay_pool_party")
local sql = require("hearsay_pool_sql")

---@class Snapshots
---@field private server string
---@field private serial integer of the last write
---@field private landed number the highest serial that was seen in the table
---@field private sent table<integer, {state: string, serial: integer, at: number}> by bot
---@field private looked_at number
---@field private written_at number
local Snapshots = {}
Snapshots.__index = Snapshots

local SLACK_MS = 25 -- half of the timer's period, as in hearsay_main
local REPAIR_AFTER_MS = 1000

-- With this many writes not landed the game's queue has stalled, and must not be filled with more.
local MOST_IN_FLIGHT = 8
local STALLED_INTERVAL_MS = 5000

---@param server string
---@return Snapshots
function Snapshots.new(server)
    return setmetatable({ server = server, serial = 0, landed = 0, sent = {}, looked_at = -math.huge,
        written_at = 0 }, Snapshots)
end

local function rounded(yards)
    return math.floor(yards * 10 + 0.5) / 10
end

local function add_body(state, unit)
    state.x, state.y, state.z = rounded(unit:GetX()), rounded(unit:GetY()), rounded(unit:GetZ())
    state.health = unit:IsAlive() and math.max(1, math.min(100, math.floor(unit:GetHealthPct() + 0.5))) or 0
    state.combat = unit:IsInCombat()
    return state
end

local function add_creatures(state, bot, player, sightings)
    state.watching, state.creatures = bot.lease.watch, sightings[1] and {}
    for index, sighting in ipairs(sightings) do
        -- A creature comes back to life under the same id.
        if sighting.is_alive then
            bot.looted[sighting.id] = nil
        end
        local creature = sighting.creature
        state.creatures[index] = add_body({ id = sighting.id, entry = creature:GetEntry(),
            loot = not sighting.is_alive and not bot.looted[sighting.id] and creature:IsTappedBy(player) },
            creature)
    end
end

---@param bot PoolBot
---@param standing string
---@param player Player|nil nil to tell only the standing and the fence
---@param watch Watch|nil nil to list no creatures
---@return string state
function Snapshots.describe(bot, standing, player, watch)
    local fence = bot.fence
    local state = { standing = standing, epoch = fence.epoch, version = fence.version,
        sequence = fence.sequence }
    if player then
        add_body(state, player)
        state.map, state.instance = player:GetMapId(), player:GetInstanceId()
        state.level, state.class = player:GetLevel(), player:GetClass()
        state.leader = bot.leader or select(2, party.of(player))
        state.doing, state.target, state.watching = bot.activity and bot.activity.verb, bot.target or 0, 0
        local sightings = watch and watch:list(player, bot.lease)
        if sightings then
            add_creatures(state, bot, player, sightings)
        end
    end
    return json.encode(state)
end

---Forgets what was sent but did not land in time, and what was sent of bots that are no longer leased.
---@param leases Lease[] fresh from the table
function Snapshots:note_landed(leases)
    local now, kept = clock.steady(), {}
    for _, lease in ipairs(leases) do
        local sent = self.sent[lease.bot]
        local serial = lease.landed_server == self.server and lease.landed_serial or 0
        self.landed = math.max(self.landed, serial)
        if sent and (serial >= sent.serial or now - sent.at < REPAIR_AFTER_MS) then
            kept[lease.bot] = sent
        end
    end
    self.sent = kept
    self.landed = leases[1] and self.landed or self.serial
end

---@param interval number
---@return boolean
function Snapshots:are_due(interval)
    local now = clock.steady()
    return now - self.looked_at >= interval - SLACK_MS
        and (self.serial - self.landed < MOST_IN_FLIGHT or now - self.written_at >= STALLED_INTERVAL_MS)
end

---Writes the snapshots that have changed, in one statement.
---@param snapshots {bot: integer, state: string}[]
function Snapshots:write(snapshots)
    local now, changed = clock.steady(), {}
    self.looked_at = now
    for _, snapshot in ipairs(snapshots) do
        local sent = self.sent[snapshot.bot]
        if not sent or sent.state ~= snapshot.state then
            changed[#changed + 1] = snapshot
            self.sent[snapshot.bot] = { state = snapshot.state, serial = self.serial + 1, at = now }
        end
    end
    if changed[1] then
        self.serial, self.written_at = self.serial + 1, now
        sql.write_snapshots(self.server, self.serial, changed)
    end
end

return Snapshots
