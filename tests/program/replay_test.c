#include "pipeline/control.h"
#include "pipeline/leader.h"
#include "pipeline/schema.h"
#include "sidecar/replay/shadow.h"
#include "tests/fixtures/evening.h"
#include "tests/fixtures/talk.h"

#define OGRE creature(7, "Grum the Ogre", RANK_RARE, 30)

/* `hearsay` in a shell goes by the real clock, so that is moved to this time. */
static void look_back_from(int64_t instant)
{
    int64_t now;
    use_real_clock();
    must(db_exec(db, "DELETE FROM hearsay_control WHERE name = 'clock_shift_ms'"));
    must(control_now(db, &now));
    must(control_set(db, "clock_shift_ms", format("%lld", (long long)(instant - now)), now));
}

static const char *checksums(void)
{
    struct sql names = sql_new(db, &test_arena);
    schema_table_list tables = schema_tables();
    FOR_EACH (table, tables)
        sql_add_item(&names, "?", db_name(table->name));
    return format("%s\n%s", query_text(db, "CHECKSUM TABLE ?", names), query_text(db, "SHOW TABLES"));
}

/* Ann kills the ogre at noon, and ten minutes later Bob collects. */
static void given_a_bounty_collected(void)
{
    needs_handler("bounty");
    given(NOON, "kill", kill_json(human("Ann"), OGRE, HERE));
    run_at(NOON);
    given(NOON + 10 * MINUTE, "kill", kill_json(human("Bob"), OGRE, HERE));
    run_at(NOON + 10 * MINUTE);
    look_back_from(NOON + HOUR);
}

static void stand_among_bots(int64_t from, int64_t to)
{
    given(from - 5 * MINUTE, "login", format("{\"who\":%s,\"place\":%s}", player("Ann"), HERE));
    run_at(from - 5 * MINUTE);
    for (int64_t now = from; now < to; now += 5 * SECOND) {
        given_presence(now, "Ann", bots_json("A,B,C"));
        run_at(now);
    }
}

TEST(a_replay_beside_the_leader_changes_no_table_and_repeats_exactly)
{
    given_an_evening(1, NOON, 300);
    run_at(NOON + 20 * HOUR);
    look_back_from(NOON + 21 * HOUR);
    ck_assert_int_eq(leader_lock(feed.db, 0), 1);
    /* A replay that locked a row would wait for these, and fail. */
    must(db_begin(feed.db));
    must(db_exec(feed.db, "SELECT * FROM hearsay_characters FOR UPDATE"));
    must(db_exec(feed.db, "SELECT * FROM hearsay_events FOR UPDATE"));
    const char *before = checksums(),
               *first = listed("replay --since 1d", "at,kind,speaker,target,text,copper");
    expect_in(first, "|mail|");
    ck_assert(text_equal(first, listed("replay --since 2d", "at,kind,speaker,target,text,copper")));
    ck_assert_str_eq(checksums(), before);
}

TEST(with_the_same_settings_it_says_what_was_said)
{
    given_a_bounty_collected();
    const char *changes = listed("replay --since 2h --diff", "change,kind,target");
    expect_in(changes, "same|mail|Bob");
    expect_not_in(changes, "added");
    expect_not_in(changes, "changed");
    expect_not_in(changes, "removed");
}

TEST(a_setting_changes_the_lines_and_the_diff_shows_how)
{
    given_a_bounty_collected();
    expect_in(listed("replay --since 2h --set bounty.base_reward=1c", "kind,target,copper"), "mail|Bob|1875");
    expect_in(listed("replay --since 2h --set bounty.base_reward=1c --diff", "change,kind,target"),
              "changed|mail|Bob");
    expect_in(listed("replay --since 2h --set bounty.base_reward=1c --set bounty.enabled=off --diff",
                     "change,kind,target"),
              "removed|mail|Bob");
    expect_sql("9375", "SELECT paid FROM hearsay_bounties");
}

TEST(a_bounty_that_was_open_at_the_start_is_open_again)
{
    given_a_bounty_collected();
    expect_in(listed("replay --since 55m", "kind,target,copper"), "mail|Bob|9375");
    expect_not_in(listed("replay --since '2030-01-01 11:00:00' --until 55m", "kind,target"), "mail|Bob");
    ck_assert_str_eq(listed("replay --since 5m", "text"), "");
}

TEST(a_lua_handler_that_was_not_there_is_played_and_its_failure_is_told)
{
    needs_handler("lua");
    given_a_bounty_collected();
    const char *folder =
        text_folder_with("oops.lua", "hearsay.on('kill', function(e) hearsay.announce('Oops') end)");
    expect_in(listed(format("replay --since 2h --diff --set handlers.folder=%s", folder), "change,kind,text"),
              "added|announce|Oops");
    folder = text_folder_with("oops.lua", "hearsay.on('kill', function(e) error('no good') end)");
    struct outcome failed = shell(format("hearsay replay --since 2h --set handlers.folder=%s", folder));
    ck_assert_int_eq(failed.status, 1);
    expect_in(failed.err, "no good");
}

TEST(another_model_is_asked_and_the_live_allowance_is_not_spent)
{
    needs_handler("chat");
    given_chat(NOON, "Ann", "whisper", "hello there, how are you", "A");
    converse_at(NOON);
    look_back_from(NOON + HOUR);
    struct model_server *model = model_server_start();
    const char *before = checksums();
    expect_in(
        listed(format("replay --since 2h --set model.url=%s --set model.name=other", model_server_url(model)),
               "kind,speaker,target"),
        "whisper|A|Ann");
    ck_assert_ptr_nonnull(model_server_chat(model, 0));
    ck_assert_str_eq(checksums(), before);
    model_server_stop(&model);
}

