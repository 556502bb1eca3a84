/* Dungeons and raids: which to go to, where they are, their levels and their bosses. */
#include "knowledge/answers/guide.h"

#include <math.h>

const struct dungeon *dungeon_in_question(const struct inquiry *inquiry)
{
    const struct thing *named = thing_asked(&inquiry->question, THING_DUNGEON);
    return named           ? named->dungeon
           : inquiry->spot ? map_get(&inquiry->world->dungeons_by_map, KEY(inquiry->spot->map))
                           : NULL;
}

int locate_dungeon(const struct inquiry *inquiry, struct answer *answer)
{
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    struct sighting door;
    if (sight_entrance(inquiry, dungeon, &door))
        SAY("answer.dungeon.entrance", {"dungeon", answer_name(inquiry, answer, dungeon_thing(dungeon))},
            {"way", answer_way(inquiry, answer, dungeon->name, door.spot)});
    return 0;
}

/* A raid is for the top level of its day, which is the next ten. */
static const char *levels_of(const struct inquiry *inquiry, const struct dungeon *dungeon)
{
    enum { HIGHEST_LEVEL = 80, RAID_ELITES_ABOVE = 3 };
    int least = MAX(MIN(dungeon->low_level - 1, HIGHEST_LEVEL), dungeon->least_level),
        most = MAX(MIN(dungeon->high_level, HIGHEST_LEVEL), least);
    if (dungeon->is_raid)
        least = most = MAX((least - RAID_ELITES_ABOVE + 9) / 10 * 10, dungeon->least_level);
    const char *topic = dungeon->is_raid               ? "answer.dungeon.raid"
                        : least > dungeon->least_level ? "answer.dungeon.levels"
                                                       : "answer.dungeon.levels.bare";
    const char *words =
        WORDS(topic, {"dungeon", dungeon->name}, {"levels", level_range(inquiry, least, most)},
              {"least", figure(inquiry, dungeon->least_level)});
    return dungeon->heroic_level ? WORDS("answer.dungeon.heroic", {"line", words},
                                         {"level", figure(inquiry, dungeon->heroic_level)})
                                 : words;
}

int tell_dungeon_level(const struct inquiry *inquiry, struct answer *answer)
{
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    answer_name(inquiry, answer, dungeon_thing(dungeon));
    SAY("answer.bare", {"name", levels_of(inquiry, dungeon)});
    return 0;
}

int judge_dungeon(const struct inquiry *inquiry, struct answer *answer)
{
    enum { FULL_PARTY = 5 };
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    int least = MAX(dungeon->least_level, dungeon->low_level - 2), most = MAX(dungeon->high_level, least) + 3;
    answer_name(inquiry, answer, dungeon_thing(dungeon));
    SAY("answer.suits", {"facts", levels_of(inquiry, dungeon)},
        {"verdict", level_verdict(inquiry, least, MAX(most, dungeon->heroic_level))});
    struct sighting door;
    if (sight_entrance(inquiry, dungeon, &door) &&
        is_enemy_ground(&inquiry->world->geography, door.spot, faction_of(inquiry->asker.race)))
        answer_both(inquiry, answer, answer->text, WORDS("answer.route.enemy", {0}));
    if (inquiry->party_size && inquiry->party_size < FULL_PARTY)
        answer_both(inquiry, answer, answer->text, WORDS("answer.suits.full_party", {0}));

    return 0;
}

int describe_dungeon(const struct inquiry *inquiry, struct answer *answer)
{
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    answer_both(inquiry, answer, lore_of(answer_name(inquiry, answer, dungeon_thing(dungeon))),
                levels_of(inquiry, dungeon));
    return 0;
}

static struct thing boss_thing(const struct boss *boss)
{
    return boss->npc ? npc_thing(boss->npc) : (struct thing){.name = boss->name};
}

/* A raid's fights are not numbered in the order in which they are met, so its first is not told. */
int name_bosses(const struct inquiry *inquiry, struct answer *answer)
{
    const struct dungeon *dungeon = dungeon_in_question(inquiry);
    bool wants_all = text_equal(inquiry->question.intent, "bosses"),
         wants_first = text_equal(inquiry->question.intent, "first_boss");
    thing_list bosses = {0};
    size_t wings = 0;
    for (size_t i = 0; dungeon && i < dungeon->bosses.count; i++) {
        const struct boss *boss = &dungeon->bosses.items[i];
        wings += boss->is_last;
        if (wants_all || (wants_first ? !bosses.count && !boss->is_last : boss->is_last))
            LIST_ADD(inquiry->arena, bosses, boss_thing(boss));
    }
    if (bosses.count > 1 && !wants_all) { /* "he" is then the very last */
        struct thing last = LIST_LAST(bosses);
        LIST_LAST(bosses) = bosses.items[0];
        bosses.items[0] = last;
    }
    if (!bosses.count || (wants_first && (dungeon->is_raid || wings > 1)))
        return 0;
    const char *names = answer_names(inquiry, answer, bosses, SIZE_MAX);
    const char *topic = wants_first  ? "answer.boss.first"
                        : !wants_all ? (wings > 1 ? "answer.boss.last.wings" : "answer.boss.last")
                        : answer->rows.count < bosses.count ? "answer.bosses.some"
                                                            : "answer.bosses";
    if (names)
        SAY(topic, {"dungeon", answer_mention(inquiry, answer, dungeon_thing(dungeon))}, {"bosses", names},
            {"number", figure(inquiry, (int64_t)bosses.count)});
    return 0;
}

