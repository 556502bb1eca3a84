-- The game's own channels: who is in each, what a client calls it, and a line for it.
--
-- The engine has no call for any of this. The packets with which a client joins and leaves give the names.
-- The server's notices would say more, but it sends them under a lock that a script may be waiting for.
local census = require("hearsay_census")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local text = require("hearsay_text")

local channels = {}

local JOIN, LEAVE, MESSAGE = 0x097, 0x098, 0x096
local CHAT_CHANNEL, EVERY_LANGUAGE, NO_TAG = 17, 0, 0
local LONGEST_NAME, LARGEST_REQUEST, HEADER_BYTES = 99, 200, 40
local MOST_WORDS = 20

-- The zones whose entry in AreaTable.dbc admits to Trade.
local CAPITALS = { [1497] = true, [1519] = true, [1537] = true, [1637] = true, [1638] = true, [1657] = true,
    [3487] = true, [3557] = true, [3703] = true, [4395] = true }

---By the id in ChatChannels.dbc.
channels.BY_ID = { [1] = "general", [2] = "trade", [26] = "lfg" }

-- A name is its first part, the zone's name if there is a second, and the second.
local IN_ENGLISH = { general = { "General - ", "" }, trade = { "Trade - City" }, lfg = { "LookingForGroup" } }

---@class Membership
---@field parts string[]? of the name, as the client gave it
---@field only_in integer|false|nil the one zone that this name is good for
---@field left_in integer? the zone in which the client left the channel

---@type table<integer, table<string, Membership>> by a human's guid, and channel
local memberships = {}

---Whether a channel that has a reader in the zone `own` reaches `zone`.
---@param channel string
---@param own integer
---@param zone integer
---@return boolean
local function reaches(channel, own, zone)
    return channel == "lfg" or channel == "general" and zone == own
        or channel == "trade" and CAPITALS[zone] == true
end

local function zone_name_for(human)
    local locale = human.GetDbcLocale and human:GetDbcLocale() or 0
    local is_known, name = pcall(GetAreaName, human:GetZoneId(), locale)
    return is_known and name ~= "" and name or nil
end

local function membership_of(human, channel)
    local guid = human:GetGUIDLow()
    memberships[guid] = memberships[guid] or {}
    memberships[guid][channel] = memberships[guid][channel] or {}
    return memberships[guid][channel]
end

-- Nil for a zone without a name.
local function name_for(human, channel)
    local parts = membership_of(human, channel).parts or IN_ENGLISH[channel]
    local zone = parts[2] and zone_name_for(human)
    return not parts[2] and parts[1] or zone and parts[1] .. zone .. parts[2]
end

