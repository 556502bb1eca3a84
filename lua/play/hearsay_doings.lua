-- The hooks that tell of a human's play. Every bot fires them too, so each first asks whose deed it is.
local clock = require("hearsay_clock")
local describe = require("hearsay_describe")
local engine = require("hearsay_engine")
local humans = require("hearsay_humans")
local listeners = require("hearsay_listeners")
local parties = require("hearsay_parties")
local play = require("hearsay_play")
local progress = require("hearsay_progress")
local watch = require("hearsay_watch")

local doings = {}

local UNCOMMON, RARE = 2, 3
local DUEL_INTERRUPTED = 0
local EMOTE_PAUSE_MS = 3000
local HIGHEST_EMOTE = 1000 -- the id comes from the client unchecked; the game's last is 453
local HIGHEST_PLAYER_GUID = 0xFFFFFFFF -- any other object's has higher bits set

-- Two levels at once fire the hook twice, and the key makes that one row.
local function on_level(player, from)
    local guid = play.guid_if_human(player)
    if guid and player:GetLevel() > from then
        play.note(guid, { kind = "level", key = "level", details = { from = from }, is_notable = true,
            has_onlookers = true })
    end
end

local function note_loot(human, item, count, by)
    local quality = item:GetQuality()
    if quality >= (by and RARE or UNCOMMON) then
        play.note(human, { kind = "loot", is_notable = quality >= RARE, has_onlookers = quality >= RARE,
            details = { item = describe.item(item), count = math.max(1, count),
                by = by and describe.character(by) } })
    end
end

local function on_loot(player, item, count)
    local guid = item and humans.count() > 0 and player:GetGUIDLow()
    if guid and parties.is_companion(guid) then
        local human = item:GetQuality() >= RARE and parties.closest_human(player)
        return human and note_loot(human:GetGUIDLow(), item, count, player)
    end
    return guid and humans.is_online(guid) and play.guid_if_human(player) and note_loot(guid, item, count)
end

-- A quest from an object fires its hook twice.
local function note_quest(guid, quest, step)
    play.note(guid, { kind = "quest", key = step .. quest, details = { quest = quest, step = step } })
end

local function on_quest(step)
    return function(player, quest)
        local guid = play.guid_if_human(player)
        return guid and note_quest(guid, quest:GetId(), step)
    end
end

-- Clearing a failed quest from the log fires this hook too, while the slot still shows it.
local function on_abandon(player, quest)
    local guid = play.guid_if_human(player)
    return guid and not progress.has_failed(player, quest) and note_quest(guid, quest, "abandoned")
end

-- Emotes

local function is_seen_by_a_bot(human, details, target)
    local bot = target and humans.find_player(target)
    if target then
        details.target = bot and humans.is_bot(bot) and listeners.distance(human, bot) < math.huge
            and describe.character(bot) or nil
        return details.target ~= nil
    end
    return parties.has_bots(human:GetGUIDLow()) or listeners.around(human, engine.say_range())[1] ~= nil
end

-- One who has only themself selected has no target.
local function on_emote(player, emote, _, target_guid)
    local guid = play.guid_if_human(player)
    local state, target = guid and watch.state_of(guid), guid and tonumber(tostring(target_guid))
    if not state or not target or target > HIGHEST_PLAYER_GUID or emote < 1 or emote > HIGHEST_EMOTE
        or clock.steady() < (state.emotes_at or 0) then
        return
    end
    play.note(guid, { kind = "emote", key = "emote", details = { emote = emote }, has_onlookers = true,
        complete = function(human, details)
            local is_seen = is_seen_by_a_bot(human, details, target ~= 0 and target ~= guid and target or nil)
            state.emotes_at = is_seen and clock.steady() + EMOTE_PAUSE_MS or nil
            return is_seen
        end })
end

-- Fights

local function spoil_close_call(player)
    local guid = play.guid_if_human(player)
    local state = guid and watch.state_of(guid)
    if state then
        state.fight = "spoiled"
    end
end

local function on_death(_, victim)
    spoil_close_call(victim)
end

local function note_duel(player, opponent, how, has_won)
    local guid = play.guid_if_human(player)
    spoil_close_call(player)
    if guid and how ~= DUEL_INTERRUPTED and not describe.is_hidden_gm(opponent) then
        play.note(guid, { kind = "duel_over",
            details = { target = describe.character(opponent), won = has_won },
            has_onlookers = true })
    end
end

local function on_duel(winner, loser, how)
    note_duel(winner, loser, how, true)
    note_duel(loser, winner, how, false)
end

local function on_resurrect(player)
    local guid = play.guid_if_human(player)
    return guid and play.note(guid, { kind = "resurrect", key = "resurrect" })
end

local function on_achievement(player, achievement)
    local guid = play.guid_if_human(player)
    return guid and play.note(guid, { kind = "achievement", details = { achievement = achievement:GetId(),
        name = achievement.GetName and describe.name(achievement:GetName() or "") } })
end

-- Guilds

-- The member is nil if offline.
local function note_guild(guild, member, news)
    local id = member and humans.count() > 0 and guild:GetId()
    if id and news == "joined" and play.guid_if_human(member) then
        watch.add_guild(id)
    end
    if not id or not watch.has_human_of(id) then
        return
    end
    local member_guid = member:GetGUIDLow()
    local function complete(human, details)
        local player = human:GetGuildId() == id and humans.find_player(member_guid)
        details.member = player and not describe.is_hidden_gm(player) and describe.character(player) or nil
        return details.member ~= nil
    end
    for _, guid in ipairs(humans.guids()) do
        play.note(guid, { kind = "guild", details = { news = news }, complete = complete })
    end
end

---@type Hooks
doings.HOOKS = {
    player = { [13] = on_level, [32] = on_loot, [56] = on_loot, [63] = on_quest("accepted"),
        [54] = on_quest("rewarded"), [38] = on_abandon, [24] = on_emote, [6] = on_death, [8] = on_death,
        [11] = on_duel, [36] = on_resurrect, [45] = on_achievement },
    guild = {
        [1] = function(guild, member)
            note_guild(guild, member, "joined")
        end,
        [2] = function(guild, member, is_disbanding)
            return not is_disbanding and note_guild(guild, member, "left")
        end,
    },
}

return doings
