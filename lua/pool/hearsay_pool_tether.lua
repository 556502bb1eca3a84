-- Fetches back a held bot that something else has teleported. Playerbots does so to a random bot every few
-- hours, and whenever it gains a level.
local clock = require("hearsay_clock")
local counters = require("hearsay_counters")

local tether = {}

local LEAP_YARDS = 60 -- and what it could have flown meanwhile
local FASTEST_YARDS_A_MS = 0.03
local RETRY_MS = 2000
local MOST_TRIES = 4 -- the game may refuse, or put it somewhere else

---@class Tether where the bot belongs
---@field map integer
---@field x number
---@field y number
---@field z number
---@field at number when it was last there, or was sent there
---@field tries integer teleports since

---@param hold Hold
---@param map integer
---@param point {x: number, y: number, z: number}
---@param tries integer|nil 1 for a bot that has only been sent there
function tether.tie(hold, map, point, tries)
    hold.tether = { map = map, x = point.x, y = point.y, z = point.z, at = clock.steady(),
        tries = tries or 0 }
end

---@param hold Hold
---@return boolean
function tether.is_away(hold)
    return hold.tether ~= nil and hold.tether.tries > 0
end

---Call at each poll. The dead are let go to their graveyard.
---@param hold Hold
---@param player Player
---@return boolean is_back whether it has just arrived from somewhere else
function tether.mind(hold, player)
    local spot, now = hold.tether, clock.steady()
    local map, here = player:GetMapId(), { x = player:GetX(), y = player:GetY(), z = player:GetZ() }
    local was_away = tether.is_away(hold)
    local slack = spot and LEAP_YARDS + (was_away and 0 or FASTEST_YARDS_A_MS * (now - spot.at))
    if not spot or not player:IsAlive() or spot.tries >= MOST_TRIES and now - spot.at >= RETRY_MS
        or map == spot.map and (here.x - spot.x) ^ 2 + (here.y - spot.y) ^ 2 <= slack ^ 2 then
        tether.tie(hold, map, here)
        return was_away
    elseif not was_away or now - spot.at >= RETRY_MS then
        counters.fetched = counters.fetched + (was_away and 0 or 1)
        spot.at, spot.tries = now, spot.tries + 1
        player:Teleport(spot.map, spot.x, spot.y, spot.z, 0)
    end
    return false
end

return tether
