#include "knowledge/answers/directions.h"

#include <math.h>

enum { RIGHT_HERE = 15 };

/* What is on another map is reached from the dungeon's door, or else by way of the asker's capital. */
static double effort_to(const struct inquiry *inquiry, struct spot spot, double yards)
{
    enum { DOOR = 3000, VOYAGE = 30000 };
    const struct site *town =
        inquiry->within && inquiry->within->kind == THING_PLACE ? inquiry->within->site : NULL;
    if (town && town->is_placed && !is_zone(town))
        yards = spot_distance(town->spot, spot);
    if (isfinite(yards))
        return yards;
    const struct world *world = inquiry->world;
    struct sighting entrance;
    if (!is_open_world(spot))
        return sight_entrance(inquiry, map_get(&world->dungeons_by_map, KEY(spot.map)), &entrance)
                   ? DOOR + entrance.effort
                   : 3 * VOYAGE;
    const struct game_map *map =
        inquiry->spot ? map_get(&world->geography.maps, KEY(inquiry->spot->map)) : NULL;
    if (map && map->has_entrance && isfinite(yards = spot_distance(map->entrance, spot)))
        return DOOR + yards;
    return VOYAGE + fmin(spot_distance(home_of(&world->geography, inquiry->asker.race), spot), VOYAGE);
}

struct sighting sight_spot(const struct inquiry *inquiry, struct spot spot)
{
    double yards = inquiry->spot ? spot_distance(*inquiry->spot, spot) : INFINITY;
    return (struct sighting){NULL, spot, yards, effort_to(inquiry, spot, yards)};
}

bool sight_entrance(const struct inquiry *inquiry, const struct dungeon *dungeon, struct sighting *sighting)
{
    bool is_known = false;
    for (size_t i = 0; dungeon && i < dungeon->entrances.count; i++) {
        if (!is_open_world(dungeon->entrances.items[i]))
            continue;
        struct sighting entrance = sight_spot(inquiry, dungeon->entrances.items[i]);
        *sighting = !is_known || entrance.effort < sighting->effort ? entrance : *sighting;
        is_known = true;
    }
    return is_known;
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

bool is_within(const struct inquiry *inquiry, struct spot spot)
{
    const struct thing *within = inquiry->within;
    return !within ||
           (within->kind == THING_DUNGEON ? spot.map == within->id
                                          : is_in_site(&inquiry->world->geography, spot, within->site));
}

struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit)
{
    enum { FEW = 3 };
    struct sighting best = {0};
    if ((to_visit && npc->hostile_races & mask_of(inquiry->asker.race)) || was_told(inquiry, npc_thing(npc)))
        return best;
    FOR_EACH (spot, npc->spots) {
        /* On another map, one spot is about as far as the next, unless the asker is to go and stand there. */
        if (best.npc && !inquiry->within && (!inquiry->spot || spot->map != inquiry->spot->map) &&
            (isfinite(best.yards) || (spot->map == best.spot.map && !to_visit && npc->spots.count > FEW)))
            continue;
        struct sighting here = sight_spot(inquiry, *spot);
        here.npc = npc;
        if (is_nearer(here, best) && is_within(inquiry, *spot) &&
            !(to_visit &&
              is_enemy_ground(&inquiry->world->geography, *spot, faction_of(inquiry->asker.race))))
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

struct answer_row *answer_sighting(const struct inquiry *inquiry, struct answer *answer,
                                   struct sighting sighting)
{
    answer_name(inquiry, answer, npc_thing(sighting.npc));
    LIST_LAST(answer->rows).zone = place_name(&inquiry->world->geography, sighting.spot);
    return &LIST_LAST(answer->rows);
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

static const char *rounded(const struct inquiry *inquiry, double yards)
{
    double step = yards < 200 ? 10 : 100;
    return figure(inquiry, lround(step * round(yards / step)));
}

/* Returns the yards. */
static double point_at(const struct inquiry *inquiry, struct answer *answer, const char *label,
                       struct spot spot)
{
    double yards = sight_spot(inquiry, spot).yards;
    if (!answer->pin_label && isfinite(yards)) {
        answer->pin_label = label;
        answer->pin = spot;
    }
    struct thing zone = site_thing(zone_site_at(&inquiry->world->geography, spot));
    if (zone.kind || (zone = world_thing(inquiry->world, THING_DUNGEON, spot.map)).kind)
        LIST_ADD(inquiry->arena, answer->setting, zone);
    return yards;
}

const char *answer_bearing(const struct inquiry *inquiry, struct answer *answer, const char *label,
                           struct spot spot)
{
    double yards = point_at(inquiry, answer, label, spot);
    if (!isfinite(yards))
        return NULL;
    return WORDS(yards <= RIGHT_HERE ? "answer.way.here" : "answer.way.yards",
                 {"yards", rounded(inquiry, yards)}, WORD_SLOT("bearing", bearing(inquiry, spot)));
}

const char *answer_way(const struct inquiry *inquiry, struct answer *answer, const char *label,
                       struct spot spot)
{
    enum { IN_SIGHT = 250 };
    const struct geography *geography = &inquiry->world->geography;
    double yards = point_at(inquiry, answer, label, spot);
    const char *place = place_name(geography, spot), *way;
    const struct site *town =
        yards > IN_SIGHT ? site_near(geography, spot, place ? CLOSE_YARDS : 3 * CLOSE_YARDS) : NULL;

    /* Where zones meet, the town's own has to do. */
    place = place || !town ? place : town->zone->name;
    if (yards <= RIGHT_HERE || (!place && isfinite(yards)))
        return answer_bearing(inquiry, answer, label, spot);
    if (isfinite(yards))
        way = WORDS("answer.way.place_and_yards", {"place", place}, {"yards", rounded(inquiry, yards)},
                    WORD_SLOT("bearing", bearing(inquiry, spot)));
    else if (place)
        way = WORDS("answer.way.place", {"place", place});
    else if (continent_name(geography, spot))
        way = WORDS("answer.way.continent", {"place", continent_name(geography, spot)});
    else
        way =
            WORDS("answer.way.map", {"position", arena_printf(inquiry->arena, "%.0f, %.0f", spot.x, spot.y)},
                  {"map", figure(inquiry, spot.map)});
    return town && !text_equal(town->name, label) && text_equal(town->zone->name, place)
               ? WORDS("answer.way.near", {"town", town->name}, {"way", way})
               : way;
}
