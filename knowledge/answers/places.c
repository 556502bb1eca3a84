/* Where an NPC or a service is, and which dungeon to go to. */
#include "knowledge/answers/subjects.h"

#include <math.h>

enum { MOST_DUNGEONS = 3 };

/* Of two that are both out of reach, the one in the open world is easier to get to. */
static bool is_nearer(struct sighting one, struct sighting other)
{
    return !other.npc || one.yards < other.yards ||
           (isinf(other.yards) && is_open_world(one.spot) && !is_open_world(other.spot));
}

void keep_nearer(struct sighting *best, struct sighting other)
{
    if (other.npc && is_nearer(other, *best))
        *best = other;
}

struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit)
{
    struct sighting best = {0};
    if (to_visit && npc->hostile_races & mask_of(inquiry->asker.race))
        return best;
    const struct geography *geography = &inquiry->world->geography;
    FOR_EACH (spot, npc->spots) {
        struct sighting here = {npc, *spot, inquiry->spot ? spot_distance(*inquiry->spot, *spot) : INFINITY};
        if (is_nearer(here, best) && (!inquiry->within || is_in_zone(geography, *spot, inquiry->within)) &&
            !(to_visit && is_enemy_ground(geography, *spot, faction_of(inquiry->asker.race))))
            best = here;
    }
    return best;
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

void locate_service(const struct inquiry *inquiry, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    int class_id = question->trainer_class ? question->trainer_class : inquiry->asker.class_id;
    struct sighting best = {0};
    FOR_EACH (npc, inquiry->world->servants)
        if ((*npc)->services & question->service &&
            (question->service != SERVICE_TRAINER || (*npc)->trains_class == class_id))
            keep_nearer(&best, sight(inquiry, *npc, true));
    /* On another map, or in a zone that was asked for, "nearest" would be a guess. */
    if (best.npc)
        point_out(inquiry, answer,
                  isfinite(best.yards) && !inquiry->within ? "answer.service.nearest" : "answer.service.any",
                  best);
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
