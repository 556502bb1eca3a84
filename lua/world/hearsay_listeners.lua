-- The bots that a human can talk to: finding them, ordering them, and cutting the list to size.
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local json = require("hearsay_json")

local listeners = {}

local MOST = 12
local LIVING = 1
local HORDE_RACES = { [2] = true, [5] = true, [6] = true, [8] = true, [10] = true }

---How firmly a listener holds its place when the list is cut.
listeners.ALWAYS, listeners.PREFERRED, listeners.IF_ROOM = 1, 2, 3

---@class Listener
---@field player Player
---@field guid integer
---@field distance number
---@field hold integer? PREFERRED unless set

---Yards between two players as chat measures them, or infinity from one map to another.
---GetDistance and GetPlayersInRange leave out both bodies, and so reach some yards further than a say.
---@param a Player
---@param b Player
---@return number
function listeners.distance(a, b)
    if a:GetMapId() ~= b:GetMapId() or a:GetInstanceId() ~= b:GetInstanceId() then
        return math.huge
    end
    return (a.GetExactDistance or a.GetDistance)(a, b)
end

---@param player Player
---@return 0|1 side 1 for the Horde
function listeners.side_of(player)
    if player.GetTeam then
        return player:GetTeam() == 1 and 1 or 0
    end
    return HORDE_RACES[player:GetRace()] and 1 or 0
end

---@param a Player
---@param b Player
---@return boolean
function listeners.are_allies(a, b)
    return listeners.side_of(a) == listeners.side_of(b)
end

---The bots among `players`, closest to the human first.
---@param human Player
---@param players Player[]
---@param yards number|nil
---@param accepts (fun(bot: Player): boolean)|nil
---@return Listener[]
function listeners.among(human, players, yards, accepts)
    local found = {}
    for _, player in ipairs(players) do
        local distance = humans.is_bot(player) and listeners.distance(human, player)
        if distance and distance <= (yards or math.huge) and (not accepts or accepts(player)) then
            found[#found + 1] = { player = player, guid = player:GetGUIDLow(), distance = distance }
        end
    end
    table.sort(found, describe.is_closer)
    return found
end

---The living bots within `yards`, as listeners.among gives them. No bot notices a hidden GM.
function listeners.around(human, yards, accepts)
    local players = not describe.is_hidden_gm(human) and engine.players_in_range(human, yards, LIVING)
    return listeners.among(human, players or {}, yards, accepts)
end

---Cuts the list by each listener's `hold`, and keeps its order.
---@param found Listener[]
---@return table[] characters
function listeners.describe(found)
    local is_kept, count = {}, 0
    for hold = listeners.ALWAYS, listeners.IF_ROOM do
        for index, listener in ipairs(found) do
            local has_room = count < MOST or hold == listeners.ALWAYS
            if has_room and (listener.hold or listeners.PREFERRED) == hold then
                is_kept[index], count = true, count + 1
            end
        end
    end
    local characters = {}
    for index, listener in ipairs(found) do
        if is_kept[index] then
            characters[#characters + 1] = describe.character(listener.player)
        end
    end
    return characters[1] and characters or json.empty_array
end

return listeners
