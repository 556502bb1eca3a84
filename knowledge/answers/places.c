/* Where an NPC or a service is, and which dungeon to go to. */
#include "knowledge/answers/subjects.h"

#include <math.h>

enum { MOST_CHOICES = 3 };

name_index look_up_subject(const struct inquiry *inquiry, const name_index *index, struct answer *answer)
{
    name_index found = names_find(inquiry->arena, index, inquiry->question.subject), different = {0};
    FOR_EACH (entry, found) {
        bool is_new = different.count < MOST_CHOICES;
        FOR_EACH (earlier, different)
            is_new &= !text_equal(earlier->words, entry->words);
        if (is_new)
            LIST_ADD(inquiry->arena, different, *entry);
    }
    if (different.count <= 1)
        return found;
    const char *choices = NULL;
    for (size_t i = 0; i < different.count; i++)
        choices = answer_join(inquiry, choices, different.items[i].name, i, different.count);
    answer_say(inquiry, answer, "answer.which", SLOTS({"choices", choices}));
    return (name_index){0};
}

void keep_nearer(struct sighting *best, struct sighting other)
{
    if (other.npc && (!best->npc || other.yards < best->yards))
        *best = other;
}

struct sighting sight(const struct inquiry *inquiry, const struct npc *npc, bool to_visit)
{
    struct sighting best = {0};
    if (to_visit && npc->hostile_races & mask_of(inquiry->asker.race))
        return best;
    FOR_EACH (spot, npc->spots) {
        double yards = inquiry->spot ? spot_distance(*inquiry->spot, *spot) : INFINITY;
        if ((!best.npc || yards < best.yards) &&
            !(to_visit &&
              is_enemy_ground(&inquiry->world->geography, *spot, faction_of(inquiry->asker.race))))
            best = (struct sighting){npc, *spot, yards};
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

void locate_npc(const struct inquiry *inquiry, struct answer *answer)
{
    name_index found = look_up_subject(inquiry, &inquiry->world->npc_names, answer);
    struct sighting best = {0};
    FOR_EACH (entry, found)
        keep_nearer(&best, sight(inquiry, entry->thing, false));
    if (best.npc)
        point_out(inquiry, answer, "answer.whereabouts", best);
}

void locate_service(const struct inquiry *inquiry, struct answer *answer)
{
    const struct question *question = &inquiry->question;
    int class_id = question->trainer_class ? question->trainer_class : inquiry->asker.class_id;
    struct sighting best = {0};
    FOR_EACH (npc, inquiry->world->npcs)
        if ((*npc)->services & question->service &&
            (question->service != SERVICE_TRAINER || (*npc)->trains_class == class_id))
            keep_nearer(&best, sight(inquiry, *npc, true));
    /* On another map, "nearest" would be a guess. */
    if (best.npc && isfinite(best.yards))
        point_out(inquiry, answer, "answer.service", best);
}

static bool is_under_enemy_capital(const struct dungeon *dungeon, enum faction faction)
{
    enum { STOCKADE = 34, RAGEFIRE_CHASM = 389 };
    return dungeon->map == (faction == HORDE ? STOCKADE : RAGEFIRE_CHASM);
}

void advise_on_dungeons(const struct inquiry *inquiry, struct answer *answer)
{
    static const int preferred_gaps[] = {0,  1, -1, 2, -2,
                                         -3, 3, -4, -5}; /* of their level over the asker's */
    int level = inquiry->asker.level;
    for (size_t i = 0; i < COUNT_OF(preferred_gaps); i++)
        FOR_EACH (dungeon, inquiry->world->dungeons)
            if (dungeon->typical_level - level == preferred_gaps[i] && dungeon->least_level <= level &&
                answer->rows.count < MOST_CHOICES &&
                !is_under_enemy_capital(dungeon, faction_of(inquiry->asker.race)))
                LIST_ADD(inquiry->arena, answer->rows,
                         (struct answer_row){.name = dungeon->name, .map = dungeon->map});

    const char *names = NULL;
    for (size_t i = 0; i < answer->rows.count; i++)
        names = answer_join(inquiry, names, answer->rows.items[i].name, i, answer->rows.count);
    if (names)
        answer_say(inquiry, answer, "answer.dungeons", SLOTS({"dungeons", names}));
}
