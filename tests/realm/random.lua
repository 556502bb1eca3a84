-- A seeded generator (Park and Miller's) that gives the same numbers on every Lua.
local Random = {}
Random.__index = Random

local MODULUS = 2147483647

function Random.new(seed)
    local random = setmetatable({ state = seed % (MODULUS - 1) + 1 }, Random)
    for _ = 1, 4 do -- small seeds start with small numbers
        random:fraction()
    end
    return random
end

-- Above 0 and below 1.
function Random:fraction()
    self.state = self.state * 48271 % MODULUS
    return self.state / MODULUS
end

function Random:between(least, most)
    return least + math.floor(self:fraction() * (most - least + 1))
end

function Random:chance(probability)
    return self:fraction() < probability
end

function Random:pick(list)
    return list[self:between(1, #list)]
end

return Random
