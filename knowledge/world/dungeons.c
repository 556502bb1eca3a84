/* Loads the five-player dungeons. */
#include "knowledge/world/world.h"

/* The level that lets one in is far below the one that gets one out, so this goes by who lives there. */
static int typical_level(const struct world *world, uint32_t map)
{
    int64_t sum = 0, count = 0;
    FOR_EACH (npc, world->npcs) {
        if (!(*npc)->is_elite || !(*npc)->loot_id)
            continue;
        FOR_EACH (spot, (*npc)->spots) {
            sum += spot->map == map ? (*npc)->level : 0;
            count += spot->map == map;
        }
    }
    return count ? (int)((sum + count / 2) / count) : 0;
}

/* "Deadmines (DM)" and "Maraudon - All wings" lose their endings. */
static const char *name_in_comment(struct arena *arena, const char *comment)
{
    const char *dash = strstr(comment, " - ");
    size_t length = MIN(strcspn(comment, "("), dash ? (size_t)(dash - comment) : SIZE_MAX);
    return text_trim(arena_copy(arena, comment, length));
}

static void take_dungeon(void *context, const struct row *row)
{
    struct world *world = context;
    uint32_t id = (uint32_t)row_uint(row, 0);
    const char *comment = row_text(row, 2) ? row_text(row, 2) : "";
    const struct game_map *map = map_get(&world->geography.maps, KEY(id));
    /* Without the DBC files there is only the table's comment, such as "Molten Core - 40man". */
    bool is_dungeon =
        map ? map->is_dungeon : *comment && !strstr(comment, "0man") && !strstr(comment, "5man");
    int level = is_dungeon ? typical_level(world, id) : 0;
    if (level)
        LIST_ADD(&world->arena, world->dungeons,
                 (struct dungeon){id, map ? map->name : name_in_comment(&world->arena, comment),
                                  (int)row_int(row, 1), level});
}

int dungeons_load(struct db *db, struct world *world)
{
    return world_scan(
        db, take_dungeon, world,
        "SELECT map_id, min_level, comment FROM dungeon_access_template"
        " WHERE difficulty = 0 AND min_avg_item_level = 0 ORDER BY map_id"); /* we do not see gear */
}
