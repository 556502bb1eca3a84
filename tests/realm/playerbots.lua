-- As much of a playerbot's AI as matters to a script that steers it. It has strategies, which lead it about,
-- which whispers change and save, and which come back from the saved ones at a login.
local Database = require("realm.database")
local World = require("realm.world")
local fights = require("realm.fights")

local playerbots = { verbs = {} }

local AI = {}
AI.__index = AI

local DEFAULTS = { nc = "+chat,+dps assist,+follow,+food,+gather,+grind,+loot,+new rpg", co = "+chat,+dps" }
local STROLL_MS, STROLL_YARDS = 400, 3
local ASSIST_YARDS, LOOT_YARDS, FOLLOW_YARDS, MELEE_YARDS = 40, 15, 2, 2
local ENEMY_YARDS = 20
local TRAVEL_MS = 500
local HUMAN_NEARBY_YARDS = 150
local FAR_AWAY = { map = 1, instance = 0, x = 900, y = 300, z = 7 }
local WRITES_A_SAVE = 5 -- two DELETEs, and an INSERT each for co, nc and dead

playerbots.DEFAULTS = DEFAULTS

local function change(names, changes)
    for sign, name in changes:gmatch("([+-])([^,]+)") do
        names[name] = sign == "+" or nil
    end
    return names
end

local function as_text(strategies)
    local texts = {}
    for kind, names in pairs(strategies) do
        local sorted = {}
        for name in pairs(names) do
            table.insert(sorted, "+" .. name)
        end
        table.sort(sorted)
        texts[kind] = table.concat(sorted, ",")
    end
    return texts
end

-- Playerbots has a database of its own. With the option `hidden_store` the configuration does not name it.
local function store_of(realm)
    local name = realm.options.name .. "_playerbots"
    if not realm.has_playerbots_store then
        Database.create(name, "tests/realm/playerbots.sql")
        local login = ".;" .. Database.socket() .. ";root;;"
        realm.config.CharacterDatabaseInfo = login .. realm.options.name .. "_chars"
        realm.config.PlayerbotsDatabaseInfo = not realm.options.hidden_store and login .. name or nil
        realm.has_playerbots_store = true
    end
    return "`" .. name .. "`.playerbots_db_store"
end

function AI:adopt(texts)
    self.strategies = { nc = change({}, texts.nc), co = change({}, texts.co) }
end

function AI:save(texts)
    local db, store = self.realm.db, store_of(self.realm)
    db:run("DELETE FROM " .. store .. " WHERE guid = ?", self.bot.guid)
    for kind, text in pairs(texts or {}) do
        db:run("INSERT INTO " .. store .. " (guid, `key`, `value`) VALUES (?, ?, ?)", self.bot.guid,
            kind, text)
    end
end

function AI:reset()
    self:adopt(DEFAULTS)
    self:save(nil)
    self.bot.store_writes = self.bot.store_writes + 1
end

function AI:save_character()
    local bot = self.bot
    self.realm.db:run("UPDATE characters SET online = ?, position_x = ?, position_y = ?, position_z = ?"
        .. " WHERE guid = ?", bot.is_online and 1 or 0, bot.x, bot.y, bot.z, bot.guid)
end

function AI:log_in()
    local bot = self.bot
    bot.motion, bot.victim, bot.is_in_combat = nil, nil, false
    self.orders, self.group, self.thinks_at, self.master = {}, bot.group, 0, nil
    self:adopt(self.realm:saved_strategies(bot) or DEFAULTS)
    self:save_character()
end

-- Of two orders of one kind that arrive between two of its ticks, only the later is kept. `reset` acts at
-- once.
function AI:hear(order)
    local kind, changes = order:match("^([nc][co]) (.*)$")
    if order == "reset" and not self.bot.is_deaf then
        self:drop_everything()
    elseif order == "do leave" then
        self.master = nil
    elseif not self.bot.is_deaf then
        self.orders[kind or order] = changes or true
    end
