-- Who is in which zone, so that a line in a channel finds its readers without a walk over every player.
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")

local census = {}

local MOST_CANDIDATES = 48

---@type table<integer, table<integer, table<integer, true>>> guids, by side and zone
local present = { [0] = {}, [1] = {} }

---@type table<integer, table<integer, true>> the set of `present` that holds each guid
local set_of = {}

local function on_zone(player, zone)
    local guid, zones = player:GetGUIDLow(), present[listeners.side_of(player)]
    zones[zone] = zones[zone] or {}
    if set_of[guid] then
        set_of[guid][guid] = nil
    end
    set_of[guid], zones[zone][guid] = zones[zone], true
end

---This also fires at a login, and after a loading screen. One who has gone is dropped when next looked for.
---@type Hooks
census.HOOKS = { player = { [27] = on_zone } }

---For those who were online before a reload. World thread only.
function census.find_all()
    for _, player in ipairs(GetPlayersInWorld()) do
        on_zone(player, player:GetZoneId())
    end
end

local function add_players(players, set)
    for guid in pairs(set or {}) do
        if #players >= MOST_CANDIDATES then
            return
        end
        local player = humans.find_player(guid)
        players[#players + 1] = player
        if not player then
            set[guid], set_of[guid] = nil, nil
        end
    end
end

---Up to 48 players of the human's side, from the human's own zone first. World thread only.
---@param human Player
---@param accepts fun(zone: integer): boolean
---@return Player[]
function census.sample(human, accepts)
    local players, own, zones = {}, human:GetZoneId(), present[listeners.side_of(human)]
    add_players(players, accepts(own) and zones[own])
    for zone, set in pairs(zones) do
        if zone ~= own and accepts(zone) then
            add_players(players, set)
        end
    end
    return players
end

return census
