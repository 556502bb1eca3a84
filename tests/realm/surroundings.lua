-- The realm's verbs for what goes on around a player: fights, quest text and the weather.
local atlas = require("realm.atlas")
local packets = require("realm.packets")

local surroundings = {}

local WEATHER_PACKET = 0x2F4
local WEATHER_STATES = { fine = 0, fog = 1, rain = 4, snow = 7, sand = 41, thunder = 86 }
local GRADE, GRADE_AS_BITS = 0.5, 0x3F000000
local QUEST_PACKETS = { details = 0x188, reward = 0x18D, progress = 0x18B, list = 0x185, gossip = 0x17D }

function surroundings.enter_combat(realm, player)
    if not player.is_in_combat then
        player.is_in_combat = true
        realm.engine:fire("player", 33, player.map, player)
    end
end

-- As in the game, the hook fires even if there was no fight.
function surroundings.leave_combat(realm, player)
    player.is_in_combat = false
    realm.engine:fire("player", 34, player.map, player)
end

-- `values` are as packets.new takes them. All handlers share one copy. A bot has no socket, so nothing
-- fires for it; `player` is nil for a session that has not entered the world.
function surroundings.send_packet(realm, player, opcode, values)
    if not (player and player.is_bot) then
        realm.engine:fire("packet", opcode, player and player.map, packets.new(opcode, values), player)
    end
end

-- `page` is a key of QUEST_PACKETS.
function surroundings.open_quest_text(realm, player, page)
    realm:send_packet(player, assert(QUEST_PACKETS[page or "details"], "no such page"), {})
end

-- What the game does on entering a zone. One whose weather was never set has none, and sends nothing.
function surroundings.send_weather(realm, player)
    local state = realm.weather[atlas.zone_at(player.map.id, player.x)]
    if state then
        realm:send_packet(player, WEATHER_PACKET, { state, GRADE_AS_BITS })
    end
end

-- `weather` is a key of WEATHER_STATES, or the game's number. In an empty zone no hook fires.
function surroundings.set_weather(realm, zone_name, weather)
    local spot = atlas.spot(zone_name)
    local zone, state = atlas.zone_at(spot.map, spot.x), WEATHER_STATES[weather] or weather
    assert(type(state) == "number", "no such weather")
    realm.weather[zone] = state
    local players = realm.world:players_where(function(player)
        return player.map and atlas.zone_at(player.map.id, player.x) == zone
    end)
    for _, player in ipairs(players) do
        realm:send_weather(player)
    end
    if players[1] then
        realm.engine:fire("server", 25, players[1].map, zone.id, state, GRADE)
    end
end

return surroundings
