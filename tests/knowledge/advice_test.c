/* Every race at every fifth level, against the oracle in advice_oracle.sql. */
#include "core/db/bulk.h"
#include "tests/fixtures/asking.h"

#include <stdio.h>

struct sweep {
    struct bulk advice, log;
    int askers, unadvised, rounds;
};

/* Asks, takes all that is advised, and asks again until nothing is left. A fifth stays in the log. */
static void exhaust_advice(struct sweep *sweep, uint64_t *seed)
{
    uint32_t guid = inquiry.asker.guid;
    for (int round = 1;; round++) {
        AUTO_ARENA struct arena arena = {0};
        inquiry.arena = &arena;
        struct answer answer = ask("any new quests to pick up?");
        inquiry.arena = &test_arena;
        sweep->unadvised += round == 1 && !answer.rows.count;
        if (!answer.rows.count)
            return;
        sweep->rounds++;
        FOR_EACH (row, answer.rows) {
            bool is_done = random_below(seed, 5) > 0;
            given_quest(guid, row->quest, is_done);
            bulk_add(&sweep->advice, guid, round, row->quest, row->entry);
            bulk_add(&sweep->log, guid, row->quest, round, is_done);
        }
        if (round > 500)
            ck_abort_msg("quest %u is advised although it was taken", answer.rows.items[0].quest);
    }
}

static struct sweep sweep_world(struct db *world, const char *database)
{
    static const int races[] = {1, 2, 3, 4, 5, 6, 7, 8, 10, 11}, classes[] = {1, 2, 3, 4, 5, 7, 8, 9, 11};
    static const struct spot spots[] = {
        {-9460, 60, 56, 0, 0}, {-450, -2650, 95, 1, 0}, {-700, 2700, 94, 530, 0}};
    run_sql_file(database, "tests/knowledge/advice_oracle.sql");
    struct sweep sweep = {.advice = bulk_new(world, &test_arena, "INSERT INTO r2_oracle.advice VALUES ?"),
                          .log = bulk_new(world, &test_arena, "INSERT IGNORE INTO r2_oracle.log VALUES ?")};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(races); i++) {
        for (int level = 0; level <= 80; level += 5) {
            struct character *who = &inquiry.asker;
            *who = (struct character){.guid = (uint32_t)++sweep.askers,
                                      .race = races[i],
                                      .class_id = classes[random_below(&seed, COUNT_OF(classes))],
                                      .level = MAX(level, 1)};
            asker_spot = spots[random_below(&seed, COUNT_OF(spots))];
            must(db_exec(world, "INSERT INTO r2_oracle.asker VALUES (?, ?, ?, ?)", who->guid, who->race,
                         who->class_id, who->level));
            exhaust_advice(&sweep, &seed);
        }
    }
    must(bulk_finish(&sweep.advice));
    must(bulk_finish(&sweep.log));
    ck_assert_str_eq(query_text(world, "SELECT * FROM r2_oracle.verdict WHERE fault <> 'fine' LIMIT 20"), "");
    return sweep;
}

/* The oracle's objections, if these askers were sent to every quest there is, after all their rounds. */
static const char *faults_of_careless_advice(struct db *world, const char *askers)
{
    must(db_exec(world, "DELETE FROM r2_oracle.advice"));
    must(db_exec(world, format("INSERT INTO r2_oracle.advice SELECT guid, 1000, quest, id"
                               " FROM r2_oracle.asker, creature_queststarter WHERE %s",
                               askers)));
    return query_text(world, "SELECT GROUP_CONCAT(DISTINCT fault ORDER BY fault) FROM r2_oracle.verdict"
                             " WHERE fault <> 'fine'");
}

TEST(no_ineligible_quest_of_the_invented_world_is_advised)
{
    static const char *const additions[] = {
        /* Friendly to all, but in Stormwind. */
        "INSERT INTO creature_template (entry, name, faction, npcflag) VALUES (82000, 'Envoy', 35, 2)",
        "INSERT INTO creature (id1, position_x, position_y) VALUES (82000, -8800, 600)",
        "INSERT INTO quest_template (ID, LogTitle, QuestLevel, MinLevel, QuestSortID) VALUES"
        " (71000, 'Papers', 34, 30, 9001), (71001, 'Left', 34, 30, 9002), (71002, 'Right', 34, 30, 9001),"
        " (71003, 'Hither', 34, 30, 9002), (71004, 'Thither', 34, 30, 9002), (71005, 'Both', 34, 30, 9002)",
        "INSERT INTO quest_template_addon (ID, ExclusiveGroup, PrevQuestID) VALUES"
        " (71001, 1, 0), (71002, 1, 70003), (71003, -2, 0), (71004, -2, 0), (71005, 0, 71003)",
        "INSERT INTO creature_queststarter SELECT IF(ID = 71000, 82000, 81017), ID FROM quest_template WHERE ID >= 71000",
        "INSERT INTO creature_questender SELECT 81017, ID FROM quest_template WHERE ID >= 71000",
    };
    AUTO_DB struct db *world = given_the_invented_world();
    for (size_t i = 0; i < COUNT_OF(additions); i++)
        must(db_exec(world, additions[i]));
    load_world("");
    sweep_world(world, INVENTED_WORLD);
    ck_assert_str_eq(
        query_text(world, "SELECT GROUP_CONCAT(DISTINCT quest - 70000 ORDER BY quest) FROM r2_oracle.advice"),
        "1,2,3,4,5,6,7,8,13,14,15,1000,1001,1003,1004,1005");
    ck_assert_str_eq(
        faults_of_careless_advice(world, "TRUE"),
        "capital,class,disabled,exclusive,hostile,junk,level,prerequisite,race,seasonal,taken,unspawned");
}

TEST(no_ineligible_quest_of_the_real_world_is_advised)
{
    AUTO_DB struct db *world = load_the_real_world("the sweep of quest advice on the real data");
    struct sweep sweep = sweep_world(world, REAL_WORLD);
    int64_t rows, quests;
    must(db_query_int(world, &rows, "SELECT COUNT(*) FROM r2_oracle.advice"));
    must(db_query_int(world, &quests, "SELECT COUNT(DISTINCT quest) FROM r2_oracle.advice"));
    printf("quest advice: %d askers, %d answers, %d rows, %d different quests, none ineligible\n",
           sweep.askers, sweep.rounds, (int)rows, (int)quests);
    fflush(stdout);
    ck_assert_int_eq(sweep.unadvised, 0);
    ck_assert_int_gt(quests, 2000);
    const char *faults = faults_of_careless_advice(world, "race = 6 AND level IN (10, 30, 60)");
    for (char *rest = format("class,disabled,hostile,level,prerequisite,race,seasonal,taken,unspawned");
         rest;)
        expect_in(faults, strsep(&rest, ","));
}
