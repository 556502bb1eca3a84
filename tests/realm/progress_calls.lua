-- The engine's methods for a character's `quests` and `items`, laid out as the core has them.
--
--   quests  by slot, from 0 to 24: {id, is_complete, has_failed, kills = {up to four counts}}
--   items   by slot: {entry, count}; a bag also has a `size`, and its own items by slot, from 0
local calls = {}

local QUEST_LOG, QUEST_LOG_END, PLAYER_END = 158, 283, 1326
local OWN_SLOTS = 255

calls["Object:GetUInt32Value"] = function(engine, player, index)
    if index >= PLAYER_END then
        engine.realm.traps:spring("field_overrun", index)
    end
    assert(index >= QUEST_LOG and index < QUEST_LOG_END, "only the quest log's fields are simulated")
    local quest = (player.quests or {})[math.floor((index - QUEST_LOG) / 5)] or { id = 0 }
    local kills = quest.kills or {}
    local fields = { quest.id, (quest.is_complete and 1 or 0) + (quest.has_failed and 2 or 0),
        (kills[1] or 0) + (kills[2] or 0) * 65536, (kills[3] or 0) + (kills[4] or 0) * 65536, 0 }
    return fields[(index - QUEST_LOG) % 5 + 1]
end

calls["Player:GetItemByPos"] = function(_, player, bag, slot)
    local items = player.items or {}
    local item = (bag == OWN_SLOTS and items or items[bag] or {})[slot]
    return item and { class_name = "Item", entry = item.entry, count = item.count, size = item.size }
end

calls["Item:GetCount"] = function(_, item)
    return item.count or 1
end

calls["Item:GetBagSize"] = function(_, item)
    return item.size or 0
end

return calls
