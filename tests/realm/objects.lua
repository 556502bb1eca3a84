-- The userdata that a script holds, and the checks that the engine makes on a call's arguments.
-- Behind each userdata is a "thing": a plain table of the simulator's, with its class in `class_name`.
local host = require("host")

local Objects = {}
Objects.__index = Objects

-- Each class and the ones that it inherits from.
local LINEAGE = {
    Player = { Player = true, Unit = true, WorldObject = true, Object = true },
    Creature = { Creature = true, Unit = true, WorldObject = true, Object = true },
    Item = { Item = true, Object = true },
    Map = { Map = true },
    Group = { Group = true },
    Guild = { Guild = true },
    Quest = { Quest = true },
    AchievementEntry = { AchievementEntry = true },
    PlayerbotAI = { PlayerbotAI = true },
    ALEQuery = { ALEQuery = true },
    WorldPacket = { WorldPacket = true },
}
local OUTLIVES_HOOK = { ALEQuery = true, WorldPacket = true }
local LARGEST = { int32 = 2147483647, uint8 = 255, uint16 = 65535, uint32 = 4294967295, uint64 = 4294967295 }

function Objects.new(traps)
    local self = setmetatable({
        traps = traps,
        things = setmetatable({}, { __mode = "k" }),
        made_in = setmetatable({}, { __mode = "k" }),
        generation = 0,
        map_thread = nil, -- the map whose thread is running, if it is not the world's
        classes = {}, -- the method tables, which a script sees as globals
        metatables = {},
    }, Objects)
    for class in pairs(LINEAGE) do
        self.classes[class] = {}
        self.metatables[class] = { __index = self.classes[class] }
    end
    self.metatables.uint64 = {
        __tostring = function(value)
            return string.format("%.0f", self.things[value].number)
        end,
        __eq = function(a, b)
            return self.things[a].number == self.things[b].number
        end,
    }
    return self
end

function Objects:add_method(class, name, implementation)
    for heir, lineage in pairs(LINEAGE) do
        if lineage[class] then
            self.classes[heir][name] = implementation
        end
    end
end

-- Things become userdata, a new one each time; lists of things become lists; the rest passes unchanged.
function Objects:to_script(value)
    if type(value) ~= "table" then
        return value
    elseif not value.class_name then
        local list = {}
        for index, thing in ipairs(value) do
            list[index] = self:to_script(thing)
        end
        return list
    end
    local userdata = host.userdata(self.metatables[value.class_name])
    self.things[userdata], self.made_in[userdata] = value, self.generation
    return userdata
end

-- A 64-bit number, which is a userdata too.
function Objects.uint64(number)
    return { class_name = "uint64", number = number }
end

-- Call when the outermost hook or timer returns.
function Objects:expire_all()
    self.generation = self.generation + 1
end

local function thing_of(self, value, class)
    local thing = self.things[value]
    if not thing or not LINEAGE[thing.class_name] or not LINEAGE[thing.class_name][class] then
        error("bad argument: " .. class .. " expected, got " .. type(value), 0)
    elseif self.made_in[value] ~= self.generation and not OUTLIVES_HOOK[thing.class_name] then
        error("calling a method on an invalidated " .. class, 0)
    elseif self.map_thread and thing.map and thing.map ~= self.map_thread then
        self.traps:spring("other_map", thing.name)
    end
    return thing
end

local function number_of(value, type_name)
    local number = tonumber(value or "")
    if not number then
        error("bad argument: number expected, got " .. type(value), 0)
    elseif type_name == "float" then
        return number
    elseif number ~= number or number < 0 or number > LARGEST[type_name] then
        error("bad argument: " .. number .. " is out of range for " .. type_name, 0)
    end
    return math.floor(number)
end

-- What the engine makes of an argument; `parameter` is from calls.txt.
function Objects:from_script(value, parameter)
    local type_name = parameter.type
    if type_name == "any" or value == nil and parameter.optional then
        return value
    elseif type_name == "uint64" and type(value) == "userdata" then
        return assert(self.things[value].number, "bad argument: uint64 expected")
    elseif type_name == "float" or LARGEST[type_name] then
        return number_of(value, type_name)
    elseif type_name == "string" then
        assert(type(value) == "string" or type(value) == "number", "bad argument: string expected")
        local text = tostring(value)
        return text:sub(1, (text:find("\0", 1, true) or 0) - 1)
    elseif type_name == "bool" then
        assert(type(value) == "boolean", "bad argument: boolean expected")
        return value
    elseif type_name == "function" then
        assert(type(value) == "function", "bad argument: function expected")
        return value
    end
    return thing_of(self, value, type_name)
end

return Objects
