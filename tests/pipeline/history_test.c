/* A long history: what is asked about one character reads few rows, and long lists come out whole.
 * tests/bench/year.c does the same with a whole year. */
#include "knowledge/people/characters.h"
#include "pipeline/schema.h"
#include "sidecar/web/api.h"
#include "tests/fixtures/society.h"
#include "tests/fixtures/typing.h"

enum { HEAP = 2500 };

/* The statement takes `n` from 1 to HEAP. */
static void heap_up(const char *insert, const char *select)
{
    must(db_exec(
        db,
        format(
            "INSERT INTO hearsay_%s WITH RECURSIVE fifty (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM fifty WHERE i < 49)"
            " SELECT %s FROM (SELECT 50 * a.i + b.i + 1 AS n, ? AS at FROM fifty a, fifty b) AS counting",
            insert, select),
        db_time(NOON - HOUR)));
}

#define PERSONA "n * 10000 + 201"

static void given_a_history(void)
{
    heap_up(
        "characters (guid, persona, name, race, class, level, bot, archetype, voice, temperament, motivation, habit, seen_at)",
        "n, " PERSONA ", CONCAT('B', n), 2, 1, 20, TRUE, '', '', '', '', '', at");
    heap_up(
        "bounties (id, entry, creature, level, grade, state, copper, posted_at, first_killer, expires_at)",
        "n, n, IF(n = 2400, 'The Longest Name of All', 'Wolf'), 20, 'rare', 'expired', 5, at, 'B1', at");
    heap_up("grudges (killer, victim, kills, rung, avenged, first_at, last_at)",
            PERSONA ", (n % 2500 + 1) * 10000 + 201, n % 7, 1, FALSE, at, at");
    heap_up("relations (holder, other, from_kills, from_wipes, from_party, from_talk, liking)",
            PERSONA ", IF(n = 1, 20201, 10201), 0, 0, n % 100, 0, n % 100");
    heap_up("facts (id, kind, happened_at, secret, doer_persona, doer, number, object_persona, object)",
            "n, 'kill', at, FALSE, " PERSONA ", 'B', 1, 0, 'Wolf'");
    heap_up("beliefs (holder, fact_id, freshness)", PERSONA ", n, at");
    heap_up("memories (holder, human, kind, happened_at, importance, text)",
            PERSONA ", 1, 'deed', at, 1, 'B killed Wolf.'");
    heap_up("lineups (id, name, sittings, last_snapshot, was_playing, first_seen, last_seen)",
            "n, CONCAT('Band ', n), 3, 1, FALSE, at, at");
    heap_up("attendance", "n, " PERSONA ", 3, 3");
    heap_up("deeds (lineup_id, number, happened_at, kind, text)", "n, 0, at, 'kill', 'B killed Wolf.'");
    heap_up("incidents (id, state, opened_at, latest_at, closes_at, map, instance, zone, x, y, z)",
            "n, 'closed', at, at, at, 0, 0, 0, 0, 0, 0");
    heap_up("events (id, happened_at, kind, payload, state)", "n + 100, at, 'kill', '{}', 'done'");
    heap_up("feed (id, `when`, kind, state)", "n + 100, at, 'kill', 'done'");
    query_text(
        db,
        "ANALYZE TABLE hearsay_characters, hearsay_grudges, hearsay_relations, hearsay_facts, hearsay_beliefs,"
        " hearsay_memories, hearsay_lineups, hearsay_attendance, hearsay_deeds, hearsay_incidents");
}

static void expect_few_read(struct db *session, int64_t mark, const char *what)
{
    int64_t read = rows_read_since(session, "SESSION", mark);
    ck_assert_msg(read > 0 && read < HEAP / 2, "%s read %ld rows", what, (long)read);
}

TEST(players_and_visitors_read_a_small_part_of_a_long_history)
{
    needs_handler("bounty");
    given_a_history();
    static const char *const lines[] = {"rumors",     "grudges", "bounties", "who b2001",
                                        "who Nobody", "wipe",    "forget"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        int64_t mark = sum_of_status(feed.db, "SESSION", ROWS_READ);
        ck_assert_str_ne(typed(lines[i]), "");
        expect_few_read(feed.db, mark, lines[i]);
    }

    static const char *const routes[] = {"whois",       "relations",     "grudge/show", "grudge/ladder",
                                         "rumor/list",  "rumor/trace",   "band/list",   "band/show",
                                         "bounty/list", "incident/list", "feed/list",   "status"};
    struct reader reader = {.settings = &settings};
    while (reader_tend(&reader))
        continue;
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        struct parameter parameters[] = {{"name", "b1"}, {"id", "7"}, {"all", "1"}, {"kind", "login"}};
        struct web_request request = {.arena = &test_arena,
                                      .path = format(API_PREFIX "%s", routes[i]),
                                      .parameters = {parameters, COUNT_OF(parameters), COUNT_OF(parameters)}};
        int64_t mark = sum_of_status(reader.db, "SESSION", ROWS_READ);
        struct web_reply reply = api_reply(&reader, &request);
        ck_assert_uint_eq(reply.status, 200);
        expect_few_read(reader.db, mark, routes[i]);
        if (text_equal(routes[i], "status"))
            ck_assert_str_eq(members_of(reply.body, "events.done,mechanics.grudges,mechanics.incidents"),
                             "2507|2500|2500");
    }
    reader_close(&reader);
}

