/* A history that is too long for one transaction is moved or erased in steps, and nobody sees half of it. */
#include "sidecar/feed/overtaking.h"
#include "sidecar/talk/director/director.h"
#include "sidecar/talk/writer.h"
#include "tests/fixtures/typing.h"

enum { ORC = 2, TROLL = 8, DEEDS = 150 };

#define ANN_AS(race) character_json(guid_of("Ann"), "Ann", race, false)
#define PERSONA_AS(race) (guid_of("Ann") * UINT64_C(10000) + (race)*UINT64_C(100) + 1)
#define RARE(entry) creature(entry, format("Beast %d", (int)(entry)), RANK_RARE, 20)
#define PENDING "SELECT id FROM hearsay_events WHERE state = 'pending' ORDER BY id"
#define REWRITES "SELECT what FROM hearsay_rewrites ORDER BY id"

static void given_a_long_life(void)
{
    needs_handler("bounty");
    must(db_exec(db,
                 "INSERT INTO characters (guid, name, race, class, level, account, creation_date)"
                 " VALUES (?, 'Ann', ?, 1, 20, 1, ?)",
                 guid_of("Ann"), (int)ORC, db_time(NOON - 400 * DAY)));
    given_visit(NOON - DAY, "login", "Ann");
    const char *near = format("\"near\":[%s]", bots_json("Grub,Moo"));
    for (uint32_t i = 0; i < DEEDS; i++) {
        int64_t at = NOON - DAY + 5 * MINUTE * i;
        const char *foe = character_json(1000 + i, format("Foe%c%c", 'a' + i % 26, 'a' + i / 26), 1, true);
        given(at, "kill", with(kill_json(player("Ann"), RARE(100 + i), HERE), near));
        given(at + MINUTE, "death",
              with(death_json(i % 2 ? foe : player("Ann"), i % 2 ? player("Ann") : foe, HERE), near));
    }
    given_command(NOON, "Ann", ".hs quiet on", false);
    run_at(NOON);
}

/* How many rows each column of ours has under the persona, whether a handler declares that column or not. A
 * death's culprit is needed only until its incident closes. */
static const char *filed_under(uint64_t persona)
{
    struct rows columns;
    must(db_query(
        db, &test_arena, &columns,
        "SELECT TABLE_NAME, COLUMN_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = DATABASE()"
        " AND TABLE_NAME LIKE 'hearsay%' AND TABLE_NAME NOT IN ('hearsay_characters', 'hearsay_missed')"
        " AND DATA_TYPE = 'bigint' AND COLUMN_NAME <> 'culprit' ORDER BY CAST(TABLE_NAME AS BINARY), ORDINAL_POSITION"));
    struct text counts = {.arena = &test_arena};
    FOR_EACH (column, columns) {
        const char *count = query_text(db, "SELECT COUNT(*) FROM ? WHERE ? = ?", db_name(row_text(column, 0)),
                                       db_name(row_text(column, 1)), persona);
        if (!text_equal(count, "0"))
            text_addf(&counts, "%s.%s:%s ", row_text(column, 0) + strlen("hearsay_"), row_text(column, 1),
                      count);
    }
    return text_string(&counts);
}

static uint64_t becomes_a_troll(void)
{
    must(db_exec(db, "UPDATE characters SET race = ? WHERE name = 'Ann'", (int)TROLL));
    return given(NOON, "logout", format("{\"who\":%s,\"place\":%s}", ANN_AS(TROLL), HERE));
}

static void begin_a_move(void)
{
    given_a_long_life();
    becomes_a_troll();
    for (int step = 0; step <= STEPS_IN_ORDER; step++)
        must(feed_step(&feed));
    expect_sql("move", REWRITES);
}

enum { BY_AN_EVENT, BY_THE_CENSUS, ACROSS_A_RESTART, PAST_A_FAILING_HANDLER, WAYS };

