-- The invented world's maps and zones, which a real server takes from the client's files.
-- A zone is a strip of its map, 2000 yards from south to north.
local atlas = {}

local ZONE_WIDTH = 2000

atlas.maps = {
    [0] = {},
    [1] = {},
    [900] = { is_instanced = true },
    [901] = { is_instanced = true, is_battleground = true },
    [902] = { is_instanced = true, is_arena = true },
}

atlas.zones = {
    { id = 9001, name = "Thistledown Vale", map = 0, south = 0 },
    { id = 9002, name = "The Sallow Fens", map = 0, south = 2000 },
    { id = 9003, name = "Gallowglass Heights", map = 0, south = 4000 },
    { id = 9004, name = "The Cinder Steppe", map = 1, south = 0 },
    { id = 9005, name = "Widow's Reach", map = 1, south = 2000 },
    { id = 9006, name = "Old Mirkwater", map = 1, south = 4000 },
    { id = 9010, name = "The Drowned Belfry", map = 900, south = 0 },
    { id = 9011, name = "Two Banners Field", map = 901, south = 0 },
    { id = 9012, name = "The Sawdust Ring", map = 902, south = 0 },
}

-- It has a real capital's id, by which the script knows where Trade is. No crowd lives there.
atlas.capital = { id = 1519, name = "Kingsmoot", map = 0, south = -4000, is_capital = true }
table.insert(atlas.zones, atlas.capital)

-- world.sql puts the town's spawns, and no others, inside this box.
atlas.town = { id = 9100, name = "Tallowmere", map = 0, x1 = 1000, x2 = 1200, y1 = 400, y2 = 600 }

-- Everywhere else. The engine has no name for it.
local UNCHARTED = { id = 9999 }

atlas.area_names = { [atlas.town.id] = atlas.town.name }
for _, zone in ipairs(atlas.zones) do
    atlas.area_names[zone.id] = zone.name
end

function atlas.zone_at(map, x)
    for _, zone in ipairs(atlas.zones) do
        if zone.map == map and x >= zone.south and x < zone.south + ZONE_WIDTH then
            return zone
        end
    end
    return UNCHARTED
end

function atlas.area_at(map, x, y)
    local town = atlas.town
    local is_in_town = map == town.map and x >= town.x1 and x <= town.x2 and y >= town.y1 and y <= town.y2
    return is_in_town and town.id or atlas.zone_at(map, x).id
end

-- A spot in a zone, as yards north and west of its middle.
function atlas.spot(zone_name, north, west)
    for _, zone in ipairs(atlas.zones) do
        if zone.name == zone_name then
            local x = zone.south + ZONE_WIDTH / 2 + (north or 0)
            local instance = atlas.maps[zone.map].is_instanced and 1 or 0
            return { map = zone.map, instance = instance, x = x, y = west or 0 }
        end
    end
    error("no zone is called " .. zone_name)
end

return atlas
