-- A simulated game server: it runs scripts as the engine does, and fires hooks as the game does.
-- docs/reference/simulator.md lists the options.
local Clients = require("realm.clients")
local Clock = require("realm.clock")
local Database = require("realm.database")
local Engine = require("realm.engine")
local GameDatabase = require("realm.game_database")
local Random = require("realm.random")
local Traps = require("realm.traps")
local World = require("realm.world")
local atlas = require("realm.atlas")
local chat = require("realm.chat")
local fights = require("realm.fights")
local happenings = require("realm.happenings")
local manners = require("realm.manners")
local movement = require("realm.movement")
local playerbots = require("realm.playerbots")
local sandbox = require("realm.sandbox")
local society = require("realm.society")
local surroundings = require("realm.surroundings")

local Realm = {}
Realm.__index = Realm

for _, verbs in ipairs({ chat, society, happenings, surroundings, movement.verbs, fights.verbs,
    playerbots.verbs }) do
    for name, verb in pairs(verbs) do
        Realm[name] = verb
    end
end

local SAY_YARDS = 40

-- Makes the databases NAME_chars and NAME_world, with the game's tables and none of hearsay's.
function Realm.create_databases(name)
    Database.create(name .. "_chars", "tests/realm/characters.sql")
    Database.create(name .. "_world", "tests/realm/world.sql")
end

-- The server is not started yet.
function Realm.new(options)
    local bot_keys = options.bot_keys or "AiPlayerbot."
    local realm = setmetatable({
        options = options,
        clock = Clock.new(options),
        random = Random.new(options.seed or 1),
        traps = Traps.new(),
        scripts = options.scripts or sandbox.read_folder("lua"),
        lacks = options.lacks or {},
        bot_keys = bot_keys,
        config = {
            ["CharacterDatabase.WorkerThreads"] = options.worker_threads,
            ["ListenRange.Say"] = SAY_YARDS,
            [bot_keys .. "Enabled"] = 1,
            [bot_keys .. "CommandPrefix"] = options.command_prefix,
        },
        tick_ms = options.tick_ms or 50,
        each_tick = {}, -- functions that play the game
        weather = {}, -- the game's number for it, by zone
        bot_orders = {}, -- {bot, text}, for every line that playerbots got to parse
        gestures = {}, -- {by, animation}, for every one that a script had a unit make
        game_commands = {}, -- typed lines that the game took as commands
        queued_commands = {}, -- functions, for what scripts have typed at the console
        log = {}, -- what scripts printed
        call_counts = {}, -- engine calls by name
        bytes_allocated = 0, -- inside scripts; meaningful while the collector is stopped
    }, Realm)
    local characters = options.name .. "_chars"
    realm.db = Database.open(characters, realm.clock)
    realm.game_database = GameDatabase.new(characters, realm.clock, Random.new((options.seed or 1) + 1),
        realm.traps, options)
    realm.world = World.new(realm.db, options.name .. "_world")
    realm.clients = Clients.new(realm)
    return realm
end

function Realm:close()
    self.game_database:close()
    self.db:close()
end

-- The server's life

local function open_state(realm)
    realm.engine = Engine.new(realm)
    realm.engine:load(realm.scripts)
    realm.engine:fire("server", 33)
end

function Realm:start()
    self.clock.booted_at = self.clock:read() - (self.options.uptime or 0)
    for _, bot in ipairs(self.world.playerbots) do
        bot.ai:save_character()
    end
    open_state(self)
    self.engine:fire("server", 14)
end

-- `.reload ale`: timers and globals go; players and the write queue stay.
function Realm:reload()
    self.engine:close()
    open_state(self)
end

function Realm:stop()
    self.engine:fire("server", 15)
    for _, character in ipairs(self.world.characters) do
        if character.is_online then
            self:logout(character)
        end
    end
    self.engine:close()
    self.engine = nil
    self.game_database:drain()
    self.game_database:hang_up()
end

-- No hook fires, everyone is offline, and whatever was still queued or never saved is gone.
function Realm:crash()
    self.engine = nil
    self:remove_creatures(function(creature)
        creature.phase = nil
        return creature.is_summon
    end)
    self.game_database:forget_queue()
    self.game_database:hang_up()
    for _, character in ipairs(self.world.characters) do
        character.is_online = false
    end
