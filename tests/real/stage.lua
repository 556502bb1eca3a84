-- Runs in the real worldserver beside the script, and sets the scenes. The console command `stage FILE` calls
-- one of these verbs as FILE says, and writes the result as JSON to FILE.out.
local json = require("hearsay_json")

local verbs = setmetatable({}, { __index = function(_, name)
    return require("stage_play")[name] or require("stage_story")[name]
end })

---@type table<string, userdata> guids, by their digits
local spawned = {}

local COMMAND_TYPED, CREATURE, ANY, DEAD = 42, 1, 0, 2
local DAMAGE_FIELD = 70 -- the least of a blow; the most follows it
local OWN_SLOTS, FIRST_BAG, LAST_BAG = 255, 19, 22
local SPAWN_MS = 120000
local TAMING = "nc -grind,-new rpg,-bg,-lfg,-duel,-start duel,-pvp,-follow"

local function named(name)
    return assert(GetPlayerByName(name), name .. " is not in the world")
end

local function described(player)
    local group = player:GetGroup()
    return { name = player:GetName(), guid = player:GetGUIDLow(), is_bot = player:GetPlayerIP() == "bot",
        is_alliance = player:GetTeam() == 0, class_id = player:GetClass(), level = player:GetLevel(),
        map = player:GetMapId(), x = player:GetX(), y = player:GetY(), facing = player:GetO(),
        is_alive = player:IsAlive(), is_attacking = player:GetVictim() ~= nil,
        in_combat = player:IsInCombat(), group_size = group and group:GetMembersCount() or 0 }
end

---@return table[] players
function verbs.players()
    local players = {}
    for index, player in ipairs(GetPlayersInWorld()) do
        players[index] = described(player)
    end
    return players[1] and players or json.empty_array
end

---Alive, well and at peace, on the ground of the Eastern Kingdoms.
---@param name string
---@param x number
---@param y number
function verbs.place(name, x, y)
    local player = named(name)
    if not player:IsAlive() then
        player:ResurrectPlayer(1, false)
        player:SpawnBones()
    end
    player:SetHealth(player:GetMaxHealth())
    player:Teleport(0, x, y, GetMapById(0, 0):GetHeight(x, y) + 0.1, 0)
end

---@param name string
---@param is_visible boolean
function verbs.set_visible(name, is_visible)
    named(name):SetGMVisible(is_visible)
end

---The pool casts its bots from the game's table, so it is saved.
---@param name string
---@param level integer
function verbs.set_level(name, level)
    named(name):SetLevel(level)
    named(name):SaveToDB()
end

---Keeps a bot from wandering off, or gives it its defaults back.
---@param name string
---@param is_still boolean
function verbs.keep_still(name, is_still)
    local bot = named(name)
    bot:Whisper(is_still and TAMING or "reset botAI", 0, bot)
    bot:Whisper("reset", 0, bot)
end

---@param name string
function verbs.ungroup(name)
    named(name):RemoveFromGroup()
end

---A creature beside the player, which attacks them if it has `damage`.
---@param name string
---@param entry integer
---@param health integer
---@param damage number
---@return string guid
function verbs.spawn(name, entry, health, damage)
    local player = named(name)
    local creature = PerformIngameSpawn(CREATURE, entry, player:GetMapId(), 0, player:GetX() + 4,
        player:GetY(), player:GetZ(), 0, false, SPAWN_MS)
    creature:SetMaxHealth(health)
    creature:SetHealth(health)
    if damage > 0 then
        creature:SetFloatValue(DAMAGE_FIELD, damage)
        creature:SetFloatValue(DAMAGE_FIELD + 1, damage)
        creature:AttackStart(player)
    end
    spawned[tostring(creature:GetGUID())] = creature:GetGUID()
    return tostring(creature:GetGUID())
end

---The player kills a new creature of this kind, as if with one blow.
---@param name string
---@param entry integer
function verbs.slay(name, entry)
    local player = named(name)
    player:Kill(PerformIngameSpawn(CREATURE, entry, player:GetMapId(), 0, player:GetX(), player:GetY(),
        player:GetZ(), 0, false, SPAWN_MS))
end