TEST_EACH(a_race_change_moves_every_row, WAYS)
{
    given_a_long_life();
    const char *before = filed_under(PERSONA_AS(ORC)), *chronicle = listed("chronicle Ann", "text");
    expect_in(before, format("bounties.poster:%d", (int)DEEDS));
    expect_in(before, "chronicle.doer_persona");

    becomes_a_troll();
    if (_i == BY_THE_CENSUS) {
        must(db_exec(db, "DELETE FROM hearsay_events WHERE state = 'pending'"));
        set_clock(NOON + MINUTE);
        run_jobs();
    }
    must(feed_step(&feed));
    expect_sql("move", REWRITES);
    if (_i == PAST_A_FAILING_HANDLER) {
        must(db_exec(db, "RENAME TABLE hearsay_chronicle TO put_aside"));
        drain_feed();
        expect_sql("", PENDING);
        must(db_exec(db, "RENAME TABLE put_aside TO hearsay_chronicle"));
        run_at(NOON + MINUTE);
    }
    if (_i == ACROSS_A_RESTART)
        ck_assert_int_eq(shell("hearsay run --once").status, 0);
    else
        drain_feed();

    expect_sql("", REWRITES);
    expect_sql("", PENDING);
    ck_assert_str_eq(filed_under(PERSONA_AS(ORC)), "");
    ck_assert_str_eq(filed_under(PERSONA_AS(TROLL)), before);
    ck_assert_str_eq(listed("chronicle Ann", "text"), chronicle);
}

TEST_EACH(a_change_and_back_loses_nothing_of_a_failing_handler_or_in_one_event, 2)
{
    given_a_long_life();
    const char *before = filed_under(PERSONA_AS(ORC));
    if (_i) {
        given(NOON, "kill",
              with(kill_json(ANN_AS(ORC), creature(1, "Rat", RANK_NORMAL, 1), HERE),
                   format("\"near\":[%s]", ANN_AS(TROLL))));
    } else {
        must(db_exec(db, "INSERT INTO hearsay_faults VALUES ('grudge', 'events', 'broken', NOW(), NOW())"));
        becomes_a_troll();
        drain_feed();
        must(db_exec(db, "UPDATE characters SET race = ?", (int)ORC));
        given_visit(NOON, "logout", "Ann");
    }
    run_at(NOON);
    ck_assert_str_eq(filed_under(PERSONA_AS(ORC)), before);
}

TEST(her_events_wait_with_whatever_they_bear_on_and_the_rest_go_ahead)
{
    begin_a_move();
    uint64_t change = (uint64_t)atoll(query_text(db, PENDING));
    uint64_t hers = given(NOON, "kill",
                          with(kill_json(ANN_AS(TROLL), RARE(7), HERE), format("\"near\":[%s]", bot("Kip"))));
    uint64_t same_beast = given(NOON, "kill", kill_json(bot("Zed"), RARE(7), HERE));
    uint64_t same_bot = given_chat(NOON, "Cid", "whisper", "hello", "Kip");
    uint64_t unrelated = given_command(NOON, "Bob", ".hs help", false);
    must(feed_step(&feed));
    expect_sql("move", REWRITES);
    expect_sql(format("%ld\n%ld\n%ld\n%ld", (long)change, (long)hers, (long)same_beast, (long)same_bot),
               PENDING);
    ck_assert_str_ne(reply_to(unrelated), "");

    drain_feed();
    expect_sql("", PENDING);
    expect_sql("Ann|Zed", "SELECT first_killer, collected_by FROM hearsay_bounties WHERE entry = 7");
}

TEST_EACH(nothing_overtakes_in_a_backlog_or_while_she_is_in_a_story, 2)
{
    begin_a_move();
    if (_i)
        must(db_exec(
            db,
            "INSERT INTO hearsay_stories (id, kind, human, live, state, started_at, stepped_at, tended_at,"
            " notes) VALUES (1, 'race', ?, TRUE, '', NOW(), NOW(), NOW(), '{}')",
            PERSONA_AS(TROLL)));
    uint64_t other = given(_i ? NOON : NOON - HOUR, "kill", kill_json(bot("Zed"), RARE(7), HERE));
    must(feed_step(&feed));
    expect_sql("move", REWRITES);
    expect_sql("pending", "SELECT state FROM hearsay_events WHERE id = ?", other);
}

TEST(a_short_table_is_moved_at_once_so_she_stays_quiet)
{
    given_a_long_life();
    becomes_a_troll();
    must(feed_step(&feed));
    expect_sql("move", REWRITES);
    expect_sql("1", "SELECT quiet FROM hearsay_players WHERE persona = ?", PERSONA_AS(TROLL));
}