TEST(a_list_of_several_pages_is_whole_and_in_order)
{
    needs_handler("bounty");
    given_a_history();
    static const char *const lists[][3] = {
        {"bounty list --all", "id", "SELECT id FROM hearsay_bounties ORDER BY id"},
        {"bounty show wOLF", "id", "SELECT id FROM hearsay_bounties WHERE id <> 2400 ORDER BY id"},
        {"incident list", "id", "SELECT id FROM hearsay_incidents ORDER BY id"},
        {"band list", "id", "SELECT id FROM hearsay_lineups ORDER BY id"},
        {"feed list --limit 2001", "id", "SELECT id FROM hearsay_events WHERE id >= 600 ORDER BY id"},
        {"rumor list --all --limit 2000", "fact",
         "SELECT id FROM hearsay_facts WHERE id > 500 ORDER BY id DESC"},
        {"grudge list", "killer", "SELECT name FROM hearsay_characters ORDER BY name"},
        {"grudge ladder --limit 9999", "killer",
         "SELECT name FROM hearsay_characters ORDER BY guid % 7 DESC, guid DESC"},
    };
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        ck_assert_msg(text_equal(listed(lists[i][0], lists[i][1]), query_text(db, lists[i][2])), "%s",
                      lists[i][0]);

    const char *printed = shell("hearsay --json bounty list --all").out;
    AUTO_JSON json_t *whole = json_loads(printed, 0, NULL);
    char *at_once = json_dumps(whole, JSON_INDENT(2));
    ck_assert(text_equal(printed, format("%s\n", at_once)));
    free(at_once);

    /* The widest cell is on the last page. */
    const char *table = shell("hearsay bounty list --all").out;
    ck_assert_uint_eq(lines_in(table), 1 + HEAP + 1);
    expect_in(table, "COLLECTED BY\n1      Wolf                     20 ");
}

TEST(a_name_is_found_in_any_mix_of_cases)
{
    static const char *const names[][2] = {
        {"McDoNald", "mCdOnALD"}, {"Ёжик", "ёЖИК"}, {"A_b%", "a_B%"}, {"Al", "aL"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct character who;
        given_bot(names[i][0]);
        must(character_named(feed.db, &test_arena, names[i][1], &who));
        ck_assert_str_eq(who.name, names[i][0]);
    }
}

static void expect_a_true_spread(const char *retold)
{
    expect_sql(retold, "SELECT COUNT(*) FROM hearsay_spread");
    expect_sql(query_text(db, "SELECT fact_id, COUNT(*), SUM(hops > 0), MAX(hops) FROM hearsay_beliefs"
                              " GROUP BY fact_id HAVING MAX(hops) > 0 ORDER BY fact_id"),
               "SELECT fact_id, believers, hearers, hops FROM hearsay_spread ORDER BY fact_id");
}

TEST(the_spread_of_a_rumor_follows_its_beliefs)
{
    given_bots(3);
    plant("A", "the miller waters the flour", false);
    plant("A", "Ann's boots squeak", false);
    expect_a_true_spread("0");
    tell("A", "B");
    tell("B", "C");
    expect_a_true_spread("2");
    typed("forget");
    expect_a_true_spread("1");
    set_setting("rumor.gossip_budget", "0");
    must(db_exec(db, "UPDATE hearsay_beliefs SET freshness = ?", db_time(NOON + DAY)));
    must(db_exec(db, "UPDATE hearsay_beliefs SET freshness = ? WHERE hops = 2", db_time(NOON - 9 * DAY)));
    run_at(NOON);
    expect_sql("2", "SELECT believers FROM hearsay_spread");
    run_at(NOON + 9 * DAY);
    expect_a_true_spread("0");
}

TEST(migrating_counts_the_spread_and_finds_whom_old_sentences_name)
{
    AUTO_DB struct db *old = fresh_database("r2_ten");
    must(schema_migrate(old, 10));
    static const char *const rows[] = {
        "INSERT INTO hearsay_characters (guid, name, race, class, level, bot, archetype, voice, temperament, motivation, habit, seen_at)"
        " VALUES (1, 'Ann', 1, 1, 1, FALSE, '', '', '', '', '', NOW()), (2, 'Bob', 2, 1, 1, FALSE, '', '', '', '', '', NOW())",
        "INSERT INTO hearsay_facts VALUES (1, 'kill', NOW(), 1, FALSE, 10101, 'Nan', NULL, 1, 0, 'Wolf', NULL)",
        "INSERT INTO hearsay_beliefs (holder, fact_id, freshness, hops) VALUES (5, 1, NOW(), 0), (6, 1, NOW(), 3)",
        "INSERT INTO hearsay_deeds VALUES (1, 0, NOW(), 'pvp', 'Ann killed Bob.'), (1, 1, NOW(), 'kill', 'Annika did.'),"
        " (1, 2, NOW(), 'kill', 'It was Nan''s.')",
        "INSERT INTO hearsay_memories (holder, human, kind, happened_at, importance, text)"
        " VALUES (5, 20201, 'deed', NOW(), 1, 'Ann fell.'), (5, 20201, 'whisper', NOW(), 1, 'Ann is nice')",
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        must(db_exec_verbatim(old, rows[i]));
    must(schema_migrate(old, schema_latest()));
    ck_assert_str_eq(query_text(old, "SELECT fact_id, believers, hearers, hops FROM hearsay_spread"),
                     "1|2|1|3");
    ck_assert_str_eq(
        query_text(old, "SELECT doer_persona, object_persona FROM hearsay_deeds ORDER BY number"),
        "10101|20201\nNULL|NULL\n10101|NULL");
    ck_assert_str_eq(query_text(old, "SELECT doer_persona FROM hearsay_memories ORDER BY id"), "10101\nNULL");
}
