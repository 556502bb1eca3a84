-- Gives the invented world what the site's maps are drawn from: DBC files that name its zones, and wildlife.
local atlas = require("realm.atlas")

local land = {}

local CONTINENTS = { [0] = "The Hither Marches", [1] = "The Yonder Coast" }
local UNDERCITY = 1497 -- hearsay knows its box, which lies in our first zone
local RARES = { 80013, 80014, 80015, 80016, 80017, 80018, 80019, 80009, 80010, 80011, 80012 }
local VOLE, FIRST_VOLE, ZONE_YARDS, STEP_YARDS = 80027, 100000, 2000, 120

local function word(number)
    local bytes = {}
    for index = 1, 4 do
        bytes[index], number = number % 256, math.floor(number / 256)
    end
    return string.char(bytes[1], bytes[2], bytes[3], bytes[4])
end

-- A whole number of under 24 bits, as the bits of a float.
local function float(number)
    local mantissa, exponent = math.frexp(math.abs(number))
    return number == 0 and 0 or (number < 0 and 2 ^ 31 or 0) + (exponent + 126 + mantissa * 2 - 1) * 2 ^ 23
end

-- A record has its fields by their numbers from 0. A missing one is 0.
local function write_dbc(path, width, records)
    local body, strings = {}, "\0"
    for _, record in ipairs(records) do
        for field = 0, width - 1 do
            local is_text = type(record[field]) == "string"
            body[#body + 1] = word(is_text and #strings or record[field] or 0)
            strings = is_text and strings .. record[field] .. "\0" or strings
        end
    end
    local file = assert(io.open(path, "wb"))
    file:write("WDBC", word(#records), word(width), word(4 * width), word(#strings), table.concat(body),
        strings)
    file:close()
end

-- Returns the value for realm.data_dir.
function land.write_files()
    local folder = os.getenv("SCRATCH_DB")
    local town = atlas.town
    local areas = { { [0] = town.id, town.map, atlas.zone_at(town.map, town.x1).id, [11] = town.name },
        { [0] = UNDERCITY, town.map, atlas.zones[1].id, [11] = "The Old Barrows" } }
    local frames, maps = {}, {}
    for _, zone in ipairs(atlas.zones) do
        areas[#areas + 1] = { [0] = zone.id, zone.map, [11] = zone.name }
        frames[#frames + 1] = CONTINENTS[zone.map]
            and { [0] = zone.id, zone.map, zone.id, 0, float(ZONE_YARDS),
            float(-ZONE_YARDS), float(zone.south + ZONE_YARDS), float(zone.south - 1) }
        maps[zone.map] = { [0] = zone.map, [2] = CONTINENTS[zone.map] and 0 or 1,
            [5] = CONTINENTS[zone.map] or zone.name }
    end
    os.execute("mkdir -p \"$SCRATCH_DB/dbc\"")
    write_dbc(folder .. "/dbc/AreaTable.dbc", 36, areas)
    write_dbc(folder .. "/dbc/Map.dbc", 66, { maps[0], maps[1], maps[900] })
    write_dbc(folder .. "/dbc/WorldMapArea.dbc", 11, frames)
    return folder
end

-- Voles live wherever there is land, but not in town, and each rare has a lair.
function land.stock(database)
    local rows, town = {}, atlas.town
    for map in pairs(CONTINENTS) do
        for x = 10, 3 * ZONE_YARDS, STEP_YARDS do
            local half_width = 1050 * math.sin(math.pi * (x + 250) / 6500) ^ 0.45
            local west = half_width + 260 * math.sin(x / 520 + map * 2) + 110 * math.sin(x / 170)
            local east = -half_width - 200 + 230 * math.sin(x / 700 + map) + 120 * math.cos(x / 230)
            for y = east, west, STEP_YARDS do
                if map ~= town.map or x < town.x1 - 1 or x > town.x2 + 1 or y < town.y1 - 1
                    or y > town.y2 + 1 then
                    rows[#rows + 1] = string.format("(%d, %d, %d, %d, %d)", FIRST_VOLE + #rows, VOLE, map, x,
                        y)
                end
            end
        end
    end
    for index, entry in ipairs(RARES) do
        rows[#rows + 1] = string.format("(%d, %d, 0, %d, %d)", FIRST_VOLE + #rows, entry, 480 * index,
            index * 370 % 1200 - 800)
    end
    database:run("REPLACE INTO creature (guid, id1, map, position_x, position_y) VALUES "
        .. table.concat(rows, ", "))
end

return land
