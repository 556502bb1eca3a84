/* Where creatures are, how strong, and who they are. */
#include "knowledge/answers/guide.h"

#include <math.h>

/* Something that is summoned for a quest has no spawn, but the quest marks the place. */
static bool sight_unspawned(const struct inquiry *inquiry, const struct npc *npc, struct sighting *sighting)
{
    const struct quest *quest = npc->sought_for;
    for (size_t i = 0; quest && !npc->boss_of && i < quest->marks.count; i++) {
        struct mark mark = quest->marks.items[i];
        int32_t entry =
            mark.objective >= 0 && mark.objective < OBJECTIVES ? quest->objectives[mark.objective].entry : 0;
        stock_list drops = mark.objective >= KILL_OBJECTIVES && entry
                               ? stock_with(&inquiry->world->stock[LOOT], entry)
                               : (stock_list){0};
        if ((drops.count ? drops.items->list == npc->loot_id
                         : mark.objective < KILL_OBJECTIVES && entry == (int32_t)npc->entry) &&
            is_within(inquiry, mark.spot)) {
            *sighting = sight_spot(inquiry, mark.spot);
            sighting->npc = npc;
            return true;
        }
    }
    if (!npc->boss_of)
        return false;
    *sighting = (struct sighting){npc, {.map = (uint16_t)npc->boss_of->map}, INFINITY, INFINITY};
    return is_within(inquiry, sighting->spot);
}

bool sight_creature(const struct inquiry *inquiry, struct sighting *sighting)
{
    thing_list things = inquiry->question.subject->things;
    *sighting = (struct sighting){0};
    FOR_EACH (thing, things)
        keep_nearer(sighting, sight(inquiry, thing->npc, false));
    FOR_EACH (thing, things)
        if (!sighting->npc && !thing->npc->spots.count && !sight_unspawned(inquiry, thing->npc, sighting))
            sighting->npc = NULL;
    return sighting->npc;
}

/* In a dungeon that the asker is not in, it is the door that they need. */
static const char *way_to_creature(const struct inquiry *inquiry, struct answer *answer,
                                   struct sighting sighting)
{
    const struct dungeon *dungeon =
        isfinite(sighting.yards) ? NULL : map_get(&inquiry->world->dungeons_by_map, KEY(sighting.spot.map));
    struct sighting door;
    if (!dungeon)
        return answer_way(inquiry, answer, sighting.npc->name, sighting.spot);
    LIST_ADD(inquiry->arena, answer->setting, dungeon_thing(dungeon));
    if (!sight_entrance(inquiry, dungeon, &door) || (inquiry->spot && inquiry->spot->map == dungeon->map))
        return WORDS("answer.way.place", {"place", dungeon->name});
    return WORDS("answer.way.inside", {"place", dungeon->name},
                 {"way", answer_way(inquiry, answer, dungeon->name, door.spot)});
}

int locate_creature(const struct inquiry *inquiry, struct answer *answer)
{
    struct sighting sighting;
    if (sight_creature(inquiry, &sighting))
        SAY(sighting.npc->spots.count ? "answer.whereabouts" : "answer.whereabouts.summoned",
            {"npc", answer_sighting(inquiry, answer, sighting)->name},
            {"way", way_to_creature(inquiry, answer, sighting)});
    return 0;
}

/* NULL if the question is narrowed to a place that has none. */
static const struct npc *creature_meant(const struct inquiry *inquiry)
{
    struct sighting sighting;
    if (sight_creature(inquiry, &sighting))
        return sighting.npc;
    return inquiry->within ? NULL : inquiry->question.subject->things.items[0].npc;
}

static const char *strength_of(const struct inquiry *inquiry, const struct npc *npc)
{
    static const char *const ranks[] = {"normal", "elite", "rare_elite", "boss", "rare"};
    const char *level = level_range(inquiry, npc->least_level, npc->level);
    return WORDS(arena_printf(inquiry->arena, "answer.rank.%s", ranks[npc->rank]), {"level", level});
}

int tell_creature_level(const struct inquiry *inquiry, struct answer *answer)
{
    const struct npc *npc = creature_meant(inquiry);
    if (npc && npc->level)
        SAY("answer.creature.level", {"npc", answer_name(inquiry, answer, npc_thing(npc))},
            {"strength", strength_of(inquiry, npc)});
    return 0;
}