-- Reading past a packet's end throws through pcall, and all scripts share one copy and its read position.
-- So we are the first to read, and then leave the same bytes for the next: twice, since writing to a packet
-- from a client starts at its first byte.
local function take_bytes(packet)
    local size = engine.offers_all(packet, "GetSize ReadUByte WriteUByte", "channels go by English names")
        and tonumber(tostring(packet:GetSize()))
    local bytes = {}
    for index = 1, size and size <= LARGEST_REQUEST and size or 0 do
        bytes[index] = packet:ReadUByte()
    end
    for index = 0, 2 * #bytes - 1 do
        packet:WriteUByte(bytes[index % #bytes + 1])
    end
    return bytes
end

-- A request starts with the channel's id, in four bytes.
local function read_request(packet, name_at)
    local bytes, name = take_bytes(packet), ""
    for index = name_at, #bytes do
        if bytes[index] == 0 then
            local is_good = name ~= "" and text.for_client(name, LONGEST_NAME) == name
            return is_good and name or nil, bytes[2] + bytes[3] + bytes[4] == 0 and bytes[1]
        end
        name = name .. string.char(bytes[index])
    end
end

-- A client whose language the server has no zone names for is moved to the server's own names at the next
-- border. Until then its name for General stands whole.
local function on_join(packet, player)
    local name, id = read_request(packet, 7)
    local channel = name and player and channels.BY_ID[id]
    if channel then
        local membership, zone = membership_of(player, channel), zone_name_for(player)
        local first, last = name:find(channel == "general" and zone or "\0", 1, true)
        membership.parts = first and { name:sub(1, first - 1), name:sub(last + 1) } or { name }
        membership.only_in = channel == "general" and not first and player:GetZoneId()
        membership.left_in = nil
    end
end

local function on_leave(packet, player)
    local name = read_request(packet, 5)
    for channel in pairs(name and player and IN_ENGLISH or {}) do
        if text.fold(name_for(player, channel) or "") == text.fold(name) then
            membership_of(player, channel).left_in = player:GetZoneId()
        end
    end
end

-- At each border the server puts a player into all of the new zone's channels again.
local function on_zone(player, zone)
    local by_channel = next(memberships) and memberships[player:GetGUIDLow()]
    if by_channel then
        for _, membership in pairs(by_channel) do
            membership.left_in = membership.left_in == zone and zone or nil
            if membership.only_in and membership.only_in ~= zone then
                membership.parts, membership.only_in = nil, nil
            end
        end
    end
end

local function on_logout(player)
    if next(memberships) then
        memberships[player:GetGUIDLow()] = nil
    end
end

---@type Hooks
channels.HOOKS = { player = { [27] = on_zone, [4] = on_logout } }

---To be registered after every other script's, since the newest handler runs first.
---@type Hooks
channels.LAST_HOOKS = { received = { [JOIN] = on_join, [LEAVE] = on_leave } }

---@param channel string|nil
---@return boolean
function channels.is_known(channel)
    return IN_ENGLISH[channel or ""] ~= nil
end

---Whether the game would have the two in one channel.
---@param channel "general"|"trade"|"lfg"
---@param player Player
---@param other Player
---@return boolean
function channels.is_shared(channel, player, other)
    return listeners.are_allies(player, other) and reaches(channel, player:GetZoneId(), other:GetZoneId())
end

---Some of the bots in the human's channel, and any that the line names. World thread only.
---@param channel "general"|"trade"|"lfg"
---@param human Player
---@param line string
---@return Listener[]
function channels.bots_with(channel, human, line)
    local own, words, is_listed = human:GetZoneId(), 0, {}
    local players = census.sample(human, function(zone)
        return reaches(channel, own, zone)
    end)
    for word in (GetPlayerByName and line or ""):gmatch("[A-Za-z\128-\255][A-Za-z\128-\255]+") do
        words = words + 1
        players[#players + 1] = words <= MOST_WORDS and GetPlayerByName(word) or nil
    end
    return listeners.among(human, players, nil, function(bot)
        local guid = bot:GetGUIDLow()
        local is_new = not is_listed[guid]
        is_listed[guid] = true
        return is_new and channels.is_shared(channel, human, bot)
    end)
end

---SendChatMessageToPlayer would abort the server, since it names no channel. World thread only.
---@param channel "general"|"trade"|"lfg"
---@param speaker Player
---@param line string safe for a client
---@param reader Player
---@return boolean is_sent false for one who has left the channel
function channels.send(channel, speaker, line, reader)
    local name = not humans.is_bot(reader) and not membership_of(reader, channel).left_in
        and name_for(reader, channel)
    if not name then
        return false
    end
    local packet = CreatePacket(MESSAGE, HEADER_BYTES + #name + #line)
    packet:WriteUByte(CHAT_CHANNEL)
    packet:WriteULong(EVERY_LANGUAGE)
    packet:WriteGUID(speaker:GetGUID())
    packet:WriteULong(0)
    packet:WriteString(name)
    packet:WriteGUID(speaker:GetGUID())
    packet:WriteULong(#line + 1)
    packet:WriteString(line)
    packet:WriteUByte(NO_TAG)
    reader:SendPacket(packet)
    return true
end

return channels
