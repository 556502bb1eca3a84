/* The world's rows as things that words can name. */
#include "knowledge/world/quests.h"

struct thing site_thing(const struct site *site)
{
    return site ? (struct thing){THING_PLACE, site->id, site->name, .site = site} : (struct thing){0};
}

struct thing dungeon_thing(const struct dungeon *dungeon)
{
    return dungeon ? (struct thing){THING_DUNGEON, dungeon->map, dungeon->name, .dungeon = dungeon}
                   : (struct thing){0};
}

/* An object's entry may be a creature's too. */
enum { FIRST_OBJECT = 1 << 30 };

struct thing npc_thing(const struct npc *npc)
{
    return npc ? (struct thing){THING_CREATURE, npc->entry + (npc->is_object ? FIRST_OBJECT : 0), npc->name,
                                .npc = npc}
               : (struct thing){0};
}

struct thing item_thing(const struct item *item)
{
    return item ? (struct thing){THING_ITEM, item->entry, item->name, .item = item} : (struct thing){0};
}

struct thing quest_thing(const struct quest *quest)
{
    return quest ? (struct thing){THING_QUEST, quest->id, quest->title, .quest = quest} : (struct thing){0};
}

struct thing world_thing(const struct world *world, enum thing_kind kind, uint32_t id)
{
    switch (world ? kind : 0) {
    case THING_PLACE:
        return site_thing(map_get(&world->geography.sites_by_id, KEY(id)));
    case THING_DUNGEON:
        return dungeon_thing(map_get(&world->dungeons_by_map, KEY(id)));
    case THING_CREATURE:
        return npc_thing(map_get(id < FIRST_OBJECT ? &world->npcs_by_entry : &world->objects_by_entry,
                                 KEY(id % FIRST_OBJECT)));
    case THING_ITEM:
        return item_thing(map_get(&world->items_by_entry, KEY(id)));
    case THING_QUEST:
        return quest_thing(map_get(&world->quests_by_id, KEY(id)));
    default:
        return (struct thing){0};
    }
}
