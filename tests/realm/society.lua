-- The realm's verbs for guilds and for the game's own channels.
local World = require("realm.world")
local atlas = require("realm.atlas")
local packets = require("realm.packets")

local society = {}

local GUILD, OFFICER, CHANNEL, COMMON = 4, 5, 17, 7
local JOIN, LEAVE = 0x097, 0x098
local FOUNDER, NEWCOMER = 0, 4 -- ranks
local CHANNEL_IDS = { general = 1, trade = 2, defence = 22, lfg = 26, custom = -1 }
local IN_ENGLISH = { general = "General - %s", trade = "Trade - City", lfg = "LookingForGroup" }

-- Guilds

function society.join_guild(realm, player, guild)
    realm.db:run("REPLACE INTO guild_member (guildid, guid, `rank`) VALUES (?, ?, ?)", guild.id, player.guid,
        guild.leader == player and FOUNDER or NEWCOMER)
    player.guild = guild
    realm.engine:fire("guild", 1, nil, guild, player.is_online and player or nil, NEWCOMER)
end

-- The first member leads.
function society.found_guild(realm, name, members)
    realm.last_guild = (realm.last_guild or 0) + 1
    local guild = { class_name = "Guild", id = realm.last_guild, name = name, leader = members[1] }
    realm.db:run("REPLACE INTO guild (guildid, name, leaderguid, createdate) VALUES (?, ?, ?, ?)", guild.id,
        name, members[1].guid, realm.clock:wall_seconds())
    for _, member in ipairs(members) do
        realm:join_guild(member, guild)
    end
    return guild
end

-- As in the game, the hook fires while the player is still a member.
function society.leave_guild(realm, player, is_disbanding)
    realm.engine:fire("guild", 2, nil, player.guild, player.is_online and player or nil,
        is_disbanding == true)
    player.guild = nil
    realm.db:run("DELETE FROM guild_member WHERE guid = ?", player.guid)
end

function society.disband_guild(realm, guild)
    for _, character in ipairs(realm.world.characters) do
        if character.guild == guild then
            realm:leave_guild(character, true)
        end
    end
    realm.db:run("DELETE FROM guild WHERE guildid = ?", guild.id)
end

-- A bot's line goes straight to the clients, past the hooks.
local function broadcast(realm, speaker, text, channel, accepts, ...)
    if not speaker.is_bot then
        realm.engine:fire("player", ...)
    end
    realm.clients:relay(realm.world:players_where(accepts), channel, text, speaker)
end

function society.tell_guild(realm, speaker, text, is_for_officers)
    local guild = assert(speaker.guild, speaker.name .. " is in no guild")
    broadcast(realm, speaker, text, is_for_officers and "officer" or "guild", function(player)
        return player.guild == guild
    end, 21, nil, speaker, text, is_for_officers and OFFICER or GUILD, COMMON, guild)
end

-- Channels. Each is "general", "trade" or "lfg"; a line may also go to "defence" or "custom".

local function zone_of(player)
    return atlas.zone_at(player.map.id, player.x)
end

local function name_of(player, channel)
    return ((player.channel_names or {})[channel] or IN_ENGLISH[channel]):format(zone_of(player).name or "")
end

-- The channel that the player's client knows by this name.
function society.channel_named(_, player, name)
    for channel in pairs(IN_ENGLISH) do
        if name_of(player, channel) == name then
            return channel
        end
    end
end

function society.tell_channel(realm, speaker, channel, text)
    broadcast(realm, speaker, text, channel, function(player)
        return player.map and World.is_horde(player) == World.is_horde(speaker)
            and (channel ~= "general" or zone_of(player) == zone_of(speaker))
            and (channel ~= "trade" or zone_of(player) == atlas.capital)
    end, 22, nil, speaker, text, CHANNEL, COMMON, assert(CHANNEL_IDS[channel], "no such channel"))
end

-- A packet from the player's client, of the values that packets.new takes. As in the game, writing to it
-- starts at its first byte.
function society.receive_packet(realm, player, opcode, values)
    local packet = packets.new(opcode, values)
    packet.written = 0
    realm.engine:fire("received", opcode, nil, packet, player)
end

-- `name` is the client's own for the channel, with %s for the zone; the English one unless given.
function society.join_channel(realm, player, channel, name)
    player.channel_names = player.channel_names or {}
    player.channel_names[channel] = name
    realm:receive_packet(player, JOIN, { CHANNEL_IDS[channel], { 0, 0 }, name_of(player, channel), "" })
end

function society.leave_channel(realm, player, channel)
    realm:receive_packet(player, LEAVE, { 0, name_of(player, channel) })
end

return society