static int starts_a_scene(void)
{
    AUTO_WRITER struct writer writer = {0};
    presence_list presences;
    given_presence(NOON, "Bob", bots_json("A,B,C"));
    must(writer_open(&settings, NULL, &writer));
    must(presences_load(db, &test_arena, &settings, NOON, &presences));
    return must(director_round(&(struct cooldowns){db, writer.expiring, &settings, NOON}, presences, false));
}

TEST(no_scene_or_job_is_made_of_half_a_history)
{
    static const char open_bounties[] = "SELECT COUNT(*) FROM hearsay_bounties WHERE state = 'open'";
    given_a_long_life();
    must(db_exec(db, "UPDATE hearsay_bounties SET expires_at = ?", db_time(NOON - HOUR)));
    given_command(NOON, "Ann", ".hs forget", false);
    must(feed_step(&feed));
    run_jobs();
    expect_sql(format("%d", (int)DEEDS), open_bounties);
    ck_assert_int_eq(starts_a_scene(), 0);

    run_at(NOON);
    expect_sql("0", open_bounties);
    ck_assert_int_eq(starts_a_scene(), 1);
}

TEST(forget_answers_at_once_and_spares_what_she_does_next)
{
    given_a_long_life();
    uint64_t forget = given_command(NOON, "Ann", ".hs forget", false);
    uint64_t next = given(
        NOON, "kill", with(kill_json(player("Ann"), RARE(7), HERE), format("\"near\":[%s]", bot("Grub"))));
    must(feed_step(&feed));
    expect_in(reply_to(forget), "scoreboard");
    expect_sql("erase", REWRITES);
    expect_sql(format("%ld", (long)next), PENDING);

    drain_feed();
    static const char *const tables[] = {"hearsay_facts", "hearsay_memories", "hearsay_chronicle"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        expect_sql(query_text(db, "SELECT happened_at FROM hearsay_events WHERE id = ?", next),
                   "SELECT DISTINCT happened_at FROM ? WHERE ? IN (doer_persona, object_persona)",
                   db_name(tables[i]), PERSONA_AS(ORC));
    expect_sql(
        "0",
        "SELECT COUNT(*) FROM hearsay_chronicle_cast LEFT JOIN hearsay_chronicle USING (happened_at, mark)"
        " WHERE kind IS NULL");
    expect_sql(
        "0",
        "SELECT COUNT(*) FROM hearsay_beliefs LEFT JOIN hearsay_facts f ON f.id = fact_id WHERE f.id IS NULL");
    expect_in(filed_under(PERSONA_AS(ORC)), "grudges.killer");
}

TEST(a_stranger_is_not_answered_from_what_is_still_to_go)
{
    given_a_long_life();
    must(db_exec(db, "UPDATE characters SET name = 'Bob', account = 2, creation_date = ?", db_time(NOON)));
    uint64_t asking = given(NOON, "command",
                            format("{\"who\":%s,\"text\":\"grudges\",\"gm\":false}",
                                   character_json(guid_of("Ann"), "Bob", ORC, false)));
    must(feed_step(&feed));
    expect_sql("forget", REWRITES);
    expect_in(shell("hearsay chronicle Bob").err, "the history of Bob is being rewritten");
    drain_feed();
    ck_assert_str_ne(reply_to(asking), "");
    expect_not_in(reply_to(asking), "Foe");
    ck_assert_str_eq(filed_under(PERSONA_AS(ORC)), "players.persona:1 ");
}

TEST(an_admins_command_finishes_the_rewrite_first)
{
    begin_a_move();
    ck_assert_int_eq(shell("hearsay identity set Ann voice dry").status, 0);
    expect_sql("", REWRITES);
    ck_assert_str_eq(filed_under(PERSONA_AS(ORC)), "");
}

/* Every step looks in each. */
TEST(each_persona_column_leads_a_key)
{
    FOR_EACH_HANDLER (handler, built_in_handlers())
        FOR_EACH_UNTIL (column, (*handler)->persona_columns, table)
            expect_sql(
                column->column,
                "SELECT DISTINCT COLUMN_NAME FROM information_schema.STATISTICS WHERE TABLE_SCHEMA = DATABASE()"
                " AND TABLE_NAME = ? AND COLUMN_NAME = ? AND SEQ_IN_INDEX = 1",
                column->table, column->column);
}
