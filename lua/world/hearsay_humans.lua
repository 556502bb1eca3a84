-- Who is a human, and on which map each one is.
--
-- Combat hooks run on a map's own thread, where a player on another map must not be touched.
-- So the roster remembers each human's map, and only those on the hook's map are looked up.
local clock = require("hearsay_clock")
local log = require("hearsay_log")
local settings = require("hearsay_settings")

local humans = {}

-- A bot's session has no socket, and its address says so.
local BOT_ADDRESSES = { bot = true, headless = true, [""] = true }

-- A human whose connection dropped stays in the world for a minute without a session.
local SESSIONLESS_HUMANS = 5

-- No loading screen takes this long, so we missed a logout.
local LOST_AFTER_MS = 300000

---@type table<integer, {map: integer, instance: integer, seen_at: number, done: table<string, true>}>
local roster = {}
local roster_size = 0

---How a bot was last recognised, if one ever was.
local recognised_by

---True while bots pass for humans. Then nobody counts as one.
local is_blind = false

---Whether the engine knows the player as a bot. One can be neither bot nor human: see `is_blind`.
---@param player Player
---@return boolean
function humans.is_bot(player)
    -- IsBot is missing from older engines, and always false in one built without playerbots' flag.
    if player.IsBot and player:IsBot() then
        recognised_by = "IsBot"
    elseif player.GetPlayerIP and BOT_ADDRESSES[player:GetPlayerIP()] then
        recognised_by = "address"
    else
        return false
    end
    return true
end

---@param player Player
---@return boolean
function humans.is_human(player)
    return not humans.is_bot(player) and not is_blind
end

---@return integer
function humans.count()
    return is_blind and 0 or roster_size
end

---@param guid integer
---@return boolean
function humans.is_online(guid)
    return roster[guid] ~= nil
end

---@return string
function humans.bot_detection()
    return is_blind and "failed" or recognised_by or "no bot seen"
end

---Nil for someone offline or between maps.
---@param guid integer
---@return Player|nil
function humans.find_player(guid)
    return GetPlayerByGUID(GetPlayerGUID(guid))
end

local function check_against_sessions()
    local was_blind = is_blind
    is_blind = not recognised_by and roster_size > SESSIONLESS_HUMANS
        and roster_size > GetPlayerCount() + SESSIONLESS_HUMANS
    if is_blind and not was_blind then
        log.problem("bot detection", "this engine cannot tell bots from humans, so all count as bots")
    end
end

local function locate(entry, player)
    entry.map, entry.instance, entry.seen_at = player:GetMapId(), player:GetInstanceId(), clock.steady()
end

local function remove(guid)
    if roster[guid] then
        roster[guid] = nil
        roster_size = roster_size - 1
    end
end

local function on_arrival(player)
    if humans.is_bot(player) then
        return
    end
    local guid = player:GetGUIDLow()
    if not roster[guid] then
        roster[guid] = { seen_at = clock.steady(), done = {} }
        roster_size = roster_size + 1
        check_against_sessions()
    end
    locate(roster[guid], player)
end

local function on_logout(player)
    remove(player:GetGUIDLow())
end

---A change of map finds those who were travelling during a reload.
---@type Hooks
humans.HOOKS = { player = { [3] = on_arrival, [28] = on_arrival, [4] = on_logout } }

---True the first time that this is asked of `deed` since the human's login, or since a reload.
---@param human Player
---@param deed string
---@return boolean
function humans.once_a_visit(human, deed)
    local entry = roster[human:GetGUIDLow()]
    if not entry or entry.done[deed] then
        return false
    end
    entry.done[deed] = true
    return true
end

---A reload fires no login for those already online. World thread only.
function humans.find_all()
    for _, player in ipairs(GetPlayersInWorld()) do
        on_arrival(player)
    end
end

---Corrects the roster, should a hook have been missed. World thread only.
function humans.refresh()
    for guid, entry in pairs(roster) do
        local player = humans.find_player(guid)
        if player and not humans.is_bot(player) then
            locate(entry, player)
        elseif player or clock.steady() - entry.seen_at > LOST_AFTER_MS then
            remove(guid)
        end
    end
    check_against_sessions()
end

---@return integer[] guids in order
function humans.guids()
    local guids = {}
    for guid in pairs(roster) do
        guids[#guids + 1] = guid
    end
    table.sort(guids)
    return guids
end

---World thread only.
---@return Player[] humans by guid
---@return integer[] travelling the guids of the others, who are behind a loading screen
function humans.in_world()
    local players, travelling = {}, {}
    for _, guid in ipairs(humans.guids()) do
        local player = humans.find_player(guid)
        table.insert(player and players or travelling, player or guid)
    end
    return players, travelling
end

---Whether a human is near something that `actor` did or suffered at `spot`. The dead count too.
---@param spot WorldObject
---@param actor Player
---@return boolean near
---@return Player|nil companion the closest human of the actor's party on this map
function humans.around(spot, actor)
    if humans.count() == 0 then
        return false, nil
    end
    local map, instance = spot:GetMapId(), spot:GetInstanceId()
    local near, companion, companion_distance = false, nil, math.huge
    for guid, entry in pairs(roster) do
        local human = entry.map == map and entry.instance == instance and humans.find_player(guid)
        if human then
            local distance, group = spot:GetDistance(human), actor:GetGroup()
            near = near or distance <= settings.near_yards
            if group and distance < companion_distance and group:IsMember(GetPlayerGUID(guid)) then
                near, companion, companion_distance = true, human, distance
            end
        end
    end
    return near, companion
end

---Whether the player is a human or in a party with one, on whichever map.
---@param player Player
---@return boolean
function humans.involve(player)
    if humans.is_human(player) then
        return true
    end
    local group = humans.count() > 0 and player:GetGroup()
    if group then
        for guid in pairs(roster) do
            if group:IsMember(GetPlayerGUID(guid)) then
                return true
            end
        end
    end
    return false
end

return humans
