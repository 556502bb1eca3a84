-- The realm's verbs for what happens to a player as they play, with the hooks that each fires.
local Objects = require("realm.objects")
local packets = require("realm.packets")

local happenings = {}

local LOG_SLOTS = 25
local DUEL_ENDS = { interrupted = 0, won = 1, fled = 2 }
local CREATURE_GUIDS = 2 ^ 40
local LOOK_MS = 500 -- in which the script looks at a human at least once

local function fire(realm, hook, player, ...)
    realm.engine:fire("player", hook, player.map, player, ...)
end

-- By one level, unless `level` says another, higher or lower.
function happenings.level_up(realm, player, level)
    local old = player.level
    player.level = level or old + 1
    realm.db:run("UPDATE characters SET level = ? WHERE guid = ?", player.level, player.guid)
    fire(realm, 13, player, old)
end

local function as_item(item)
    return { class_name = "Item", entry = item.entry, name = item.name, quality = item.quality }
end

-- `item` is {entry, name, quality}.
function happenings.loot(realm, player, item, count)
    fire(realm, 32, player, as_item(item), count or 1, Objects.uint64(CREATURE_GUIDS))
end

function happenings.win_roll(realm, player, item, count)
    fire(realm, 56, player, as_item(item), count or 1, 1)
end

function happenings.earn_achievement(realm, player, id, name)
    fire(realm, 45, player, { class_name = "AchievementEntry", id = id, name = name or "" })
end

-- Quests, in the log that progress_calls.lua describes

local function slot_of(player, id)
    player.quests = player.quests or {}
    for slot = 0, LOG_SLOTS - 1 do
        if (player.quests[slot] or {}).id == id then
            return slot
        end
    end
end

function happenings.accept_quest(realm, player, id)
    local slot = slot_of(player, id) or assert(slot_of(player, nil), "the quest log is full")
    player.quests[slot] = { id = id }
    fire(realm, 63, player, { class_name = "Quest", id = id })
end

function happenings.turn_in_quest(realm, player, id)
    local slot = slot_of(player, id)
    if slot then
        player.quests[slot] = nil
    end
    realm.db:run("REPLACE INTO character_queststatus_rewarded (guid, quest) VALUES (?, ?)", player.guid, id)
    fire(realm, 54, player, { class_name = "Quest", id = id })
end

-- As in the game, the slot is emptied after the hook.
function happenings.abandon_quest(realm, player, id)
    local slot = assert(slot_of(player, id), "the quest is not in the log")
    fire(realm, 38, player, id)
    player.quests[slot] = nil
end

-- Parties. The script looks at them instead of hooking them, so none of these fires anything.

function happenings.join_party(realm, player, leader)
    if leader.group then
        realm.world:join(leader.group, player)
    else
        realm.world:form_group({ leader, player })
    end
end

function happenings.leave_party(realm, player)
    realm.world:leave_group(player)
end

function happenings.disband_party(realm, member)
    realm.world:disband(member.group)
end

-- `emote` is a text emote's id, or a word such as "wave". `target` is any unit, or nothing.
function happenings.emote(realm, player, emote, target)
    for id, words in pairs(packets.EMOTES) do
        emote = words[1] == emote and id or emote
    end
    local guid = target and target.guid + (target.class_name == "Creature" and CREATURE_GUIDS or 0) or 0
    fire(realm, 24, player, emote + 0, 0, Objects.uint64(guid))
end

-- Fights

-- `ending` is "won", the default, "fled" or "interrupted".
function happenings.duel(realm, winner, loser, ending)
    fire(realm, 11, winner, loser, DUEL_ENDS[ending or "won"])
    realm:leave_combat(winner)
    realm:leave_combat(loser)
end

-- A fight that the player ends with `percent` of their health, 10 unless given. It takes half a second.
function happenings.close_call(realm, player, percent)
    realm:enter_combat(player)
    player.health = percent or 10
    realm:run(LOOK_MS)
    realm:leave_combat(player)
    player.health = 100
end

-- Travel and time

function happenings.take_flight(_, player)
    player.is_in_flight = true
end

function happenings.land(realm, player, spot)
    realm:move(player, spot or player)
    player.is_in_flight = nil
end

-- The game machine's local time, which is UTC until this is called. No other clock moves.
function happenings.set_time_of_day(realm, hour, minute, second)
    local clock = realm.clock
    clock.zone_offset = (hour * 3600 + (minute or 0) * 60 + (second or 0) - clock:wall_seconds()) % 86400
end

-- The game's clock passes 21:00. It takes a second.
function happenings.nightfall(realm)
    realm:set_time_of_day(20, 59)
    realm:run(LOOK_MS)
    realm:set_time_of_day(21)
    realm:run(LOOK_MS)
end

-- A friendly creature of the named template, who stays at `spot`, or beside a unit.
function happenings.add_townsfolk(realm, name, spot, north)
    local map = type(spot.map) == "table" and spot.map.id or spot.map
    return realm:add_creature(name, { map = map, x = spot.x + (north or 0), y = spot.y, z = spot.z,
        attitude = "friendly" })
end

return happenings
