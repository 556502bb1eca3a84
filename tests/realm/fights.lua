-- Creatures that stay in the world: they notice players, fight, die, leave loot and may come back.
-- Health is in percent, and `damage` is the percent that a unit takes from its victim in a second.
local World = require("realm.world")

local fights = { verbs = {} }

local REACH_YARDS, SPELL_YARDS, LEASH_YARDS = 5, 35, 80
local HEALING_A_SECOND = 10
local CASTERS = { [3] = "hunter", [5] = "priest", [8] = "mage", [9] = "warlock" }
local NEW_CREATURE = { attitude = "hostile", aggro_yards = 8, damage = 2, health = 100, is_in_combat = false }

-- `kind` is a template's name or entry; an entry without a template is a plain humanoid. `fields` has x, y
-- and z, and may have map, respawn_ms and whatever differs from NEW_CREATURE or the template.
function fights.verbs.add_creature(realm, kind, fields)
    local name, changes = kind, {}
    if type(kind) == "number" then
        name, changes.entry, changes.name = "Hedge Bandit", kind, "Creature " .. kind
        for _, template in ipairs(realm.world.templates) do
            if template.entry == kind then
                name, changes.name = template.name, nil
            end
        end
    end
    for _, source in ipairs({ NEW_CREATURE, fields }) do
        for key, value in pairs(source) do
            changes[key] = value
        end
    end
    local creature = realm.world:spawn(name, World.spot_in(fields), changes)
    creature.threats, creature.hurt_by = {}, {}
    creature.home = { x = creature.x, y = creature.y, z = creature.z }
    table.insert(realm.world.creatures, creature)
    return creature
end

function fights.verbs.remove_creatures(realm, test)
    local creatures = realm.world.creatures
    for index = #creatures, 1, -1 do
        if test(creatures[index]) then
            table.remove(creatures, index).map = nil
        end
    end
end

-- The world database's spawns with these guids stand there, and harm nobody. Returns them.
function fights.verbs.add_spawns(realm, first, last)
    local spawns = {}
    for index, row in ipairs(realm.db:run("SELECT guid, id1, map, position_x, position_y FROM `"
        .. realm.options.name
        .. "_world`.creature WHERE guid BETWEEN ? AND ? ORDER BY guid", first, last)) do
        spawns[index] = realm:add_creature(tonumber(row[2]),
            { spawn = tonumber(row[1]), map = tonumber(row[3]),
            x = tonumber(row[4]), y = tonumber(row[5]), z = 0, attitude = "friendly" })
    end
    return spawns
end

-- The living creatures that scripts have summoned.
function fights.verbs.summons(realm)
    local summons = {}
    for _, creature in ipairs(realm.world.creatures) do
        summons[#summons + 1] = creature.is_summon and creature.life == "alive" and creature or nil
    end
    return summons
end

function fights.are_together(a, b)
    return a == b or a.group ~= nil and a.group == b.group
end

-- Whether the bot's AI counts the creature as one to fight.
function fights.is_foe_of(creature, bot)
    return creature.victim ~= nil
        and (fights.are_together(creature.victim, bot) or creature.threats[bot] == true)
end

-- The creature turns on `player`, unless it has a victim already.
function fights.verbs.provoke(_, creature, player)
    if not creature.victim and creature.life == "alive" then
        creature.victim, creature.is_in_combat = player, true
        creature.motion = { to = player, yards = REACH_YARDS / 2 }
    end
end

local function can_be_fought(unit, by)
    return unit.life == "alive" and unit.map == by.map and unit.is_online ~= false
end

local function strike(realm, attacker, victim, seconds)
    victim.health = math.max(0, (victim.health or 100) - attacker.damage * seconds)
    if victim.health == 0 then
        victim.victim, victim.motion, victim.died_at = nil, nil, realm.clock.now
        if victim.class_name == "Creature" then
            victim.is_in_combat, victim.has_loot = false, true
        end
        realm:kill(attacker, victim)
    end
end

-- Only a melee attack hurts by itself. Spells are the AI's, which casts only at its own foes.
local function play_bot(realm, bot, seconds)
    local victim = bot.victim
    if victim and not (can_be_fought(victim, bot) and bot.life == "alive") then
        bot.victim = nil
    elseif victim and victim.class_name == "Player" then
        if World.distance(bot, victim) <= REACH_YARDS then
            strike(realm, bot, victim, seconds)
        end
    elseif victim then
        local reach = fights.is_foe_of(victim, bot) and CASTERS[bot.class] and SPELL_YARDS
            or (victim.is_in_combat or bot.is_in_melee) and REACH_YARDS or -1
        if World.distance(bot, victim) <= reach and not bot.is_turned_away then
            victim.tapped_by, victim.threats[bot], victim.hurt_by[bot] = victim.tapped_by or bot, true, true
            realm:provoke(victim, bot)
            strike(realm, bot, victim, seconds)
        end
    end
    local is_fighting = false
    for _, creature in ipairs(realm.world.creatures) do
        is_fighting = is_fighting or creature.victim == bot
            or creature.victim ~= nil and creature.threats[bot]
    end
    if is_fighting then
        realm:enter_combat(bot)
    elseif bot.is_in_combat then
        realm:leave_combat(bot)
    elseif bot.life == "alive" then
        bot.health = math.min(100, bot.health + HEALING_A_SECOND * seconds)
    end
end

local function start_afresh(creature)
    creature.life, creature.health, creature.is_in_combat, creature.died_at = "alive", 100, false, nil
    creature.victim, creature.tapped_by, creature.has_loot, creature.motion = nil, nil, nil, nil
    creature.threats = {}
    creature.x, creature.y, creature.z = creature.home.x, creature.home.y, creature.home.z
end

local function look_for_prey(realm, creature)
    for _, bot in ipairs(realm.world.playerbots) do
        if can_be_fought(bot, creature) and World.distance(bot, creature) < creature.aggro_yards then
            return realm:provoke(creature, bot)
        end
    end
end

local function play_creature(realm, creature, seconds)
    local victim = creature.victim
    if creature.life ~= "alive" then
        creature.died_at, creature.victim = creature.died_at or realm.clock.now, nil
        if realm.clock.now - creature.died_at >= (creature.respawn_ms or math.huge) then
            start_afresh(creature)
        end
    elseif not victim then
        if creature.attitude == "hostile" then
            look_for_prey(realm, creature)
        end
    elseif not can_be_fought(victim, creature) or World.distance(creature, creature.home) > LEASH_YARDS then
        start_afresh(creature)
    elseif World.distance(creature, victim) <= REACH_YARDS then
        strike(realm, creature, victim, seconds)
    end
end

function fights.play(realm, seconds)
    for _, creature in ipairs(realm.world.creatures) do
        play_creature(realm, creature, seconds)
    end
    for _, bot in ipairs(realm.world.playerbots) do
        if bot.is_online and bot.map then
            play_bot(realm, bot, seconds)
        end
    end
end

return fights
