/* What it costs to answer each kind of question from the real world, the hardest names included. */
#include "knowledge/helpers/asking.h"
#include "pipeline/lookup.h"
#include "tests/bench/lib/realm.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/support.h"

#include <stdio.h>

enum { REPEATS = 5 };

/* A question, and a query for the names to put in it: some at random, and those with the most to weigh. */
static const struct {
    const char *kind, *question, *names;
} kinds[] = {
    {"where to quest", "where should we", "SELECT 'quest'"},
    {"who gives", "who gives the quest",
     "SELECT LogTitle FROM quest_template WHERE ID % 200 = 0 UNION SELECT 'with'"},
    {"who takes", "where do i turn in", "SELECT LogTitle FROM quest_template WHERE ID % 200 = 1"},
    {"where is", "where is",
     "SELECT name FROM creature_template WHERE entry % 600 = 0 UNION SELECT 'rat' UNION SELECT 'guard'"},
    {"a service", "nearest",
     "SELECT 'trainer' UNION SELECT 'inn' UNION SELECT 'flight master' UNION SELECT 'repairs' UNION SELECT 'bank'"
     " UNION SELECT 'auctioneer' UNION SELECT 'vendor in dalaran'"},
    {"who sells", "who sells",
     "(SELECT name FROM npc_vendor v JOIN item_template i ON i.entry = item GROUP BY name ORDER BY COUNT(*) DESC LIMIT 20)"
     " UNION SELECT name FROM item_template WHERE entry % 2000 = 0"},
    {"what drops", "what drops",
     "(SELECT name FROM creature_loot_template l JOIN item_template i ON i.entry = Item GROUP BY name ORDER BY COUNT(*) DESC LIMIT 20)"
     " UNION (SELECT name FROM reference_loot_template r JOIN item_template i ON i.entry = Item"
     " JOIN (SELECT Reference, COUNT(*) AS n FROM creature_loot_template GROUP BY Reference) uses ON uses.Reference = r.Entry"
     " GROUP BY name ORDER BY SUM(n) DESC, name LIMIT 20)"},
    {"a typo or no such name", "where can i find",
     "SELECT CONCAT(name, 'x') FROM item_template WHERE entry % 1500 = 0 UNION SELECT 'sword'"
     " UNION SELECT 'stone in stormwind lol' UNION SELECT 'scourge in icecrown, i think'"
     " UNION SELECT '5 stone in goldshire'"},
    {"the way", "how do i get to",
     "SELECT 'darnassus' UNION SELECT 'outland' UNION SELECT 'undercity from booty bay'"},
    {"kinds of goods", "where can i get",
     "SELECT 'food' UNION SELECT 'weapons' UNION SELECT 'armor' UNION SELECT 'recipes' UNION SELECT 'cloth'"},
    {"loot", "what drops in", "SELECT 'brd' UNION SELECT 'icc' UNION SELECT 'karazhan'"},
    {"lists", "any",
     "SELECT 'dailies' UNION SELECT 'dailies in icecrown' UNION SELECT 'rares in tanaris' UNION SELECT 'quests in outland'"},
    {"which dungeon", "which dungeon", "SELECT 'suits us'"},
    {"our own tables", "hey,",
     "SELECT 'any bounties' UNION SELECT 'any news' UNION SELECT 'who is my nemesis'"},
    {"small talk", "well,", "SELECT 'where are you from' UNION SELECT REPEAT('who knows where i can ', 11)"},
};

static const struct {
    struct character who;
    struct spot spot;
} askers[] = {
    {{.guid = 1, .race = 1, .class_id = 1, .level = 10}, {-9460, 60, 56, 0, 12}},
    {{.guid = 2, .race = 6, .class_id = 11, .level = 40}, {-450, -2650, 95, 1, 17}},
    {{.guid = 3, .race = 11, .class_id = 7, .level = 70}, {-1850, 5400, -12, 530, 3703}},
    {{.guid = 4, .race = 2, .class_id = 6, .level = 80}, {5800, 640, 647, 571, 4395}},
};

/* The median of a few tries, so that the slowest is a slow question and not a busy machine. */
static double time_answer(struct inquiry inquiry, const char *line, int *known)
{
    samples times = {0};
    for (int i = 0; i < REPEATS; i++) {
        AUTO_ARENA struct arena arena = {0};
        struct answer answer;
        double start = milliseconds_now();
        inquiry.arena = &arena;
        must(question_read(&inquiry, line));
        must(answer_inquiry(&inquiry, &answer));
        samples_add(&times, milliseconds_now() - start);
        *known += i == 0 && answer.rows.count;
    }
    return percentile(times, 50);
}

static void time_kind(struct db *world, struct inquiry inquiry, size_t kind)
{
    struct rows names;
    must(db_query(world, &test_arena, &names, kinds[kind].names));
    samples times = {0};
    int known = 0;
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        inquiry.asker = askers[i].who;
        inquiry.spot = &askers[i].spot;
        FOR_EACH (name, names)
            samples_add(&times, time_answer(inquiry, format("%s %s", kinds[kind].question, row_text(name, 0)),
                                            &known));
    }
    printf("%-24s %9zu %6d %10.2f %11.2f\n", kinds[kind].kind, times.count, known, percentile(times, 50),
           percentile(times, 100));
}

int main(void)
{
    isolate_from_real_settings();
    AUTO_DB struct db *source = real_world_if_given();
    if (!source) {
        puts("skipped, since WORLD_DATA is not set: timing questions about the world");
        return 0;
    }
    struct settings settings = real_world_settings();

    AUTO_WORLD struct world world = {0};
    must(world_load(&settings, &world));
    phrasebook();

    AUTO_DB struct db *db = fresh_characters();
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        must(db_exec(db,
                     "INSERT INTO character_queststatus_rewarded (guid, quest) SELECT ?, ID FROM " REAL_WORLD
                     ".quest_template WHERE QuestLevel BETWEEN 1 AND ? AND ID % 3 = 0",
                     askers[i].who.guid, askers[i].who.level));
    printf("Parsing and answering, for %zu askers who have done a third of the quests up to their level:\n",
           COUNT_OF(askers));
    printf("%-24s %9s %6s %10s %11s\n", "", "questions", "known", "median ms", "slowest ms");
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        time_kind(source, (struct inquiry){.db = db, .settings = &settings, .world = &world}, kind);
    return 0;
}
