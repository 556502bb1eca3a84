-- Marks a place on a human's map, as a guard's directions do.
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")

local pins = {}

local ICON, FLAGS, IMPORTANCE = 7, 99, 0 -- those of nearly every row of points_of_interest

---The packet names no map, so a pin for another one would point at a wrong place. A client shows one pin.
---@param listener Player
---@param wanted Pin[]
function pins.show(listener, wanted)
    for _, pin in ipairs(wanted) do
        if pin.map == listener:GetMapId() and not humans.is_bot(listener) then
            if engine.offers(listener.GossipSendPOI, "GossipSendPOI", "answers put no pin on the map") then
                listener:GossipSendPOI(pin.x, pin.y, ICON, FLAGS, IMPORTANCE, pin.label)
            end
            return
        end
    end
end

return pins
