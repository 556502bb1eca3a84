#include "handlers/map/survey.h"

#include "core/db/bulk.h"
#include "knowledge/world/cache.h"

#include <math.h>

struct land {
    struct spot sample;
    const struct zone *zone; /* NULL if it is not known */
    struct text squares;
};

struct surveying {
    struct arena *arena;
    const struct geography *geography;
    LIST_OF(struct land *) lands;
    struct map by_zone, by_square;
};

static const struct land *add_spot(struct surveying *work, struct spot spot)
{
    long north = lroundf(spot.x / SQUARE_YARDS), west = lroundf(spot.y / SQUARE_YARDS);
    struct map_key square = PAIR_KEY(spot.map, (uint64_t)(uint32_t)north << 32 | (uint32_t)west);
    struct land *land = map_get(&work->by_square, square);
    if (land)
        return land;
    const struct zone *zone = zone_at(work->geography, spot);
    land = map_ensure(work->arena, &work->by_zone, PAIR_KEY(spot.map, zone ? zone->id : 0), sizeof *land);
    if (!land->squares.arena) {
        *land = (struct land){spot, zone, {.arena = work->arena}};
        LIST_ADD(work->arena, work->lands, land);
    }
    text_addf(&land->squares, "%s%ld %ld", land->squares.length ? " " : "", north, west);
    map_put(work->arena, &work->by_square, square, land);
    return land;
}

static const char *places_in(const struct surveying *work, const struct zone *zone)
{
    AUTO_JSON json_t *places = json_array();
    FOR_EACH (item, work->geography->sites) {
        const struct site *site = *item;
        if (zone && site->zone == zone && site != zone->site && site->is_placed)
            json_array_append_new(places,
                                  json_pack("[s, i, i]", site->name, (int)site->spot.x, (int)site->spot.y));
    }
    return json_text(work->arena, places);
}

int survey(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    bool is_wanted = *batch->settings->web_listen && batch->world_cache &&
                     llabs(batch->now - value_get(batch, "surveyed", 0).number) >= DAY;
    const struct world *world = is_wanted ? world_cache_peek(batch->world_cache) : NULL;
    if (!world)
        return 0;
    struct surveying work = {batch->arena, &world->geography};
    struct bulk lairs = bulk_new(batch->db, batch->arena,
                                 "INSERT INTO hearsay_map_lairs (entry, map, zone, x, y) VALUES ?"),
                zones = bulk_new(
                    batch->db, batch->arena,
                    "INSERT INTO hearsay_map_zones (map, zone, name, continent, squares, places) VALUES ?");
    TRY(db_exec(batch->db, "DELETE FROM hearsay_map_lairs"));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_map_zones"));
    FOR_EACH (npc, world->npcs) {
        FOR_EACH (spot, (*npc)->spots) {
            const struct land *land = is_open_world(*spot) ? add_spot(&work, *spot) : NULL;
            if (land && spot == (*npc)->spots.items && (*npc)->rank != RANK_NORMAL)
                bulk_add(&lairs, (*npc)->entry, (int)spot->map, land->zone ? land->zone->id : 0,
                         lroundf(spot->x), lroundf(spot->y));
        }
    }
    FOR_EACH (item, work.lands) {
        const struct land *land = *item;
        bulk_add(&zones, (int)land->sample.map, land->zone ? land->zone->id : 0,
                 land->zone ? land->zone->name : NULL, continent_name(&world->geography, land->sample),
                 land->squares.bytes, places_in(&work, land->zone));
    }
    value_set(batch, "surveyed", 0, (struct value){batch->now});
    TRY(bulk_finish(&lairs));
    return bulk_finish(&zones);
}
