/* What /api/ says, and what it keeps to itself. */
#include "core/db/view.h"
#include "pipeline/control.h"
#include "pool/actions.h"
#include "sidecar/feed/views.h"
#include "tests/fixtures/dashboard.h"
#include "tests/fixtures/evening.h"
#include "tests/fixtures/talk.h"
#include "tests/fixtures/town.h"
#include "tests/support/plans.h"

/* Everything is in the sidecar's future, so that its jobs change nothing while we compare. */
static void given_a_lively_realm(void)
{
    given_a_baseline();
    raze(world, "guid IN (5001, 5002)");
    must(db_exec(world, "UPDATE creature SET id1 = 80001 WHERE guid = 5003"));
    given_bots(3);
    for (int sitting = 1; sitting <= 3; sitting++) {
        given_party(sitting, "A,B,C");
        pass_time(1);
        must(db_exec(db, "DELETE FROM group_member"));
        pass_time(1);
    }
    given_an_evening(1, NOON + DAY, 400);
    given_chat(NOON + 2 * DAY, "Ann", "say", "Grub, hello", "Grub");
    converse_at(NOON + 2 * DAY);
    plant("A", "The well is cursed.", false);
    tell("A", "B");
    int64_t match;
    must(pool_queue_match(db, "stroll", walking_plan(1, 1, 1), 1, &match));
    must(db_exec(db, "INSERT INTO hearsay_pool_stuck VALUES (1, ?, 1, 0, 1, 2, 3, 'retry', UTC_TIMESTAMP())",
                 match));
    must(db_exec(
        db,
        "INSERT INTO hearsay_pool_orders VALUES (1, ?, 1, 1, 1, 1, 'wait', 0, 0, 0, 0, 5, 'w', NULL, ?, ?)",
        match, db_time(NOON), db_time(NOON)));
}

static json_t *parsed(const char *text)
{
    json_t *json = json_loads(text, 0, NULL);
    ck_assert_msg(json, "not JSON: %.300s", text);
    return json;
}

static void expect_same(const char *route, const char *command)
{
    AUTO_JSON json_t *served = parsed(fetch(format("/api/%s", route), 200)),
                     *printed = parsed(shell(format("hearsay --json %s", command)).out);
    ck_assert_msg(json_array_size(served) + json_object_size(served) > 0, "%s has nothing to compare", route);
    ck_assert_msg(json_equal(served, printed), "%s: %.600s\nbut: %.600s", route,
                  json_text(&test_arena, served), json_text(&test_arena, printed));
}

static const char *keys_of(const json_t *value)
{
    struct text keys = {.arena = &test_arena};
    const char *key;
    json_t *member;
    json_object_foreach ((json_t *)value, key, member)
        text_addf(&keys, "%s{%s}", key, keys_of(member));
    return text_string(&keys);
}

TEST(every_route_gives_what_the_command_line_does)
{
    needs_handler("bounty");
    given_a_lively_realm();
    start_dashboard("");
    wait_for_sql("stopped", "SELECT state FROM hearsay_pool_matches");
    const char *fact = query_text(db, "SELECT id FROM hearsay_facts WHERE kind = 'planted'");
    const char *incident = query_text(db, "SELECT MIN(id) FROM hearsay_incidents");
    const char *band = query_text(db, "SELECT id FROM hearsay_lineups WHERE name IS NOT NULL");
    const char *const pairs[][2] = {
        {"feed/list?limit=30", "feed list --limit 30"},
        {"feed/list?limit=3&kind=kill", "feed list --limit 3 --kind kill"},
        {"bounty/list?all=1&limit=200", "bounty list --all"},
        {"bounty/hunters", "bounty hunters"},
        {"grudge/ladder?limit=7", "grudge ladder --limit 7"},
        {"grudge/show?name=bot4", "grudge show bot4"},
        {"incident/list?limit=200", "incident list"},
        {format("incident/show?id=%s", incident), format("incident show %s", incident)},
        {"identity/search?text=OT", "identity search OT"},
        {"whois?name=a", "whois a"},
        {"relations?name=Bot4", "relations Bot4"},
        {"beliefs?name=B", "beliefs B"},
        {"rumor/list?limit=20", "rumor list"},
        {format("rumor/trace?id=%s", fact), format("rumor trace %s", fact)},
        {"band/list", "band list"},
        {format("band/show?id=%s", band), format("band show %s", band)},
        {"city/list", "city list"},
        {"city/plot?name=tallowmere", "city plot tallowmere"},
        {"dialogue/list?limit=20", "dialogue list"},
        {"pool/status", "pool status"},
        {"pool/stuck", "pool stuck"},
        {"pool/log", "pool log"},
        {"chronicle?limit=200", "chronicle"},
        {"paper?date=2030-01-01", "paper 2030-01-01"},
    };
    static const char *const without_a_command[] = {"chronicle/life?name=A", "chronicle/humans",
                                                    "rumor/about?name=A", "map/zones", "map/show"};
    for (size_t i = 0; i < COUNT_OF(without_a_command); i++)
        fetch(format("/api/%s", without_a_command[i]), 200);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        expect_same(pairs[i][0], pairs[i][1]);
    AUTO_JSON json_t *served = parsed(fetch("/api/status", 200)),
                     *printed = parsed(shell("hearsay --json status").out),
                     *index = parsed(fetch("/api/", 200));
    ck_assert_str_eq(keys_of(served), keys_of(printed));
    ck_assert(json_equal(json_at(served, "events"), json_at(printed, "events")));
    ck_assert_int_eq(json_array_size(index), COUNT_OF(pairs) + COUNT_OF(without_a_command));
    ck_assert_str_eq(members_of(fetch("/api/city/plot?name=Tallowmere", 200), "spawns,missing,conflicts"),
                     city("diff tallowmere", 0, "spawns,missing,conflicts"));
}