static bool is_under_enemy_capital(const struct dungeon *dungeon, enum faction faction)
{
    enum { STOCKADE = 34, RAGEFIRE_CHASM = 389 };
    return dungeon->map == (faction == HORDE ? STOCKADE : RAGEFIRE_CHASM);
}

struct prospect {
    const struct dungeon *dungeon;
    double misfit;
};

static int by_misfit(const void *left, const void *right)
{
    const struct prospect *a = left, *b = right;
    return a->misfit != b->misfit ? COMPARE(a->misfit, b->misfit) : COMPARE(a->dungeon->map, b->dungeon->map);
}

/* In levels; infinite for one that is out of the question. */
static double misfit_of(const struct inquiry *inquiry, const struct dungeon *dungeon, int level)
{
    enum { MOST_BELOW = 5, MOST_ABOVE = 4, YARDS_A_LEVEL = 15000 };
    const char *intent = inquiry->question.intent;
    bool is_heroic = text_equal(intent, "heroics");
    struct sighting door = {.effort = YARDS_A_LEVEL};
    bool has_door = sight_entrance(inquiry, dungeon, &door);
    if (dungeon->is_raid != text_equal(intent, "raids") ||
        is_under_enemy_capital(dungeon, faction_of(inquiry->asker.race)) ||
        (inquiry->within && !(has_door && is_within(inquiry, door.spot))))
        return INFINITY;
    int least = is_heroic ? dungeon->heroic_level : dungeon->least_level;
    int gap = (is_heroic || dungeon->is_raid ? MAX(least, MIN(dungeon->typical_level, 80))
                                             : dungeon->typical_level) -
              level;
    if (question_has(&inquiry->question, "nearest"))
        return least ? door.effort : INFINITY;

    /* We do not see gear. */
    if (inquiry->within ? !least
                        : !least || least > level || dungeon->needs_gear || gap > MOST_ABOVE ||
                              gap < -MOST_BELOW * (1 + dungeon->is_raid))
        return INFINITY;
    return abs(gap) + door.effort / YARDS_A_LEVEL;
}

/* By the lowest level in the party, unless a level or an earlier dungeon is named. */
int advise_on_dungeons(const struct inquiry *inquiry, struct answer *answer)
{
    enum { MOST_DUNGEONS = 3, STEP_UP = 4 };
    const struct thing *earlier = thing_asked(&inquiry->question, THING_DUNGEON);
    int level = earlier ? earlier->dungeon->typical_level + STEP_UP : inquiry->asker.level;
    character_list party = {0};
    if (!earlier && !thing_asked(&inquiry->question, THING_NUMBER))
        TRY(party_load(inquiry->db, inquiry->arena, inquiry->asker.guid, &party));
    FOR_EACH (member, party)
        level = member->bot ? level : MIN(level, member->level);
    LIST_OF(struct prospect) prospects = {0};
    FOR_EACH (dungeon, inquiry->world->dungeons) {
        double misfit = misfit_of(inquiry, *dungeon, level);
        if (isfinite(misfit) && (!earlier || (*dungeon)->typical_level > earlier->dungeon->typical_level))
            LIST_ADD(inquiry->arena, prospects, (struct prospect){*dungeon, misfit});
    }
    LIST_SORT(prospects, by_misfit);
    thing_list dungeons = {0};
    FOR_EACH (prospect, prospects)
        LIST_ADD(inquiry->arena, dungeons, dungeon_thing(prospect->dungeon));
    const char *names = answer_names(inquiry, answer, dungeons, MOST_DUNGEONS);
    if (names &&
        (earlier || inquiry->within || level != inquiry->asker.level ||
         thing_asked(&inquiry->question, THING_NUMBER) || question_has(&inquiry->question, "nearest")))
        SAY("answer.dungeons.plain", {"dungeons", names});
    else if (names)
        SAY("answer.dungeons", {"dungeon", answer->rows.items[0].name},
            {"others", answer_others(inquiry, answer)});
    return 0;
}