TEST(scenes_are_played_from_the_trail)
{
    stand_among_bots(NOON, NOON + 2 * MINUTE);
    expect_sql("24", "SELECT COUNT(*) FROM hearsay_trail");
    look_back_from(NOON + HOUR);
    expect_in(listed("replay --since 2h", "kind,target"), "say|Ann");
    expect_not_in(listed("replay --since 2h --set director.enabled=off", "kind,target"), "say|Ann");
}

TEST_EACH(the_trail_is_forgotten_and_pruned, 2)
{
    needs_handler("console");
    stand_among_bots(NOON, NOON + 10 * SECOND);
    expect_sql("2", "SELECT COUNT(*) FROM hearsay_trail");
    if (_i)
        given(NOON + MINUTE, "command",
              format("{\"who\":%s,\"text\":\"forget\",\"gm\":false}", player("Ann")));
    run_at(NOON + (_i ? MINUTE : 4 * DAY));
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_trail");
}

TEST(the_trail_goes_with_a_deleted_character)
{
    stand_among_bots(NOON, NOON + 10 * SECOND);
    must(db_exec(db,
                 "INSERT INTO hearsay_departed (persona, guid, name, left_at, forget_at)"
                 " SELECT persona, guid, name, seen_at, seen_at FROM hearsay_characters WHERE name = 'Ann'"));
    must(db_exec(db, "DELETE FROM hearsay_characters WHERE name = 'Ann'"));
    expect_sql("2", "SELECT COUNT(*) FROM hearsay_trail");
    run_at(NOON + MINUTE);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_trail");
}

TEST(a_shadow_can_name_a_table_twice_and_mariadb_guards_the_rest)
{
    struct settings as_root = settings;
    AUTO_DB struct db *shadow = NULL;
    must(db_exec(db, "CREATE TABLE replay_bystander (id INT PRIMARY KEY)"));
    must(connection_parse(&test_arena, connection_to(TEST_DATABASE), &as_root.realm_characters_database));
    must(shadow_open(&as_root, db, NOON, &shadow));
    int written = db_exec(shadow, "INSERT INTO replay_bystander VALUES (1)");
    must(db_exec(db, "DROP TABLE replay_bystander"));
    if (strstr(query_text(db, "SELECT VERSION()"), "MariaDB"))
        ck_assert_int_lt(written, 0);

    const char *name = "it's (hearsay_state";
    must(db_exec(shadow, "INSERT INTO hearsay_state VALUES (?, 1), ('b', 2)", name));
    must(db_exec(shadow,
                 "DELETE s FROM (SELECT MAX(value) AS most FROM hearsay_state WHERE name <> ?) AS top"
                 " JOIN hearsay_state s ON value = most",
                 name));
    ck_assert_str_eq(
        query_text(shadow, "SELECT a.name FROM hearsay_state a JOIN hearsay_state b ON b.name = ?", name),
        name);
    expect_sql("0", "SELECT COUNT(*) FROM hearsay_state WHERE name = ?", name);
}

TEST(a_user_without_the_grant_is_told_which)
{
    given_a_bounty_collected();
    must(db_exec(db, "REVOKE CREATE TEMPORARY TABLES ON `r2\\_chars`.* FROM hearsay@localhost"));
    struct outcome refused = shell("hearsay replay --since 2h");
    grant_least_privilege(TEST_DATABASE, NULL);
    ck_assert_int_eq(refused.status, 1);
    expect_in(refused.err, "GRANT CREATE TEMPORARY TABLES ON `r2_chars`.* TO 'hearsay'@'localhost';");
}

TEST(bad_usage_is_refused)
{
    static const char *const cases[][2] = {
        {"", "say how far back"},
        {"--since yesterday", "--since takes a duration"},
        {"--since 3651d", "--since takes a duration"},
        {"--since 1h --until 2h", "must be earlier"},
        {"--since 1h --step 31s", "from 1s to 30s"},
        {"--since 1h --set loud", "--set takes SECTION.KEY=VALUE"},
        {"--since 1h --set feed.kepe=1d", "feed.keep"},
        {"--since 1h --set feed.keep=soon", "--set: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome refused = shell(format("hearsay replay %s", cases[i][0]));
        ck_assert_msg(refused.status == 2, "%s: status %d", cases[i][0], refused.status);
        expect_in(refused.err, cases[i][1]);
    }
}

TEST(too_long_a_stretch_is_refused)
{
    must(db_exec(db, "INSERT INTO hearsay_events (kind, payload, state)"
                     " WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 448)"
                     " SELECT 'x', '', 'done' FROM n a, n b"));
    look_back_from(NOON + HOUR);
    expect_in(shell("hearsay replay --since 2h").err, "at most 200000 events");
}

TEST(a_rewrite_that_a_job_begins_holds_up_no_report)
{
    for (uint32_t i = 0; i < 100; i++)
        given(NOON, "death",
              death_json(character_json(100 + i, format("Foe%u", i), 1, true), bot("Old"),
                         place_json(0, 0, 500 * (i + 1), 0)));
    const char *successor = format(
        "{\"guid\":%u,\"name\":\"New\",\"race\":2,\"class\":8,\"level\":20,\"bot\":true}", guid_of("Old"));
    const char *const fallen[] = {player("Ann"), bot("Grub"), successor};
    for (size_t i = 0; i < COUNT_OF(fallen); i++)
        given(NOON + 110 * SECOND, "death", death_json(fallen[i], OGRE, HERE));
    run_at(NOON + 10 * MINUTE);
    look_back_from(NOON + HOUR);
    expect_in(listed("replay --since 2h", "kind,target"), "mail|Ann");
}