---@param guid string of a creature that `spawn` made, in the Eastern Kingdoms
---@return boolean is_dead false too if it has gone
function verbs.is_dead(guid)
    local creature = GetMapById(0, 0):GetWorldObject(spawned[guid])
    return creature ~= nil and creature:IsDead()
end

---Brings back the dead of this kind around the player, or with `is_gone` removes all of that kind.
---@param name string
---@param entry integer
---@param is_gone boolean
function verbs.reset_creatures(name, entry, is_gone)
    for _, creature in ipairs(named(name):GetCreaturesInRange(is_gone and 60 or 250, entry, ANY,
        is_gone and ANY or DEAD)) do
        if is_gone then
            creature:DespawnOrUnsummon(0)
        elseif creature:GetDBTableGUIDLow() ~= 0 then
            creature:Respawn()
        end
    end
end

---@param name string
---@param victim_name string who has one point of health left
function verbs.assault(name, victim_name)
    local bot, victim = named(name), named(victim_name)
    if victim:IsAlive() then
        victim:SetHealth(1)
        bot:SetFacingToObject(victim)
        bot:Attack(victim, true)
        bot:MoveChase(victim)
    end
end

---Empties the quest log and the bags, and saves that.
---@param name string
function verbs.clear_progress(name)
    local player = named(name)
    player:AddQuest(7) -- an empty log would list no bags
    local progress = require("hearsay_progress").add_to({}, player)
    for _, held in ipairs(progress.bags) do
        player:RemoveItem(held[1], held[2])
    end
    for _, taken in ipairs(progress.log) do
        player:RemoveQuest(taken.quest)
    end
    player:SaveToDB()
end

---As many as the log has room for.
---@param name string
---@param quests integer[]
function verbs.take_quests(name, quests)
    for _, quest in ipairs(quests) do
        if not named(name):HasQuest(quest) then
            named(name):AddQuest(quest)
        end
    end
end

---@param name string
---@param entry integer
function verbs.credit_kill(name, entry)
    named(name):KilledMonsterCredit(entry)
end

---@param name string
---@param entry integer of a bag, for each empty slot
function verbs.wear_bags(name, entry)
    for slot = FIRST_BAG, LAST_BAG do
        if not named(name):GetItemByPos(OWN_SLOTS, slot) then
            named(name):EquipItem(entry, slot)
        end
    end
end

---@param name string
---@param entries integer[] one item of each, as far as it exists and fits
function verbs.give(name, entries)
    for _, entry in ipairs(entries) do
        named(name):AddItem(entry, 1)
    end
end

---What the log and the bags add to one event: reading them, their JSON, and its hex.
---@param name string
---@return {ms: number, bytes: integer}
function verbs.cost_of_progress(name)
    local clock, player, times = require("hearsay_clock"), named(name), 1000
    local started, payload = clock.steady(), nil
    for _ = 1, times do
        payload = json.encode(require("hearsay_progress").add_to({}, player))
        require("hearsay_db").quoted(payload)
    end
    return { ms = (clock.steady() - started) / times, bytes = #payload }
end

---@param lines string[]
---@return string[] lines those that the script takes for talk
function verbs.talk_among(lines)
    local talk = {}
    for _, line in ipairs(lines) do
        talk[#talk + 1] = require("hearsay_classify").line(line, {}) == "talk" and line or nil
    end
    return talk[1] and talk or json.empty_array
end

---As an admin's script would: one event about the player, and one with a value that no payload can hold.
---@param name string
---@return boolean[] results
function verbs.own_events(name)
    local player = named(name)
    return { hearsay_event("feat", { who = player, score = 7, near = true }),
        hearsay_event("feat", { map = player:GetMap() }) }
end

---@return table counters
function verbs.counters()
    return require("hearsay_counters")
end

local function answer(path)
    local request = dofile(path)
    local succeeded, result = pcall(verbs[request.verb], (table.unpack or _G.unpack)(request))
    local file = assert(io.open(path .. ".part", "w"))
    file:write(json.encode({ succeeded = succeeded, result = result }))
    file:close()
    os.rename(path .. ".part", path .. ".out")
end

RegisterPlayerEvent(COMMAND_TYPED, function(_, player, line)
    local path = not player and line:match("^stage (.+)$")
    if path then
        answer(path)
        return false
    end
end)