TEST(pages_join_up_without_a_gap_or_a_repeat)
{
    needs_handler("bounty");
    static const struct {
        const char *route;
        bool is_oldest_first;
    } lists[] = {{"bounty/list?all=1", true},       {"incident/list?", true},     {"grudge/ladder?", false},
                 {"identity/search?text=o", false}, {"bounty/hunters?", false},   {"rumor/list?all=1", false},
                 {"beliefs?name=Bot4", false},      {"feed/list?after=300", true}};
    given_an_evening(1, NOON, 400);
    drain_feed();
    start_dashboard("");
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        AUTO_JSON json_t *whole = parsed(fetch(format("/api/%s&limit=6", lists[i].route), 200));
        struct http_answer first = http_get(port, format("/api/%s&limit=3", lists[i].route), "");
        const char *link = strstr(first.headers, "Link: <");
        ck_assert_msg(link && json_array_size(whole) == 6, "%s is too short", lists[i].route);
        link += strlen("Link: <");
        const char *second = fetch(format("/api/%.*s%.*s", (int)strcspn(lists[i].route, "?"), lists[i].route,
                                          (int)strcspn(link, ">"), link),
                                   200);
        AUTO_JSON json_t *front = parsed(lists[i].is_oldest_first ? second : first.body),
                         *back = parsed(lists[i].is_oldest_first ? first.body : second);
        json_array_extend(front, back);
        ck_assert_msg(json_equal(front, whole), "%s", lists[i].route);
        struct http_answer beyond = http_get(port, format("/api/%s&offset=9000", lists[i].route), "");
        ck_assert_msg(text_equal(beyond.body, "[]") && !strstr(beyond.headers, "Link:"), "%s",
                      lists[i].route);
    }
}