end

function AI:drop_everything()
    self.thinks_at, self.target, self.bot.motion = 0, nil, nil
end

-- As "+a,-b", and without saving.
function AI:change(kind, changes)
    change(self.strategies[kind], changes)
end

function AI:leader()
    local leader = self.bot.group and self.bot.group.members[1]
    return leader ~= self.bot and leader or nil
end

function AI:loot()
    local bot = self.bot
    for _, creature in ipairs(self.realm.world.creatures) do
        if creature.has_loot and creature.map == bot.map and fights.are_together(creature.tapped_by, bot)
            and World.distance(creature, bot) <= LOOT_YARDS then
            creature.has_loot, creature.looted_by = false, bot
        end
    end
end

function AI:attack_enemy()
    local bot = self.bot
    local enemy = self.realm.world:players_where(function(player)
        return player.is_flagged and player.life == "alive" and World.is_horde(player) ~= World.is_horde(bot)
            and player.map == bot.map and World.distance(player, bot) <= ENEMY_YARDS
    end)[1]
    bot.victim, bot.motion = enemy, enemy and { to = enemy, yards = MELEE_YARDS }
end

function AI:obey()
    local orders = self.orders
    self.orders = {}
    if orders["reset botAI"] then
        self:reset()
        self.realm.clients:relay({ self:leader() }, "whisper", "AI was reset to defaults", self.bot)
    end
    if orders.nc and self:leader() and (orders.nc:find("loot") or orders.nc:find("gather")) then
        orders.nc = nil
    end
    for _, kind in ipairs({ "co", "nc" }) do
        if orders[kind] then
            change(self.strategies[kind], orders[kind])
            self:save(as_text(self.strategies))
            -- Playerbots saves once for each name. The saves are all alike, so the rest are only counted.
            local _, names = orders[kind]:gsub("[+-][^,]+", "")
            self.bot.store_writes = self.bot.store_writes + names * WRITES_A_SAVE
        end
    end
    if orders["do attack enemy player"] then
        self:attack_enemy()
    end
    if orders["add all loot"] and self.strategies.nc.loot then
        self:loot()
    end
end

-- A new leader brings its defaults back until it is told otherwise; the end of a party erases what was saved.
-- Versions up to October 2025 leave any party that a bot leads.
function AI:notice_party()
    self.master = self:leader() and self:leader().is_bot and self:leader() or self.master
    if self.realm.options.parties_dissolve and self:leader() and self:leader().is_bot then
        self.realm.world:leave_group(self.bot)
        self.group = false
    end
    if self.group ~= self.bot.group then
        self.group = self.bot.group
        if not self.group then
            self:reset()
        elseif self:leader() then
            self:adopt(DEFAULTS)
        end
    end
end

-- It attacks a creature once, and does not notice if something stops it.
function AI:assist()
    local bot = self.bot
    self.target = self.target and self.target.victim and self.target or nil
    for _, creature in ipairs(self.realm.world.creatures) do
        if not bot.victim and not self.target and fights.is_foe_of(creature, bot) and creature.map == bot.map
            and World.distance(creature, bot) <= ASSIST_YARDS then
            self.target, bot.victim, bot.motion = creature, creature, { to = creature, yards = MELEE_YARDS }
        end
    end
end

-- Before any order of the same tick, unless it is passive.
function AI:notice_level()
    if self.has_new_level and not self.strategies.nc.passive then
        self.realm:banish(self.bot)
    end
    self.has_new_level = nil
end