/* Both sides are reckoned in levels. */
static const char *odds_against(const struct inquiry *inquiry, const struct npc *npc, character_list party)
{
    enum { ELITE = 3, DUNGEON_BOSS = 2, RAID_BOSS = 7, HITTABLE = 6 };
    double sum = inquiry->asker.level, count = 1 + (double)party.count;
    FOR_EACH (member, party)
        sum += member->level;
    double level = sum / count;
    count = inquiry->party_size ? inquiry->party_size : count;
    double ours = level + 2.8 * log2(count);

    int theirs = npc->level +
                 (npc->rank == RANK_BOSS                                    ? RAID_BOSS
                  : npc->rank == RANK_ELITE || npc->rank == RANK_RARE_ELITE ? ELITE
                                                                            : 0) +
                 (npc->boss_of ? DUNGEON_BOSS : 0);
    const char *topic = ours < theirs - 2 || level < npc->level - HITTABLE ? "answer.odds.no"
                        : ours < theirs + 1                                ? "answer.odds.close"
                                                                           : "answer.odds.yes";
    return WORDS(topic,
                 {"us", count > 1 ? WORDS("answer.odds.party", {"number", figure(inquiry, (int64_t)count)})
                                  : WORDS("answer.odds.alone", {0})});
}

int judge_creature(const struct inquiry *inquiry, struct answer *answer)
{
    const struct npc *npc = creature_meant(inquiry);
    if (!npc || !npc->level)
        return 0;
    character_list party = {0};
    if (!question_has(&inquiry->question, "alone"))
        TRY(party_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &party));
    const char *facts = WORDS("answer.creature.level", {"npc", answer_name(inquiry, answer, npc_thing(npc))},
                              {"strength", strength_of(inquiry, npc)});
    SAY("answer.suits", {"facts", facts},
        {"verdict", npc->allied_races & mask_of(inquiry->asker.race) ? WORDS("answer.odds.friend", {0})
                                                                     : odds_against(inquiry, npc, party)});
    return 0;
}

int tell_temper(const struct inquiry *inquiry, struct answer *answer)
{
    const struct npc *npc = creature_meant(inquiry);
    uint32_t race = mask_of(inquiry->asker.race);
    if (npc)
        SAY(npc->hostile_races & race  ? "answer.temper.hostile"
            : npc->allied_races & race ? "answer.temper.friendly"
                                       : "answer.temper.neutral",
            {"npc", answer_name(inquiry, answer, npc_thing(npc))});
    return 0;
}

int describe_creature(const struct inquiry *inquiry, struct answer *answer)
{
    const struct npc *npc = creature_meant(inquiry);
    if (!npc || !npc->level)
        return locate_creature(inquiry, answer);
    struct sighting sighting;
    bool is_placed = sight_creature(inquiry, &sighting);
    const char *name = answer_name(inquiry, answer, npc_thing(npc)), *lore = lore_of(name);
    const char *place = is_placed ? place_name(&inquiry->world->geography, sighting.spot) : NULL;
    const char *way = !is_placed      ? NULL
                      : lore && place ? WORDS("answer.way.place", {"place", place})
                                      : way_to_creature(inquiry, answer, sighting);
    const char *who =
        npc->title && !lore ? WORDS("answer.creature.titled", {"npc", name}, {"title", npc->title}) : name;
    answer_both(inquiry, answer, lore,
                WORDS(way ? "answer.creature" : "answer.creature.level", {"npc", who},
                      {"strength", strength_of(inquiry, npc)}, {"way", way}));
    return 0;
}

static int by_effort(const void *left, const void *right)
{
    const struct sighting *a = left, *b = right;
    return a->effort != b->effort ? COMPARE(a->effort, b->effort) : COMPARE(a->npc->entry, b->npc->entry);
}

int name_rares(const struct inquiry *inquiry, struct answer *answer)
{
    enum { MOST_RARES = 3, AROUND = 2500 };
    LIST_OF(struct sighting) rares = {0};
    FOR_EACH (npc, inquiry->world->npcs) {
        bool is_rare = ((*npc)->rank == RANK_RARE || (*npc)->rank == RANK_RARE_ELITE) &&
                       !((*npc)->allied_races & mask_of(inquiry->asker.race));
        struct sighting sighting = is_rare ? sight(inquiry, *npc, false) : (struct sighting){0};
        if (sighting.npc && (inquiry->within || sighting.yards <= AROUND))
            LIST_ADD(inquiry->arena, rares, sighting);
    }
    LIST_SORT(rares, by_effort);
    for (size_t i = 0; i < MIN(rares.count, (size_t)MOST_RARES); i++)
        answer_sighting(inquiry, answer, rares.items[i]);
    if (rares.count)
        SAY(rares.count > 1 ? "answer.rares" : "answer.rares.one", {"npc", rares.items->npc->name},
            {"level", figure(inquiry, rares.items->npc->level)},
            {"way", way_to_creature(inquiry, answer, rares.items[0])},
            {"others", answer_others(inquiry, answer)});
    return 0;
}
