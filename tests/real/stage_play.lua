-- More verbs for stage.lua: what happens to a player as they play, and a realm under load.
local verbs = {}

local CREATURE, SPAWN_MS, WORLD_TICK = 1, 20000, 13
local MOTTLED_BOAR = 3098

local function named(name)
    return assert(GetPlayerByName(name), name .. " is not in the world")
end

local function spawn_beside(player, entry)
    return PerformIngameSpawn(CREATURE, entry, player:GetMapId(), 0, player:GetX() + 2, player:GetY(),
        player:GetZ(), 0, false, SPAWN_MS)
end

---Calls one of the player's methods.
---@param name string
---@param method string
function verbs.call(name, method, ...)
    local player = named(name)
    player[method](player, ...)
end

---@param name string who kills a new creature of this kind, and may loot it
---@param entry integer
---@return string guid
function verbs.hunt(name, entry)
    local player = named(name)
    local creature = spawn_beside(player, entry)
    player:DealDamage(creature, creature:GetHealth())
    return tostring(creature:GetGUID())
end

---@param name string
---@param kind integer 0 for fine, 1 for rain
function verbs.set_weather(name, kind)
    named(name):GetMap():SetWeather(named(name):GetZoneId(), kind, kind / 2)
end

local meter = { ticks = 0, kills = 0 }

local function keep_fighting()
    for _, player in ipairs(GetPlayersInWorld()) do
        if not player:IsAlive() then
            player:ResurrectPlayer(1, false)
        end
        player:SetHealth(player:GetMaxHealth())
        local boar = player:GetPlayerIP() == "bot" and not player:IsInCombat()
            and spawn_beside(player, MOTTLED_BOAR)
        if boar then
            boar:SetHealth(20)
            boar:AttackStart(player)
        end
    end
end

---Until the next reload, every bot is attacked whenever it is at peace.
function verbs.start_brawl()
    keep_fighting()
    CreateLuaEvent(keep_fighting, 2000, 0)
    RegisterServerEvent(WORLD_TICK, function()
        meter.ticks = meter.ticks + 1
    end)
    RegisterPlayerEvent(7, function()
        meter.kills = meter.kills + 1
    end)
end

---@return {ms: integer, ticks: integer, kills: integer, has_script: boolean} since the brawl began
function verbs.read_meter()
    meter.ms, meter.has_script = GetCurrTime(), package.loaded.hearsay_main ~= nil
    return meter
end

return verbs
