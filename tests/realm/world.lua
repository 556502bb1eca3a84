-- Who and what is in the world, and where. It fires no hooks: the realm does that.
local Database = require("realm.database")
local atlas = require("realm.atlas")

local World = {}
World.__index = World

local HUMANOID = 7
local SKULL_FLAG, INNKEEPER_FLAG = 4, 65536
local GUARD = "Tallowmere Watchman"
local HORDE_RACES = { [2] = true, [5] = true, [6] = true, [8] = true, [10] = true }

local function read_templates(world_database)
    local database, templates = Database.open(world_database), {}
    for _, row in ipairs(database:run("SELECT entry, name, minlevel, `rank`, type, type_flags, npcflag,"
        .. " entry IN (SELECT creditEntry FROM instance_encounters)"
        .. " FROM creature_template ORDER BY entry")) do
        local template = {
            entry = tonumber(row[1]),
            name = row[2],
            level = tonumber(row[3]),
            rank = tonumber(row[4]),
            creature_type = tonumber(row[5]),
            has_skull = math.floor(tonumber(row[6]) / SKULL_FLAG) % 2 == 1,
            is_townsfolk = row[7] ~= "0",
            is_innkeeper = math.floor(tonumber(row[7]) / INNKEEPER_FLAG) % 2 == 1,
            is_guard = row[2] == GUARD,
            is_encounter = row[8] == "1",
        }
        table.insert(templates, template)
        templates[template.name] = template
    end
    database:close()
    return templates
end

function World.new(db, world_database)
    return setmetatable({
        db = db,
        templates = read_templates(world_database), -- in order, and by name
        characters = {}, -- by guid, from 1
        maps = {},
        playerbots = {}, -- the characters that have an AI
        creatures = {}, -- those that stay in the world, and fight
        obstacles = {},
        last_creature = 0,
        last_group = 0,
    }, World)
end

function World.distance(a, b)
    return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

function World.is_horde(player)
    return HORDE_RACES[player.race] == true
end

-- `spot` is from atlas.spot(), or a unit to stand beside; `north` moves it.
function World:put(unit, spot, north)
    local map = spot.map
    if type(map) == "number" then
        local key, kind = map .. "/" .. spot.instance, atlas.maps[map]
        self.maps[key] = self.maps[key] or { class_name = "Map", id = map, instance = spot.instance,
            is_battleground = kind.is_battleground == true, is_arena = kind.is_arena == true }
        map = self.maps[key]
    end
    unit.map, unit.x, unit.y, unit.z = map, spot.x + (north or 0), spot.y, spot.z or 0
end

local function merged(...)
    local result = {}
    for _, fields in ipairs({ ... }) do
        for key, value in pairs(fields) do
            result[key] = value
        end
    end
    return result
end

local NEW_CHARACTER = { class_name = "Player", entry = 0, race = 1, class = 1, gender = 0, level = 30,
    creature_type = HUMANOID, life = "alive", is_bot = true, is_visible = true, is_in_combat = false }

-- An offline character. `fields` has its name, and whatever differs from NEW_CHARACTER; `at` is its spot.
function World:add_character(fields)
    local character = merged(NEW_CHARACTER, { guid = #self.characters + 1, account = #self.characters + 1 },
        fields)
    self:put(character, fields.at or atlas.spot("Thistledown Vale"), fields.north)
    self.characters[character.guid] = character
    self.db:run("INSERT IGNORE INTO characters (guid, account, name, race, class, gender, level, map,"
        .. " position_x, position_y) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", character.guid,
        character.account, character.name, character.race, character.class, character.gender, character.level,
        character.map.id, character.x, character.y)
    return character
end

-- As the game does every quarter of an hour: who is online, at what level, and where.
function World:save_characters()
    self.db:run("START TRANSACTION")
    for _, character in ipairs(self.characters) do
        local map = character.map
        self.db:run("UPDATE characters SET online = ?, level = ?, map = COALESCE(?, map),"
            .. " zone = COALESCE(?, zone) WHERE guid = ?", character.is_online and 1 or 0, character.level,
            map and map.id,
            map and atlas.zone_at(map.id, character.x).id, character.guid)
    end
    self.db:run("COMMIT")
end

local NEW_CREATURE = { class_name = "Creature", race = 0, class = 1, gender = 2, life = "alive" }

-- The spot at `fields.x`, `y` and `z`, on `fields.map` or else map 0.
function World.spot_in(fields)
    local map = fields.map or 0
    return { map = map, instance = atlas.maps[map].is_instanced and 1 or 0, x = fields.x, y = fields.y,
        z = fields.z }
end

-- A creature of the named template at `spot`. `changes` may override its fields or give it an `owner`.
function World:spawn(name, spot, changes)
    self.last_creature = self.last_creature + 1
    local creature = merged(assert(self.templates[name], "no creature is called " .. name),
        NEW_CREATURE, { guid = self.last_creature }, changes or {})
    self:put(creature, spot)
    return creature
end

-- The first member leads. As in the game, a battleground's raid is not saved, and sets a party aside.
function World:form_group(members)
    self.last_group = self.last_group + 1
    local group = { class_name = "Group", guid = self.last_group, members = members,
        is_battleground = members[1].map.is_battleground }
    local is_saved = not group.is_battleground
    if is_saved then
        self.db:run("REPLACE INTO `groups` (guid, leaderGuid) VALUES (?, ?)", group.guid, members[1].guid)
    end
    for _, member in ipairs(members) do
        member.group, member.original_group = group, not is_saved and member.group or nil
        if is_saved then
            self.db:run("REPLACE INTO group_member (guid, memberGuid) VALUES (?, ?)", group.guid, member.guid)
        end
    end
    return group
end

function World:join(group, player)
    table.insert(group.members, player)
    player.group = group
    self.db:run("REPLACE INTO group_member (guid, memberGuid) VALUES (?, ?)", group.guid, player.guid)
end

-- A group of two ends. The next member takes over from a leader.
function World:leave_group(player)
    local group = player.group
    if #group.members <= 2 then
        return self:disband(group)
    end
    for index = #group.members, 1, -1 do
        if group.members[index] == player then
            table.remove(group.members, index)
        end
    end
    player.group = nil
    self.db:run("DELETE FROM group_member WHERE memberGuid = ?", player.guid)
    self.db:run("UPDATE `groups` SET leaderGuid = ? WHERE guid = ?", group.members[1].guid, group.guid)
end

function World:disband(group)
    for _, member in ipairs(group.members) do
        member.group, member.original_group = member.original_group, nil
    end
    self.db:run("DELETE FROM group_member WHERE guid = ?", group.guid)
    self.db:run("DELETE FROM `groups` WHERE guid = ?", group.guid)
end

-- Online players for whom `test` holds, by guid. One who is between maps has no `map`.
function World:players_where(test)
    local players = {}
    for _, character in ipairs(self.characters) do
        if character.is_online and test(character) then
            players[#players + 1] = character
        end
    end
    return players
end

function World:humans()
    return self:players_where(function(player)
        return not player.is_bot
    end)
end

return World