-- It keeps to where it was added or last put, so that a test knows where to find it; one that `roams` heads
-- north.
function AI:roam(now)
    local bot, names, leader, random = self.bot, self.strategies.nc, self:leader() or self.master,
        self.realm.random
    if names.follow and leader and leader.map == bot.map then
        bot.motion = { to = leader, yards = FOLLOW_YARDS }
    elseif not (names.grind or names["new rpg"]) then
        self.haunt = nil
    elseif bot.roams and now >= (self.strolls_at or 0) then
        self.strolls_at = now + STROLL_MS
        bot.motion = { yards = 0, to = { x = bot.x + 100, y = bot.y, z = bot.z } }
    elseif now >= (self.strolls_at or 0) then
        local haunt = self.haunt or { x = bot.x, y = bot.y, z = bot.z }
        self.haunt, self.strolls_at = haunt, now + STROLL_MS
        bot.motion = { yards = 0, to = { x = haunt.x + random:between(0, 2 * STROLL_YARDS) - STROLL_YARDS,
            y = haunt.y + random:between(0, 2 * STROLL_YARDS) - STROLL_YARDS, z = haunt.z } }
    end
end

function AI:think(now)
    self.thinks_at = now + self.bot.think_ms
    self:notice_level()
    self:obey()
    self:notice_party()
    if self.bot.map and self.bot.life == "alive" and not self.bot.is_in_flight then
        self:assist()
        if not self.bot.victim then
            self:roam(now)
        end
    end
end

-- To another map it takes a moment, during which the bot is nowhere.
function playerbots.teleport(realm, bot, spot)
    bot.motion, bot.victim, bot.ai.haunt = nil, nil, nil
    if spot.map == bot.map.id then
        realm.world:put(bot, { map = bot.map, x = spot.x, y = spot.y, z = spot.z })
    else
        realm:leave_map(bot)
        bot.ai.journey = { to = spot, ends_at = realm.clock.now + TRAVEL_MS }
    end
end

function playerbots.play(realm)
    local now = realm.clock.now
    for _, bot in ipairs(realm.world.playerbots) do
        local journey = bot.ai.journey
        if bot.is_online and journey and now >= journey.ends_at then
            bot.ai.journey = nil
            realm:move(bot, journey.to)
        elseif bot.is_online and bot.map and now >= bot.ai.thinks_at then
            bot.ai:think(now)
        end
    end
end

-- A bot with an AI, logged in. `fields` has x, y and z, and may have map, damage, think_ms, `saved`
-- strategies as {nc = "+a,+b", co = "+c"}, and those of World:add_character.
function playerbots.verbs.add_playerbot(realm, name, fields)
    fields.name, fields.at = name, World.spot_in(fields)
    fields.health, fields.damage, fields.think_ms = 100, fields.damage or 25, fields.think_ms or 100
    local bot = realm.world:add_character(fields)
    bot.store_writes, bot.banishments = 0, 0
    bot.ai = setmetatable({ class_name = "PlayerbotAI", realm = realm, bot = bot }, AI)
    bot.ai:save(fields.saved)
    table.insert(realm.world.playerbots, bot)
    return realm:login(bot)
end

-- Playerbots sends the bot to another continent, as it does every few hours, unless a human would see it go.
function playerbots.verbs.banish(realm, bot)
    for _, human in ipairs(realm.world:humans()) do
        if human.map == bot.map and World.distance(human, bot) < HUMAN_NEARBY_YARDS then
            return
        end
    end
    bot.banishments = bot.banishments + 1
    playerbots.teleport(realm, bot, FAR_AWAY)
end

-- Those that it runs on now, as {nc = "+a,+b", co = "+c"} in the order of the alphabet.
function playerbots.verbs.strategies(_, bot)
    return as_text(bot.ai.strategies)
end

-- Those that its next login would load, in the same form. Nil means the defaults.
function playerbots.verbs.saved_strategies(realm, bot)
    local texts = {}
    for _, row in ipairs(realm.db:run("SELECT `key`, `value` FROM " .. store_of(realm) .. " WHERE guid = ?",
        bot.guid)) do
        texts[row[1]] = row[2]
    end
    return next(texts) and texts or nil
end

return playerbots
