-- The weather of each zone. The engine has no getter, so it is known only from a change, or from the packet
-- that a human gets on entering the zone.
local engine = require("hearsay_engine")

local weather = {}

local NAMES = { [0] = "fine", [1] = "fog", [3] = "rain", [4] = "rain", [5] = "rain", [90] = "rain",
    [6] = "snow", [7] = "snow", [8] = "snow", [106] = "snow", [22] = "sand", [41] = "sand", [42] = "sand",
    [86] = "thunder" }
local NO_STATE = 0xFFFFFFFF
local LOSS = "a zone's weather is unknown until it changes"

local by_zone = {}

---@param zone integer
---@param state integer
function weather.on_change(zone, state)
    by_zone[zone] = NAMES[state]
end

---Reading past a packet's end throws through pcall. Its size is no guide, because the handlers of all
---scripts share one copy and its read position. So we first add to that copy as much as we then read.
---@param packet WorldPacket
---@param player Player|nil
function weather.on_packet(packet, player)
    if player and engine.offers(packet.WriteULong, "WriteULong", LOSS)
        and engine.offers(packet.ReadULong, "ReadULong", LOSS) then
        packet:WriteULong(NO_STATE)
        weather.on_change(player:GetZoneId(), packet:ReadULong())
    end
end

---@param zone integer
---@return string|nil
function weather.in_zone(zone)
    return by_zone[zone]
end

return weather