TEST(nothing_private_is_served_though_the_command_line_shows_it)
{
    given_bot("Grub");
    given_chat(NOON, "Ann", "say", "Grub, marker-aloud", "Grub");
    given_chat(NOON + SECOND, "Ann", "whisper", "say: hush-whisper", "Grub");
    given_chat(NOON + 2 * SECOND, "Ann", "party", "Grub, hush-party", "Grub");
    given(NOON, "command", format("{\"who\":%s,\"text\":\"who hush-typed\",\"gm\":false}", player("Ann")));
    given(NOON, "chat", "{\"channel\":\"say\",\"text\":\"hush-broken\"}");
    given(NOON, "hush-kind", "{}");
    given(NOON, "kill", "{\"killer\": {\"name\": \"hush\"}}");
    converse_at(NOON + 2 * SECOND);
    uint64_t secret = plant("Grub", "hush-planted", true);
    start_dashboard("");
    must(db_exec(db, "UPDATE hearsay_requests SET outcome = 'cannot reach hush-host'"));
    must(control_set(db, "model", "m", NOON));
    must(control_set(db, "model_outage", "hush-key is wrong", NOON));

    const char *const pairs[][2] = {{"feed/list", "feed list"},
                                    {"dialogue/list", "dialogue list"},
                                    {"beliefs?name=Grub", "beliefs Grub"},
                                    {"rumor/list?all=1", "rumor list --all"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        expect_in(shell(format("hearsay --json %s", pairs[i][1])).out, "hush");
        const char *served = fetch(format("/api/%s", pairs[i][0]), 200);
        ck_assert_msg(!strstr(served, "hush"), "%s: %s", pairs[i][0], served);
    }
    use_real_clock();
    given_presence(NOON, player("Ann"), "");
    must(db_exec(db, "UPDATE hearsay_presence SET seen_at = UTC_TIMESTAMP(3)"));
    const char *status = fetch("/api/status", 200);
    ck_assert(!strstr(status, "hush"));
    expect_in(status, "\"gate\":null,\"reason\":null");
    ck_assert_str_eq(members_of(fetch("/api/feed/list", 200), "kind,what"),
                     "chat|say: Grub, marker-aloud\nkill|was set aside");
    ck_assert_str_eq(members_of(fetch("/api/dialogue/list", 200), "kind,heard"), "say|Grub, marker-aloud");
    ck_assert_str_eq(fetch("/api/feed/list?kind=command", 200), "[]");
    must(db_exec(db, "UPDATE hearsay_requests SET outcome = 'forgotten'"));
    ck_assert_str_eq(fetch("/api/dialogue/list", 200), "[]");
    for (uint64_t fact = 1; fact <= secret + 1; fact++)
        expect_in(fetch(format("/api/rumor/trace?id=%d", (int)fact), 404), "there is no fact");
}

static const struct {
    const char *path, *words;
    int status;
} refusals[] = {
    {"/api/nothing", "no such route", 404},
    {"/api/whois", "needs ?name=", 400},
    {"/api/whois?name=", "needs ?name=", 400},
    {"/api/whois?name=%27%20OR%201%3D1%20--", "no character is named", 404},
    {"/api/whois?name=%FF", "UTF-8", 400},
    {"/api/feed/list?limit=201", "from 1 to 200", 400},
    {"/api/feed/list?offset=-1", "offset must be", 400},
    {"/api/incident/show?id=one", "id must be", 400},
    {"/api/incident/show?id=1", "no incident 1", 404},
    {"/api/pool/log", "no match yet", 404},
    {"/api/city/plot?name=Stormwind", "no world database", 404},
    {"/api/city/plot?name=Nowhere", "Stormwind", 404},
    {"/../../../sql/001_feed.sql", "no such page", 404},
};

TEST(a_request_that_cannot_be_answered_is_told_why)
{
    start_dashboard("");
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        expect_in(members_of(fetch(refusals[i].path, refusals[i].status), "error"), refusals[i].words);
    fetch(format("/api/identity/search?text=%0401d", 0), 400);
    ck_assert_str_eq(fetch("/api/identity/search?text=%25", 200), "[]");
}

TEST(the_count_of_handled_events_is_the_same_with_a_tally_as_without)
{
    given_an_evening(1, NOON, 1500);
    must(db_exec(db, "UPDATE hearsay_events SET state = IF(id % 100, 'done', 'failed') WHERE id <> 1400"));
    struct tally tally = {0};
    while (must(tally_step(db, &tally)))
        continue;
    ck_assert_int_gt(tally.of[DONE_EVENTS].rows, 1000);
    must(db_exec(db, "UPDATE hearsay_events SET state = 'done' WHERE id = 1400"));
    AUTO_JSON json_t *status = NULL;
    must(feed_status(db, &settings, tally, &status));
    ck_assert_str_eq(members_of(json_text(&test_arena, status), "events.done,events.failed"), "1486|14");
}

static const char *quiet_because(const char *variables)
{
    AUTO_JSON json_t *status = parsed(shell(format("%s hearsay --json status", variables)).out);
    return members_of(json_text(&test_arena, json_object_get(status, "quiet")), "cause");
}

TEST(status_says_why_it_is_quiet)
{
    use_real_clock();
    given(0, "login", "{}");
    ck_assert_str_eq(quiet_because("HEARSAY_REALM_MODE=mechanics"), "sidecar\nscript\nlag\nchat\ndirector");
    start_dashboard("");
    wait_for_sql("0", "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'");
    must(db_exec(
        db,
        "INSERT INTO hearsay_heartbeat VALUES (1, 'b', 'v', UTC_TIMESTAMP(), UTC_TIMESTAMP(), 0, '{}', '{\"budget\":9,\"budget_used\":9}')"));
    ck_assert_str_eq(quiet_because(""), "nobody");
    must(db_exec(db, "UPDATE hearsay_heartbeat SET humans = 1"));
    ck_assert_str_eq(quiet_because(""), "cap");
    must(db_exec(db, "UPDATE hearsay_heartbeat SET counters = '{}'"));
    ck_assert_str_eq(quiet_because(""), "");
}

TEST(an_invisible_gms_visits_are_not_served)
{
    given(NOON, "login", format("{\"who\":%s,\"place\":%s}", human("Ann"), HERE));
    for (int i = 0; i < 2; i++)
        given(NOON, i ? "logout" : "login",
              format("{\"who\":%s,\"place\":%s,\"hidden\":true}", human("Warden"), HERE));
    for (int is_handled = 0; is_handled < 2; is_handled++) {
        AUTO_CATALOG struct catalog feed_items = {0};
        AUTO_JSON json_t *served = NULL;
        must(feed_list(db, &settings, (struct feed_filter){.view = {.limit = 9, .is_public = true}},
                       &feed_items));
        must(catalog_whole(&feed_items, &served));
        ck_assert_str_eq(members_of(json_text(&test_arena, served), "who"), is_handled ? "Ann" : "");
        drain_feed();
    }
    ck_assert_str_eq(listed("feed list", "what"), "logged in\nlogged in unseen\nlogged out unseen");
}