end

-- Time

function Realm:tick()
    self.clock:advance(self.tick_ms)
    self.game_database:land_due()
    local seconds = (self.clock.now - (self.ticked_at or self.clock.now)) / 1000
    self.ticked_at = self.clock.now
    while self.queued_commands[1] do
        table.remove(self.queued_commands, 1)()
    end
    playerbots.play(self)
    manners.play(self)
    movement.play(self, seconds)
    fights.play(self, seconds)
    for _, play in ipairs(self.each_tick) do
        play()
    end
    self.engine:run_timers()
end

function Realm:run(milliseconds)
    local deadline = self.clock:read() + milliseconds
    while self.clock.now < deadline do
        self:tick()
    end
end

-- Ticks until `condition` gives a true value, and returns that. `what` names it if it never does.
function Realm:run_until(what, condition, longest_ms)
    local deadline = self.clock:read() + (longest_ms or 120000)
    while self.clock.now < deadline do
        local result = condition()
        if result then
            return result
        end
        self:tick()
    end
    error("waited in vain for " .. what, 2)
end

-- Players

function Realm:login(character)
    character.is_online = true
    if character.ai then
        character.ai:log_in()
    end
    self.engine:fire("player", 28, nil, character)
    self.engine:fire("player", 27, nil, character, atlas.zone_at(character.map.id, character.x).id)
    self:send_weather(character)
    self.engine:fire("player", 3, nil, character)
    return character
end

function Realm:logout(character)
    self.engine:fire("player", 4, nil, character)
    character.is_online = false
    if character.ai then
        character.ai:save_character()
    end
end

-- A new character, logged in. See World:add_character for `fields`.
function Realm:add_bot(name, fields)
    fields = fields or {}
    fields.name = name
    return self:login(self.world:add_character(fields))
end

function Realm:add_human(name, fields)
    fields = fields or {}
    fields.is_bot = false
    return self:add_bot(name, fields)
end

-- Behind a loading screen, until moved.
function Realm.leave_map(_, player)
    player.map, player.last_map = nil, player.map or player.last_map
end

function Realm:move(player, spot, north)
    local old_map = player.map
    local old_zone = old_map and atlas.zone_at(old_map.id, player.x)
    self.world:put(player, spot, north)
    if player.map ~= old_map then
        self.engine:fire("player", 28, player.map, player)
    end
    local zone = atlas.zone_at(player.map.id, player.x)
    if zone ~= old_zone then
        self.engine:fire("player", 27, player.map, player, zone.id)
        self:send_weather(player)
    end
end

-- Combat

local function of_class(unit, class_name)
    return unit and unit.class_name == class_name and unit or nil
end

-- Any unit kills any other; a player who kills themself has fallen or drowned. A killer with an `owner`
-- is a pet unless it `is_guardian`. A victim with `spirit_of_redemption` lives on.
function Realm:kill(killer, victim)
    local engine, map = self.engine, victim.map
    if killer.owner and not killer.is_guardian then
        engine:fire("player", 58, map, of_class(killer.owner, "Player"), of_class(victim, "Creature"))
    end
    victim.life = victim.spirit_of_redemption and "alive" or "dying"
    if of_class(killer, "Player") then
        engine:fire("player", of_class(victim, "Player") and 6 or 7, map, killer, victim)
    elseif of_class(victim, "Player") then
        engine:fire("player", 8, map, killer, victim)
    end
    victim.life = "dead"
    if victim.is_in_combat then
        self:leave_combat(victim)
    end
end

-- `killer` kills a new creature of the named template, where the killer stands.
function Realm:slay(killer, name, changes)
    self:kill(killer, self.world:spawn(name, killer, changes))
end

-- A new creature of the named template kills `victim`.
function Realm:maul(name, victim, changes)
    self:kill(self.world:spawn(name, victim, changes), victim)
end

function Realm:resurrect(player)
    if player.life ~= "alive" then
        player.life, player.health = "alive", 100
        self.engine:fire("player", 36, player.map, player)
    end
end

return Realm
