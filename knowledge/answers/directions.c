#include "knowledge/answers/directions.h"

#include <math.h>

static double yards_on_the_map(struct spot from, struct spot to)
{
    from.z = to.z;
    return spot_distance(from, to);
}

/* What is on another map is reached from the dungeon's door, or else by way of the asker's capital. */
static double effort_to(const struct inquiry *inquiry, struct spot spot, double yards)
{
    enum { WAY_OUT = 3000, VOYAGE = 30000 };
    if (inquiry->within.centre)
        yards = spot_distance(*inquiry->within.centre, spot);
    if (isfinite(yards))
        return yards;
    if (!is_open_world(spot))
        return 3 * VOYAGE;
    const struct geography *geography = &inquiry->world->geography;
    const struct game_map *map = inquiry->spot ? map_get(&geography->maps, KEY(inquiry->spot->map)) : NULL;
    if (map && map->has_entrance && isfinite(yards = yards_on_the_map(map->entrance, spot)))
        return WAY_OUT + yards;
    return VOYAGE + fmin(yards_on_the_map(home_of(geography, inquiry->asker.race), spot), VOYAGE);
}

bool is_nearer(struct sighting one, struct sighting other)
{
    return !other.npc || one.effort < other.effort;
}

void keep_nearer(struct sighting *best, struct sighting other)
{
    if (other.npc && is_nearer(other, *best))
        *best = other;
}

/* A town by a border may be in no zone that we are sure of. */
static bool is_in_area(const struct geography *geography, struct spot spot, struct area area)
{
    enum { TOWN_YARDS = 250 };
    return !area.zone || (area.centre && spot_distance(*area.centre, spot) <= TOWN_YARDS) ||
           is_in_zone(geography, spot, area.zone);
}

struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit)
{
    struct sighting best = {0};
    if (to_visit && npc->hostile_races & mask_of(inquiry->asker.race))
        return best;
    const struct geography *geography = &inquiry->world->geography;
    FOR_EACH (spot, npc->spots) {
        double yards = inquiry->spot ? spot_distance(*inquiry->spot, *spot) : INFINITY;
        struct sighting here = {npc, *spot, yards, effort_to(inquiry, *spot, yards)};
        if (is_nearer(here, best) && is_in_area(geography, *spot, inquiry->within) &&
            !(to_visit && is_enemy_ground(geography, *spot, faction_of(inquiry->asker.race))))
            best = here;
    }
    return best;
}

struct sighting sight_nearest(const struct inquiry *inquiry, npc_list npcs, bool to_visit)
{
    struct sighting best = {0};
    FOR_EACH (npc, npcs)
        keep_nearer(&best, sight(inquiry, *npc, to_visit));
    return best;
}

bool is_within_reach(const struct inquiry *inquiry, struct spot spot)
{
    return is_shut_off(spot) == (inquiry->spot && is_shut_off(*inquiry->spot));
}

struct answer_row row_for(const struct inquiry *inquiry, struct sighting sighting)
{
    const struct npc *npc = sighting.npc;
    return (struct answer_row){.name = npc->name,
                               .zone = place_name(&inquiry->world->geography, sighting.spot),
                               .entry = npc->is_object ? 0 : npc->entry,
                               .object = npc->is_object ? npc->entry : 0};
}

/* In the game, x grows to the north and y to the west. */
static const char *bearing(const struct inquiry *inquiry, struct spot to)
{
    static const char *const points[] = {"north", "north-west", "west", "south-west",
                                         "south", "south-east", "east", "north-east"};
    return points[(lround(atan2((double)to.y - inquiry->spot->y, (double)to.x - inquiry->spot->x) / M_PI_4) +
                   8) %
                  8];
}

const char *directions_to(const struct inquiry *inquiry, struct sighting sighting)
{
    enum { RIGHT_HERE = 15, WALKABLE = 3000 };
    struct arena *arena = inquiry->arena;
    const char *place = place_name(&inquiry->world->geography, sighting.spot);
    const char *topic = "answer.way.map", *yards = NULL;
    if (sighting.yards <= RIGHT_HERE) {
        topic = "answer.way.here";
    } else if (sighting.yards <= WALKABLE || (!place && isfinite(sighting.yards))) {
        double step = sighting.yards < 200 ? 10 : 100;
        topic = place ? "answer.way.place_and_yards" : "answer.way.yards";
        yards = arena_printf(arena, "%.0f", step * round(sighting.yards / step));
    } else if (place) {
        topic = "answer.way.place";
    } else if ((place = continent_name(&inquiry->world->geography, sighting.spot))) {
        topic = "answer.way.continent";
    }
    return line_for(arena, topic, inquiry->choice,
                    SLOTS({"place", place}, {"yards", yards},
                          {"bearing", yards ? bearing(inquiry, sighting.spot) : NULL},
                          {"position", arena_printf(arena, "%.0f, %.0f", sighting.spot.x, sighting.spot.y)},
                          {"map", arena_printf(arena, "%u", sighting.spot.map)}));
}
