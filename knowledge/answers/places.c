/* Where an NPC or a service is, and which dungeon to go to. */
#include "knowledge/answers/subjects.h"

#include <math.h>

enum { MOST_DUNGEONS = 3 };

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

static bool is_nearer(struct sighting one, struct sighting other)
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

static void point_out(const struct inquiry *inquiry, struct answer *answer, const char *topic,
                      struct sighting sighting)
{
    LIST_ADD(inquiry->arena, answer->rows, row_for(inquiry, sighting));
    answer_say(inquiry, answer, topic,
               SLOTS({"npc", sighting.npc->name}, {"way", directions_to(inquiry, sighting)}));
}

void locate_npc(const struct inquiry *inquiry, name_index npcs, struct answer *answer)
{
    struct sighting best = {0};
    FOR_EACH (entry, npcs)
        keep_nearer(&best, sight(inquiry, entry->thing, false));
    if (best.npc)
        point_out(inquiry, answer, "answer.whereabouts", best);
}

/* In yards: how much further one would walk to keep out of a zone so far above one's level. */
static double danger_at(const struct inquiry *inquiry, struct spot spot)
{
    enum { SAFE_LEVELS_ABOVE = 10, YARDS_A_LEVEL = 200 };
    const struct geography *geography = &inquiry->world->geography;
    const struct zone *zone = zone_at(geography, spot);
    int excess = zone ? zone->level - inquiry->asker.level - SAFE_LEVELS_ABOVE : 0;
    return excess <= 0 || (inquiry->spot && zone_at(geography, *inquiry->spot) == zone)
               ? 0
               : excess * YARDS_A_LEVEL;
}

static bool serves(const struct inquiry *inquiry, const struct npc *npc)
{
    const struct question *question = &inquiry->question;
    int class_id = question->trainer_class ? question->trainer_class : inquiry->asker.class_id;
    return npc->services & question->service &&
           (question->service != SERVICE_TRAINER || npc->trains_class == class_id);
}

static bool is_outgrown(const struct inquiry *inquiry, const struct npc *npc)
{
    return inquiry->question.service == SERVICE_TRAINER && npc->trains_class == inquiry->asker.class_id &&
           npc->trains_up_to && npc->trains_up_to < inquiry->asker.level;
}

void locate_service(const struct inquiry *inquiry, struct answer *answer)
{
    struct sighting best = {0}, outgrown = {0};
    double least_yards = INFINITY;
    FOR_EACH (npc, inquiry->world->servants) {
        struct sighting sighting = serves(inquiry, *npc) ? sight(inquiry, *npc, true) : (struct sighting){0};
        if (!sighting.npc || !is_within_reach(inquiry, sighting.spot))
            continue;
        if (is_outgrown(inquiry, *npc)) {
            if (!outgrown.npc || (*npc)->trains_up_to > outgrown.npc->trains_up_to ||
                ((*npc)->trains_up_to == outgrown.npc->trains_up_to && is_nearer(sighting, outgrown)))
                outgrown = sighting;
            continue;
        }
        least_yards = fmin(least_yards, sighting.yards);
        if (is_nearer(sighting, best))
            sighting.effort += danger_at(inquiry, sighting.spot);
        keep_nearer(&best, sighting);
    }
    /* On another map, in a zone that was asked for, or if a nearer was passed over, "nearest" would not do.
     */
    bool is_nearest = best.npc && isfinite(best.yards) && best.yards <= least_yards && !inquiry->within.zone;
    /* Whoever is past every lesson gets one of those who teach the last. */
    if (best.npc || outgrown.npc)
        point_out(inquiry, answer, is_nearest ? "answer.service.nearest" : "answer.service.any",
                  best.npc ? best : outgrown);
}

static bool is_under_enemy_capital(const struct dungeon *dungeon, enum faction faction)
{
    enum { STOCKADE = 34, RAGEFIRE_CHASM = 389 };
    return dungeon->map == (faction == HORDE ? STOCKADE : RAGEFIRE_CHASM);
}

void advise_on_dungeons(const struct inquiry *inquiry, struct answer *answer)
{
    /* Of their level over the asker's. */
    static const int preferred_gaps[] = {0, 1, -1, 2, -2, -3, 3, -4, -5, 4};
    int level = inquiry->asker.level;
    for (size_t i = 0; i < COUNT_OF(preferred_gaps); i++)
        FOR_EACH (dungeon, inquiry->world->dungeons)
            if (dungeon->typical_level - level == preferred_gaps[i] && dungeon->least_level <= level &&
                answer->rows.count < MOST_DUNGEONS &&
                !is_under_enemy_capital(dungeon, faction_of(inquiry->asker.race)))
                LIST_ADD(inquiry->arena, answer->rows,
                         (struct answer_row){.name = dungeon->name, .map = dungeon->map});

    if (answer->rows.count)
        answer_say(
            inquiry, answer, "answer.dungeons",
            SLOTS({"dungeon", answer->rows.items[0].name}, {"others", answer_others(inquiry, answer)}));
}
