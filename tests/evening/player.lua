-- One human's ways of spending an evening, by seeded chance. Each takes about as long as it is told to.
local atlas = require("realm.atlas")
local typed = require("evening.language").typed

local Player = {}
Player.__index = Player

local MINUTE = 60000
local GROUNDS = {
    { zone = "Thistledown Vale", elite = "Moss-Grown Ogre", rare = "Old Gristlejaw",
        prey = { "Burdock Boar", "Thicket Wolf", "Hedge Bandit" } },
    { zone = "The Sallow Fens", elite = "Bandit Quartermaster", rare = "Mother Midge",
        prey = { "Fen Leech", "Mirkwater Smuggler" } },
    { zone = "Gallowglass Heights", elite = "Reach Matriarch", rare = "Duchess Pinch",
        prey = { "Scree Goat", "Ashwing Vulture" } },
}
local GREENS = { "Fenwalker Boots", "Bandit's Cudgel", "Goat-Hide Bracers", "Smuggler's Ring",
    "Thistle Cloak" }
local BLUES = { "Undertow Blade", "Sexton's Lantern", "Bellringer's Gloves", "Drowned Chain Vest" }
local QUESTS = { 70001, 70002, 70003, 70004, 70005, 70011, 70012, 70013, 70015 }
local TOWN_CHANNELS = { "general", "general", "guild", "guild", "general" }

-- `note` is told what the player does and sees, for the transcript.
function Player.new(realm, human, note)
    return setmetatable({ realm = realm, random = realm.random, human = human, note = note, tasks = {} },
        Player)
end

function Player:wait(least, most)
    self.realm:run(self.random:between(least, most or least) * 1000)
end

local function bot_named_in(realm, text, except)
    return realm.world:players_where(function(bot)
        return bot.is_bot and bot.name ~= except and text:find("%f[%a]" .. bot.name .. "%f[%A]")
    end)[1]
end

-- Called at every tick. A player who is blamed asks whoever is named, until the story is no longer live.
function Player:follow_up(line)
    local realm, is_new = self.realm, line ~= self.last_read
    self.last_read = line
    if is_new and (not line.from or line.from == self.asked) then
        local victim = realm.db:value("SELECT JSON_UNQUOTE(JSON_EXTRACT(notes, '$.about'))"
            .. " FROM hearsay_stories"
            .. " WHERE live AND kind = 'slander'")
        if line.from or victim and line.text:find(victim, 1, true) then
            self.next_to_ask = victim and bot_named_in(realm, line.text, not line.from and victim)
            self.asked, self.asks_at = nil, realm.clock.now + 20000
        end
    elseif self.next_to_ask and realm.clock.now >= self.asks_at and self.human.is_online then
        self.asked, self.next_to_ask = self.next_to_ask, nil
        realm:whisper(self.human, self.asked, typed.source)
    end
end

function Player:party()
    return self.human.group and self.human.group.members or { self.human }
end

function Player:travel(spot)
    for index, member in ipairs(self:party()) do
        self.realm:move(member, spot, 3 * (index - 1))
    end
end

function Player:fly_to(zone)
    self.note("flies to " .. zone)
    self.realm:take_flight(self.human)
    self:wait(70, 120)
    self.realm:land(self.human, atlas.spot(zone))
    self:travel(atlas.spot(zone))
    self:wait(10, 20)
end

function Player:walk()
    self:travel({ map = self.human.map, x = self.human.x, y = self.human.y + self.random:between(-30, 30) })
    self:wait(6, 22)
end

-- `ending` is what happens in place of a kill.
function Player:fight(name, seconds, ending)
    for _, member in ipairs(self:party()) do
        self.realm:enter_combat(member)
    end
    self:wait(seconds, 2 * seconds)
    if ending then
        ending()
    else
        self.realm:slay(self.random:pick(self:party()), name)
    end
    for _, member in ipairs(self:party()) do
        self.realm:leave_combat(member)
    end
end

function Player:run_back()
    self:wait(60, 100)
    self.note("is alive again")
    for _, member in ipairs(self:party()) do
        self.realm:resurrect(member)
    end
    self:wait(10, 20)
end

function Player:die_to(name)
    self:fight(name, 15, function()
        self.note("is killed by " .. name)
        self.realm:maul(name, self.human)
    end)
    self:run_back()
end

