-- Units run in straight lines, and stop at whatever is in the way. Nothing finds a path.
-- A unit's `motion` is {to = a point or a unit, yards = how far short to stop}.
local World = require("realm.world")

local movement = { verbs = {} }

local YARDS_A_SECOND = 7
local LONGEST_STEP = 0.5

-- A circle that nothing can enter. `fields` has x, y and yards, and may have map.
function movement.verbs.add_rock(realm, fields)
    return realm:add_wall({ map = fields.map, x1 = fields.x, y1 = fields.y, x2 = fields.x, y2 = fields.y,
        yards = fields.yards })
end

-- A wall from x1, y1 to x2, y2, of any height. Nothing comes within `yards` of that line.
function movement.verbs.add_wall(realm, fields)
    fields.map, fields.yards = fields.map or 0, fields.yards or LONGEST_STEP
    table.insert(realm.world.obstacles, fields)
    return fields
end

local function distance_from(wall, x, y)
    local along_x, along_y = wall.x2 - wall.x1, wall.y2 - wall.y1
    local share = ((x - wall.x1) * along_x + (y - wall.y1) * along_y)
        / math.max(along_x ^ 2 + along_y ^ 2, 1e-9)
    share = math.max(0, math.min(1, share))
    return math.sqrt((x - wall.x1 - share * along_x) ^ 2 + (y - wall.y1 - share * along_y) ^ 2)
end

local function is_blocked(world, map, x, y)
    for _, wall in ipairs(world.obstacles) do
        if wall.map == map.id and distance_from(wall, x, y) < wall.yards then
            return true
        end
    end
    return false
end

local function advance(world, unit, yards)
    local to = unit.motion.to
    while yards > 0 do
        local distance = World.distance(unit, to)
        local step = math.min(yards, LONGEST_STEP, distance - unit.motion.yards)
        if step < 1e-6 then
            return
        end
        local x, y = unit.x + (to.x - unit.x) * step / distance, unit.y + (to.y - unit.y) * step / distance
        if is_blocked(world, unit.map, x, y) then
            return
        end
        unit.x, unit.y, unit.z = x, y, unit.z + (to.z - unit.z) * step / distance
        yards = yards - step
    end
end

function movement.play(realm, seconds)
    for _, units in ipairs({ realm.world.playerbots, realm.world.creatures }) do
        for _, unit in ipairs(units) do
            if unit.motion and unit.map and unit.life == "alive" and unit.is_online ~= false then
                advance(realm.world, unit, seconds * YARDS_A_SECOND)
            end
        end
    end
end

return movement
