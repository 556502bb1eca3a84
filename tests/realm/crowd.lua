-- Bots that live their own lives all over the open world, and make the noise that the script must filter.
local atlas = require("realm.atlas")

local Crowd = {}
Crowd.__index = Crowd

Crowd.SECONDS_BETWEEN_DEEDS = 30 -- for one bot, on average

-- The share of each deed, in percent.
Crowd.MIX = {
    { deed = "common kill", percent = 96.2 },
    { deed = "elite kill", percent = 1.0 },
    { deed = "rare kill", percent = 0.1 },
    { deed = "death to a creature", percent = 2.0 },
    { deed = "fall", percent = 0.2 },
    { deed = "PvP kill", percent = 0.5 },
}
Crowd.PET_SHARE = 0.15 -- of all killing blows

local BEGINNINGS = { "Al", "Bren", "Cor", "Dag", "El", "Fen", "Gor", "Hal", "Is", "Jor", "Kel", "Lum", "Mor",
    "Nes", "Or", "Pel", "Quin", "Ros", "Sev", "Tor", "Ul", "Vex", "Wyn", "Yar", "Zan", "Ash" }
local ENDINGS = { "dwick", "a", "ric", "wen", "dor", "ith", "mund", "ara", "ko", "bel", "grim", "essa", "van",
    "thar", "ina", "loc", "wyn", "dle", "ok", "issa", "bert", "ga", "ius", "eth", "lo" }
local RACES = { 1, 2, 3, 4, 5, 6, 7, 8, 10, 11 }
local CLASSES = { 1, 2, 3, 4, 5, 7, 8, 9, 11 }
local BEAST, HUMANOID = 1, 7

local function bot_name(index)
    local round = math.floor(index / #BEGINNINGS)
    return BEGINNINGS[index % #BEGINNINGS + 1] .. ENDINGS[round % #ENDINGS + 1]
        .. ("ae"):rep(math.floor(round / #ENDINGS))
end

local function open_zones()
    local zones = {}
    for _, zone in ipairs(atlas.zones) do
        if not atlas.maps[zone.map].is_instanced and not zone.is_capital then
            table.insert(zones, zone.name)
        end
    end
    return zones
end

-- The names of the open world's creatures, by rank.
local function prey_by_rank(templates, spared)
    local prey = { [0] = {}, [1] = {}, [2] = {}, [3] = {}, [4] = {} }
    for _, template in ipairs(templates) do
        local is_wild = template.creature_type == BEAST or template.creature_type == HUMANOID
        if is_wild and not template.is_townsfolk and not template.is_encounter
            and not spared[template.name] then
            table.insert(prey[template.rank], template.name)
        end
    end
    return prey
end

-- Logs in `size` bots, who act from then on. They leave alone the creatures that are keys of `spared`.
function Crowd.new(realm, size, spared)
    local prey = prey_by_rank(realm.world.templates, spared or {})
    local crowd = setmetatable({ realm = realm, bots = {}, prey = prey, deeds = 0, owed = 0 }, Crowd)
    local random, zones = realm.random, open_zones()
    realm.db:run("START TRANSACTION")
    for index = 1, size do
        crowd.bots[index] = realm:add_bot(bot_name(index - 1), {
            race = random:pick(RACES),
            class = random:pick(CLASSES),
            gender = random:between(0, 1),
            level = random:between(10, 60),
            at = atlas.spot(random:pick(zones), random:between(-900, 900), random:between(-900, 900)),
        })
    end
    realm.db:run("COMMIT")
    table.insert(realm.each_tick, function()
        crowd:live(realm.tick_ms)
    end)
    return crowd
end

local function blow_of(crowd, bot)
    local realm = crowd.realm
    local by_pet = realm.random:chance(Crowd.PET_SHARE)
    return by_pet and realm.world:spawn("Thicket Wolf", bot, { owner = bot }) or bot
end

local function hunt(rank)
    return function(crowd, bot)
        crowd.realm:slay(blow_of(crowd, bot), crowd.realm.random:pick(crowd.prey[rank]))
    end
end

local DEEDS = { ["common kill"] = hunt(0), ["elite kill"] = hunt(1), ["rare kill"] = hunt(4) }

DEEDS["death to a creature"] = function(crowd, bot)
    crowd.realm:maul(crowd.realm.random:pick(crowd.prey[0]), bot)
end

DEEDS["fall"] = function(crowd, bot)
    crowd.realm:kill(bot, bot)
end

DEEDS["PvP kill"] = function(crowd, bot)
    local victim = crowd.realm.random:pick(crowd.bots)
    if victim ~= bot and victim.is_online then
        local home = { map = bot.map, x = bot.x, y = bot.y }
        crowd.realm:move(bot, victim, 5)
        crowd.realm:kill(blow_of(crowd, bot), victim)
        crowd.realm:move(bot, home)
        crowd.realm:resurrect(victim)
    end
end

local function choose_deed(random)
    local roll = random:fraction() * 100
    for _, share in ipairs(Crowd.MIX) do
        roll = roll - share.percent
        if roll < 0 then
            return share.deed
        end
    end
    return Crowd.MIX[1].deed
end

function Crowd:live(milliseconds)
    local random = self.realm.random
    self.owed = self.owed + #self.bots * milliseconds / 1000 / Crowd.SECONDS_BETWEEN_DEEDS
    while self.owed >= 1 do
        self.owed = self.owed - 1
        local bot = random:pick(self.bots)
        if bot.is_online then
            DEEDS[choose_deed(random)](self, bot)
            self.realm:resurrect(bot)
            self.deeds = self.deeds + 1
        end
    end
end

return Crowd