function Player:loot(names, quality)
    local index = self.random:between(1, #names)
    local finder = quality > 2 and self.random:chance(0.5) and self.random:pick(self:party()) or self.human
    self.note((finder == self.human and "loots " or "sees " .. finder.name .. " win ") .. names[index])
    self.realm:loot(finder, { entry = 61000 + 10 * quality + index, name = names[index], quality = quality })
end

function Player:see_to_quests()
    if #self.tasks >= 2 then
        self.note("hands in a quest")
        self.realm:turn_in_quest(self.human, table.remove(self.tasks, 1))
        if self.random:chance(0.22) then
            self.note("reaches level " .. self.human.level + 1)
            self.realm:level_up(self.human)
        end
        self:wait(15, 40)
    end
    self.taken = (self.taken or 0) % #QUESTS + 1
    self.note("takes a quest")
    table.insert(self.tasks, QUESTS[self.taken])
    self.realm:accept_quest(self.human, QUESTS[self.taken])
end

function Player:quest(minutes)
    local ground, realm = self.random:pick(GROUNDS), self.realm
    local ends_at, prey = realm.clock.now + minutes * MINUTE, self.random:pick(ground.prey)
    self:fly_to(ground.zone)
    while realm.clock.now < ends_at do
        local roll = self.random:between(1, 1000)
        if roll <= 75 then
            self:see_to_quests()
            prey = self.random:pick(ground.prey)
        elseif roll <= 87 then
            self:die_to(self.random:pick({ prey, ground.elite }))
        elseif roll <= 103 then
            local name = roll <= 91 and ground.rare or ground.elite
            self:fight(name, 20)
            self.note("and the party kill " .. name)
        elseif roll <= 118 then
            self.note("barely lives through a fight")
            realm:close_call(self.human)
        elseif roll <= 155 then
            realm:tell_party(self.human, self.random:pick(typed.party))
        elseif roll <= 162 then
            local weather = self.random:pick({ "rain", "fog", "fine" })
            self.note("sees the weather turn: " .. weather)
            realm:set_weather(ground.zone, weather)
        elseif roll <= 167 then
            self.note("stands about for four minutes")
            self:wait(240)
        else
            self:fight(prey, 7)
            if self.random:chance(0.03) then
                self:wait(3)
                self:loot(GREENS, 2)
            end
        end
        self:walk()
    end
end

function Player:wipe_to(name)
    self:fight(name, 30, function()
        self.note("and the whole party are killed by " .. name)
        for index = #self:party(), 1, -1 do
            self.realm:maul(name, self:party()[index])
            self:wait(1, 3)
        end
    end)
    self:wait(100)
    self:run_back()
end

function Player:delve(wipes)
    self.note("enters The Drowned Belfry")
    self:travel(atlas.spot("The Drowned Belfry"))
    self:wait(20)
    for _, boss in ipairs({ "Abbot Undertow", "The Great Bell" }) do
        for _ = 1, 18 do
            self:fight(self.random:pick({ "Belfry Sexton", "Belfry Bat" }), 12)
            self:walk()
        end
        if wipes and boss == "The Great Bell" then
            self:wipe_to(boss)
        end
        self:fight(boss, 45)
        self.note("and the party kill " .. boss)
        self:wait(15, 35)
        self:loot(BLUES, 3)
        self:wait(30)
    end
end

function Player:be_ganked(killer)
    local realm, home = self.realm, { map = killer.map, x = killer.x, y = killer.y }
    realm:move(killer, self.human, 8)
    self:fight(nil, 5, function()
        self.note("is killed by " .. killer.name .. ", of the Horde")
        realm:kill(killer, self.human)
    end)
    self:wait(5)
    realm:move(killer, home)
    self:run_back()
end

-- `loiterers` are the bots who hang about the town.
function Player:visit_town(minutes, inn, loiterers)
    local realm, ends_at = self.realm, self.realm.clock.now + minutes * MINUTE
    self.note("goes to the inn at Tallowmere")
    self:travel(inn)
    while realm.clock.now < ends_at do
        self:wait(60, 150)
        local west = self.random:pick({ -25, 0, 0, 25 })
        self:travel({ map = inn.map, instance = 0, x = inn.x, y = inn.y + west })
        local roll, bot = self.random:between(1, 8), self.random:pick(loiterers)
        if roll == 1 then
            self.note("waves at " .. bot.name)
            realm:emote(self.human, "wave", bot)
        elseif roll == 2 then
            realm:say(self.human, typed.hello .. bot.name)
        elseif roll == 3 then
            local index = self.random:between(1, #typed.town)
            if TOWN_CHANNELS[index] == "guild" then
                realm:tell_guild(self.human, typed.town[index])
            else
                realm:tell_channel(self.human, TOWN_CHANNELS[index], typed.town[index])
            end
        end
    end
end

return Player
