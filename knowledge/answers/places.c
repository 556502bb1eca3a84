/* Where an NPC or a service is, and which dungeon to go to. */
#include "knowledge/answers/directions.h"
#include "knowledge/answers/subjects.h"

#include <math.h>

enum { MOST_DUNGEONS = 3 };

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
