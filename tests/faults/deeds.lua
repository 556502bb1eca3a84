-- Players who do little but what the mechanics count, spread so that some deaths are wipes and some are not.
local atlas = require("realm.atlas")

---@class Deeds
local Deeds = {}
Deeds.__index = Deeds

local HUMANS, ACCOUNTS, BOTS, PAIRS, CREATURES = 8, 5, 60, 4, 300
local FIRST_ENTRY = 90000
local SPREAD = 400 -- yards from the middle of a zone
local RANKS = { 1, 1, 2, 3, 4, 4 }
local ZONES = { "Thistledown Vale", "The Sallow Fens", "Gallowglass Heights", "The Cinder Steppe",
    "Widow's Reach", "Old Mirkwater", "Two Banners Field" }
local DUNGEON = "The Drowned Belfry"

local function name_of(prefix, index)
    return prefix .. string.char(97 + math.floor(index / 26), 97 + index % 26)
end

---@param realm table a started realm
---@return Deeds
function Deeds.new(realm)
    local self = setmetatable({ realm = realm, random = realm.random, humans = {}, bots = {} }, Deeds)
    for index = 1, HUMANS do
        local fields = { account = 1000 + index % ACCOUNTS, level = 10 * index }
        self.humans[index] = realm:add_human(name_of("Hum", index), fields)
    end
    for index = 1, BOTS do
        self.bots[index] = realm:add_bot(name_of("Bot", index))
    end
    for index = 1, PAIRS do
        realm.world:form_group({ self.humans[index], self.bots[index] })
    end
    return self
end

local function anyone(self)
    return self.random:pick(self.random:chance(0.3) and self.humans or self.bots)
end

-- A partner comes along half the time.
local function travel(self, player, zone)
    local random = self.random
    local north, west = random:between(-SPREAD, SPREAD), random:between(-SPREAD, SPREAD)
    local spot = atlas.spot(zone or random:pick(ZONES), north, west)
    for _, member in ipairs(player.group and random:chance(0.5) and player.group.members or { player }) do
        self.realm:move(member, spot, random:between(0, 20))
    end
    return player
end

local function hunt(self)
    local index = self.random:between(1, CREATURES)
    local hunter = travel(self, anyone(self), index % 7 == 0 and DUNGEON or nil)
    self.realm:slay(hunter, "Hedge Bandit", { entry = FIRST_ENTRY + index, name = name_of("Beast", index),
        rank = RANKS[index % #RANKS + 1], level = 10 + index % 70 })
end

local function duel(self)
    local killer, victim = anyone(self), travel(self, anyone(self))
    self.realm:move(killer, victim, 5)
    self.realm:kill(killer, victim) -- a fall, if they are the same
    self.realm:resurrect(victim)
end

local function be_mauled(self)
    local human = travel(self, self.random:pick(self.humans))
    for _, victim in ipairs(human.group and human.group.members or { human }) do
        self.realm:maul("Baron Mudlark", victim)
        self.realm:resurrect(victim)
    end
end

---A line that wants a reply, and so a call to the model.
function Deeds:chat()
    self.realm:whisper(self.random:pick(self.humans), self.random:pick(self.bots), "I like the rain, friend")
end

function Deeds:do_one()
    local roll = self.random:fraction()
    local deed = roll < 0.5 and hunt or roll < 0.9 and duel or roll < 0.99 and be_mauled or self.chat
    deed(self)
end

return Deeds
