-- Which kills, deaths, logins and logouts become events. Each goes through the filter, then the budget,
-- and only then is described. An invisible GM's fights do not count, since the feed is public.
-- Nothing here asks whether a victim is dead: in these hooks the engine says
-- no, and a priest in Spirit of Redemption fires no second hook when the form ends.
local budget = require("hearsay_budget")
local counters = require("hearsay_counters")
local describe = require("hearsay_describe")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local outbox = require("hearsay_outbox")

local events = {}

local RANK_NORMAL, RANK_ELITE = 0, 1
local NO_FOE = { [8] = "critter", [11] = "totem", [12] = "vanity pet" } -- by creature type

local function filter_out()
    counters.filtered = counters.filtered + 1
end

---The player who owns a pet, totem or guardian, or the one that summoned it.
---@param creature Creature
---@return Player|nil
local function player_behind(creature)
    local owner = creature:GetOwner()
    if not owner then
        return nil
    end
    local player = owner:ToPlayer()
    if player then
        return player
    end
    owner = owner:GetOwner()
    return owner and owner:ToPlayer()
end

-- A plain elite is trash unless it could pay a human a bounty.
local function kill_tier(victim, rank, is_near, is_humans)
    if rank > RANK_ELITE or describe.is_boss(victim, rank)
        or rank == RANK_ELITE and is_near and victim:GetInstanceId() == 0 then
        return is_humans and budget.ESSENTIAL or budget.REST
    end
    return rank == RANK_NORMAL and budget.COMMON or budget.MINOR
end

---@param killer Player
---@param victim Creature
function events.on_kill(killer, victim)
    local rank = describe.rank(victim)
    local is_notable = rank ~= RANK_NORMAL or describe.is_boss(victim, rank)
    -- Nearly every kill on a realm of bots ends here, after three engine calls and with no garbage.
    if not is_notable and humans.count() == 0 then
        return filter_out()
    end

    local is_near, companion = humans.around(victim, killer)
    local by_human = humans.count() > 0 and humans.is_human(killer)
    is_near, companion = is_near or by_human, companion and not describe.is_hidden_gm(companion) and companion
    if not is_notable and (not is_near or victim.GetCreatureType and NO_FOE[victim:GetCreatureType()]) then
        return filter_out()
    end
    -- A tamed rare keeps its entry and rank, and would collect the wild one's bounty.
    if player_behind(victim) or by_human and describe.is_hidden_gm(killer) then
        return filter_out()
    end

    if outbox.admit(kill_tier(victim, rank, is_near, by_human or companion)) then
        outbox.add("kill", {
            killer = describe.character(killer),
            victim = describe.creature(victim),
            place = describe.place(victim),
            group = describe.group(killer),
            near = describe.witnesses(victim, killer),
            credit = companion and not by_human and describe.character(companion) or nil,
        })
    end
end

---No owner means a creature's pet. No victim means that a player died, which on_killed_by_creature records.
---@param owner Player|nil
---@param victim Creature|nil
function events.on_pet_kill(owner, victim)
    if owner and victim then
        events.on_kill(owner, victim)
    end
end

---@return Tier|nil tier nil if the death is of no interest
local function death_tier(victim, rival)
    if humans.is_human(victim) or rival and humans.is_human(rival) then
        return budget.ESSENTIAL
    elseif not rival then
        local is_near = humans.around(victim, victim)
        return is_near and (humans.involve(victim) and budget.ESSENTIAL or budget.REST) or nil
    elseif describe.in_battleground(victim) then
        return nil
    end
    return (humans.involve(victim) or humans.involve(rival)) and budget.ESSENTIAL or budget.MINOR
end

---@param victim Player
---@param player Player|nil who dealt the blow, or whose pet did
---@param creature Creature|nil
local function on_death(victim, player, creature)
    -- Falling, drowning and lava arrive as the victim's own kill.
    local rival = player and player:GetGUIDLow() ~= victim:GetGUIDLow() and player or nil
    local tier = death_tier(victim, rival)
    if not tier or describe.is_hidden_gm(victim) or rival and describe.is_hidden_gm(rival) then
        return filter_out()
    end
    if outbox.admit(tier) then
        outbox.add("death", {
            victim = describe.character(victim),
            killer = rival and describe.character(rival) or creature and describe.creature(creature)
                or json.null,
            place = describe.place(victim),
            group = describe.group(victim),
            near = describe.witnesses(victim, rival),
        })
    end
end

---@param killer Player
---@param victim Player
function events.on_killed_by_player(killer, victim)
    on_death(victim, killer, nil)
end

---@param killer Creature
---@param victim Player
function events.on_killed_by_creature(killer, victim)
    on_death(victim, player_behind(killer), killer)
end

local function record_visit(kind, player)
    if humans.is_human(player) and outbox.admit(budget.ESSENTIAL) then
        outbox.add(kind, { who = describe.character(player), place = describe.place(player),
            hidden = describe.is_hidden_gm(player) or nil })
    end
end

---@param player Player
function events.on_login(player)
    humans.arrived(player)
    record_visit("login", player)
end

---@param player Player
function events.on_logout(player)
    humans.left(player)
    record_visit("logout", player)
end

return events
