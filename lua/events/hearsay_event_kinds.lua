-- The kinds of event that are recorded in their hook, one entry each; play/ has the others. A happening
-- passes its hook's filter and then the budget, and only then is described. An invisible GM's fights do not
-- count, since the feed is public.
local budget = require("hearsay_budget")
local chat = require("hearsay_chat")
local counters = require("hearsay_counters")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local json = require("hearsay_json")
local listeners = require("hearsay_listeners")
local parties = require("hearsay_parties")
local progress = require("hearsay_progress")
local typed = require("hearsay_typed")

---Each hook has a filter, which turns the hook's arguments into a happening: any value, which the other
---fields then get. A filter runs for every bot, and so should return nothing early, and without garbage.
---@class EventKind
---@field hooks Hooks
---@field tier Tier|(fun(happening): Tier|nil) nil leaves the happening out
---@field payload fun(happening): table
---@field after (fun(happening, is_written: boolean|nil): boolean)? true keeps a typed line from the game

---@type table<string, EventKind>
local kinds = {}

local RANK_NORMAL, RANK_ELITE = 0, 1
local NO_FOE = { [8] = "critter", [11] = "totem", [12] = "vanity pet" } -- by creature type

local function filter_out()
    counters.filtered = counters.filtered + 1
end

-- The player who owns a pet, totem or guardian, or the one that summoned it.
local function player_behind(creature)
    local owner = creature:GetOwner()
    local player = owner and owner:ToPlayer()
    owner = owner and not player and owner:GetOwner()
    return player or owner and owner:ToPlayer() or nil
end

local function filter_kill(killer, victim)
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
    return { killer = killer, victim = victim, rank = rank, is_near = is_near, by_human = by_human,
        credit = not by_human and companion }
end

kinds.kill = {
    hooks = { player = {
        [7] = filter_kill,
        -- A pet's kill. A creature's pet has no owner here, and a player who died is no victim.
        [58] = function(owner, victim)
            return owner and victim and filter_kill(owner, victim)
        end,
    } },
    -- A plain elite is trash unless it could pay a human a bounty.
    tier = function(kill)
        if kill.rank > RANK_ELITE or describe.is_boss(kill.victim, kill.rank)
            or kill.rank == RANK_ELITE and kill.is_near and kill.victim:GetInstanceId() == 0 then
            return (kill.by_human or kill.credit) and budget.ESSENTIAL or budget.REST
        end
        return kill.rank == RANK_NORMAL and budget.COMMON or budget.MINOR
    end,
    payload = function(kill)
        return {
            killer = describe.character(kill.killer),
            victim = describe.creature(kill.victim),
            place = describe.place(kill.victim),
            group = describe.group(kill.killer),
            near = describe.witnesses(kill.victim, kill.killer),
            credit = kill.credit and describe.character(kill.credit) or nil,
            party = parties.describe(kill.killer),
        }
    end,
}

-- Nothing here asks whether the victim is dead: in these hooks the engine says no, and a priest in Spirit of
-- Redemption fires no second hook when the form ends.
local function filter_death(player, victim, creature)
    -- Falling, drowning and lava arrive as the victim's own kill.
    local rival = player and player:GetGUIDLow() ~= victim:GetGUIDLow() and player or nil
    local has_human = humans.is_human(victim) or rival and humans.is_human(rival)
    local is_of_interest = has_human or rival and not describe.in_battleground(victim)
        or not rival and humans.around(victim, victim)
    if not is_of_interest or describe.is_hidden_gm(victim) or rival and describe.is_hidden_gm(rival) then
        return filter_out()
    end
    return { victim = victim, rival = rival, creature = creature, has_human = has_human }
end

kinds.death = {
    hooks = { player = {
        [6] = filter_death,
        [8] = function(creature, victim)
            return filter_death(player_behind(creature), victim, creature)
        end,
    } },
    tier = function(death)
        if death.has_human or humans.involve(death.victim) or death.rival and humans.involve(death.rival) then
            return budget.ESSENTIAL
        end
        return death.rival and budget.MINOR or budget.REST
    end,
    payload = function(death)
        local credit = parties.closest_human(death.victim)
        local is_ours = humans.is_human(death.victim) or parties.is_companion(death.victim:GetGUIDLow())
        return {
            victim = describe.character(death.victim),
            killer = death.rival and describe.character(death.rival)
                or death.creature and describe.creature(death.creature) or json.null,
            place = describe.place(death.victim),
            group = describe.group(death.victim),
            near = describe.witnesses(death.victim, death.rival),
            credit = credit and describe.character(credit),
            party = parties.describe(not is_ours and death.rival or death.victim),
        }
    end,
}

local function if_human(player)
    return humans.is_human(player) and player
end

local function visit(human)
    return { who = describe.character(human), place = describe.place(human),
        hidden = describe.is_hidden_gm(human) or nil }
end

kinds.login = {
    hooks = { player = { [3] = if_human } },
    tier = budget.ESSENTIAL,
    payload = function(human)
        local payload = visit(human)
        payload.party = parties.describe(human)
        return payload
    end,
}

kinds.logout = { hooks = { player = { [4] = if_human } }, tier = budget.ESSENTIAL, payload = visit }

kinds.chat = {
    hooks = { player = { [18] = chat.filter_aloud, [19] = chat.filter_whisper, [20] = chat.filter_group,
        [21] = chat.filter_guild, [22] = chat.filter_channel } },
    tier = function(talk)
        return talk.channel == "whisper" and budget.ESSENTIAL or budget.REST
    end,
    payload = function(talk)
        return progress.add_to({
            who = describe.character(talk.speaker),
            channel = talk.channel,
            text = describe.text(talk.line),
            to = chat.describe_listeners(talk),
            place = describe.place(talk.speaker),
            party_humans = talk.party_humans,
            party = parties.describe(talk.speaker),
            request = talk.is_request,
        }, talk.speaker)
    end,
    after = chat.withhold,
}

kinds.command = {
    hooks = { player = { [42] = typed.filter } },
    tier = function(command)
        return typed.is_within_limit(command) and budget.ESSENTIAL or nil
    end,
    payload = function(command)
        local gm = describe.is_gm(command.human)
        local payload = {
            who = describe.character(command.human),
            text = describe.text("." .. command.line),
            gm = gm,
            place = describe.place(command.human),
            near = gm and command.verb == "test"
                and listeners.describe(listeners.around(command.human, engine.say_range())) or nil,
        }
        return command.verb == "ask" and progress.add_to(payload, command.human) or payload
    end,
    after = typed.take,
}

return kinds
