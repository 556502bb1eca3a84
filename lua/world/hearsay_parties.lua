-- Each human's party as it was at the last look, and what has changed since the look before.
--
-- The group hooks fire on any thread and in the middle of a change, so none is used. A map's thread finds a
-- member by asking its own map for a guid noted here, and so touches nobody on another.
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")

local parties = {}

---@class Party one human's
---@field id integer the group's, or 0
---@field size integer with those who are offline
---@field members table<integer, table> the others, as characters by guid
---@field bots integer[] those online

---@alias PartyChange {kind: "join"|"leave", member: table}

---@type table<integer, Party> by the human's guid
local by_human = {}

---@type table<integer, table<integer, true>> the guids of a bot's humans, by its own
local humans_by_bot = {}

---A battleground's raid is no party: one who is in it keeps the party that they came with.
---@param player Player
---@return Group|nil
function parties.group_of(player)
    local group = player.GetOriginalGroup and player:GetOriginalGroup() or player:GetGroup()
    return group and not (group.IsBGGroup and group:IsBGGroup()) and group or nil
end

local function id_of(group)
    return group and GetGUIDLow(group:GetGUID()) or 0
end

local function keep(human, party)
    for _, bot in ipairs(by_human[human] and by_human[human].bots or {}) do
        humans_by_bot[bot][human] = nil
        humans_by_bot[bot] = next(humans_by_bot[bot]) and humans_by_bot[bot] or nil
    end
    by_human[human] = party
    for _, bot in ipairs(party and party.bots or {}) do
        humans_by_bot[bot] = humans_by_bot[bot] or {}
        humans_by_bot[bot][human] = true
    end
end

local function read_party(human, group, known)
    local party = { id = id_of(group), size = group and group:GetMembersCount() or 0, members = {},
        bots = {} }
    local can_list = group and engine.offers(group.GetMembers, "GetMembers", "no bot hears party chat")
    for _, member in ipairs(can_list and group:GetMembers() or {}) do
        local guid = member:GetGUIDLow()
        if guid ~= human and (known[guid] or not describe.is_hidden_gm(member)) then
            party.members[guid] = known[guid] or describe.character(member)
            party.bots[#party.bots + 1] = party.members[guid].bot and guid or nil
        end
    end
    return party
end

-- Bots first, and then by guid.
local function members_of(party, unless_in)
    local members = {}
    for guid, member in pairs(party.members) do
        members[#members + 1] = not (unless_in and unless_in.members[guid]) and member or nil
    end
    table.sort(members, function(a, b)
        return a.bot and not b.bot or a.bot == b.bot and a.guid < b.guid
    end)
    return members
end

local function add_change(changes, kind, member)
    local player = member and humans.find_player(member.guid)
    if member and not (player and describe.is_hidden_gm(player)) then
        changes[#changes + 1] = { kind = kind, member = player and describe.character(player) or member }
    end
end

local function goes_on(party)
    for guid in pairs(party.members) do
        local member = humans.find_player(guid)
        if member and id_of(parties.group_of(member)) == party.id then
            return true
        end
    end
    return false
end

-- The engine lists only members who are online, so the size tells one who has joined from one who logged in.
local function add_comings_and_goings(changes, before, party, group)
    local joined = party.size - before.size
    for _, member in ipairs(members_of(before, party)) do
        if group:IsMember(GetPlayerGUID(member.guid)) then
            party.members[member.guid] = member
        else
            joined = joined + 1
            add_change(changes, "leave", member)
        end
    end
    for index, member in ipairs(members_of(party, before)) do
        add_change(changes, "join", index <= joined and member or nil)
    end
end

---World thread only.
---@param human Player
---@return PartyChange[] changes none at the first look
function parties.look(human)
    local guid, group, changes = human:GetGUIDLow(), parties.group_of(human), {}
    local before = by_human[guid]
    local party = read_party(guid, group, before and before.members or {})
    if before and before.id ~= party.id then
        add_change(changes, "leave", goes_on(before) and { guid = guid } or members_of(before)[1])
        -- Another human's bots were there first, and must not be thanked for coming.
        local members = members_of(party)
        local is_guest = #members > 1 and not members[#members].bot
        add_change(changes, "join", is_guest and { guid = guid } or members[1])
    elseif before and group then
        add_comings_and_goings(changes, before, party, group)
    end
    keep(guid, party)
    return changes
end

---@param human integer a guid
function parties.forget(human)
    keep(human, nil)
end

---@param human integer a guid
---@return boolean
function parties.has_bots(human)
    return by_human[human] ~= nil and by_human[human].bots[1] ~= nil
end

---@param guid integer
---@return boolean is_companion whether it is a bot in a human's party
function parties.is_companion(guid)
    return humans_by_bot[guid] ~= nil
end

local function on_map_of(player, guid)
    local map = player:GetMap()
    return engine.offers(map.GetWorldObject, "GetWorldObject", "events do not list a party's bots")
        and map:GetWorldObject(GetPlayerGUID(guid)) or nil
end

---@param bot Player
---@return Player|nil human the closest of its party on its map
function parties.closest_human(bot)
    local closest
    for guid in pairs(humans_by_bot[bot:GetGUIDLow()] or {}) do
        local human = on_map_of(bot, guid)
        local found = human and { player = human, guid = guid, distance = listeners.distance(bot, human) }
        closest = found and (not closest or describe.is_closer(found, closest)) and found or closest
    end
    return closest and closest.player
end

---The bots of the party of a human or a companion, closest to them first.
---@param player Player
---@param is_anywhere boolean|nil also those on other maps, for the world thread only
---@return table[]|nil characters nil if there are none
function parties.describe(player, is_anywhere)
    local guid, bots = player:GetGUIDLow(), {}
    local party = by_human[humans_by_bot[guid] and next(humans_by_bot[guid]) or guid]
    for _, bot in ipairs(party and party.bots or {}) do
        bots[#bots + 1] = is_anywhere and humans.find_player(bot) or on_map_of(player, bot)
    end
    return bots[1] and listeners.describe(listeners.among(player, bots))
end

return parties
