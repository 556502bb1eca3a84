/* What players, visitors and the admin's lists cost on a realm with a year of history, which year.sql makes
 * up. It fails if any passes its bound. See docs/figures.md. */
#include "knowledge/language/traits.h"
#include "pipeline/control.h"
#include "pipeline/schema.h"
#include "pipeline/settings/load.h"
#include "sidecar/feed/jobs.h"
#include "sidecar/web/api.h"
#include "sidecar/web/metrics.h"
#include "tests/bench/lib/drain.h"
#include "tests/bench/lib/realm.h"

#include <stdio.h>

enum { MOST_ROWS = 10000, MOST_MILLISECONDS = 50, MOST_MEGABYTES = 100, TRIES = 5, FURTHEST_OFFSET = 10000 };
#define DATABASE "bench_year"
#define ANN character_json(1, "Ann", 1, false)
#define COMPANION character_json(11, "Laaoaen", 1, true)
#define ENEMY character_json(12, "Maaoaen", 2, true)
#define PLACE place_json(0, 0, 5000, 5000)

static struct db *db;
static struct settings settings;
static struct feed feed;
static struct reader reader;
static int breaches;

/* The most rows of any try, and the time of each. Nothing else uses the server, so its counters are ours. */
struct cost {
    int64_t read, changed; /* `changed` is of all tries together */
    samples times;
    int64_t read_mark, changed_mark;
    double began;
};

#define ROWS_CHANGED "^Handler_(update|delete)$"

static void start(struct cost *cost)
{
    cost->changed_mark = sum_of_status(db, "GLOBAL", ROWS_CHANGED);
    cost->read_mark = sum_of_status(db, "GLOBAL", ROWS_READ);
    cost->began = milliseconds_now();
}

static void stop(struct cost *cost)
{
    samples_add(&cost->times, milliseconds_now() - cost->began);
    int64_t read = rows_read_since(db, "GLOBAL", cost->read_mark);
    cost->read = MAX(cost->read, read);
    cost->changed += sum_of_status(db, "GLOBAL", ROWS_CHANGED) - cost->changed_mark;
}

static const char *verdict(bool is_within)
{
    breaches += !is_within;
    return is_within ? "" : "  PAST ITS BOUND";
}

/* `owed` is rows that no key can spare: those that an offset skips. */
static void report_beyond(const char *name, struct cost cost, int64_t owed)
{
    double median = percentile(cost.times, 50);
    printf("  %-46s %6ld rows, median %6.1f ms, worst %6.1f%s\n", name, (long)cost.read, median,
           percentile(cost.times, 100),
           verdict(cost.read <= MOST_ROWS + owed && median <= MOST_MILLISECONDS));
}

static void report(const char *name, struct cost cost)
{
    report_beyond(name, cost, 0);
}

static int64_t now(void)
{
    int64_t instant;
    must(control_now(db, &instant));
    return instant;
}

static void given(int64_t at, const char *kind, const char *payload)
{
    must(db_exec(db, "INSERT INTO hearsay_events (happened_at, kind, payload) VALUES (?, ?, ?)", db_time(at),
                 kind, payload));
}

static void handle(struct cost *cost, const char *kind, const char *payload)
{
    given(now(), kind, payload);
    start(cost);
    must(feed_step(&feed));
    stop(cost);
    if (feed.counts.failed)
        give_up("this was set aside: %s", payload);
}

static void handle_and_answer(struct cost *cost, const char *kind, const char *payload)
{
    handle(cost, kind, payload);
    if (!text_equal(query_text(db, "SELECT event_id FROM hearsay_commands ORDER BY id DESC LIMIT 1"),
                    query_text(db, "SELECT MAX(id) FROM hearsay_events")))
        give_up("this got no answer: %s", payload);
}

static const char *typing(const char *line)
{
    return format("{\"who\":%s,\"text\":\"%s\",\"gm\":true,\"near\":[%s]}", ANN, line, COMPANION);
}

static void measure_lines(void)
{
    static const char *const verbs[] = {"help",       "bounties", "grudges", "who maaoaen",
                                        "who Nobody", "wipe",     "rumors",  "quiet on",
                                        "quiet off",  "status",   "test"};
    static const char *const whispers[] = {"where should I quest?",
                                           "who gives The Missing Diplomat?",
                                           "where do I turn in The Missing Diplomat?",
                                           "where is Hogger?",
                                           "where is Maaoaen?",
                                           "where is the bank?",
                                           "who sells tough jerky?",
                                           "what drops linen cloth?",
                                           "where can I get linen cloth?",
                                           "what dungeon should I run?",
                                           "any bounties?",
                                           "any news?",
                                           "who told you that?",
                                           "who is my nemesis?",
                                           "my cat is afraid of geese"};
    for (size_t i = 0; i < COUNT_OF(verbs); i++) {
        struct cost cost = {0};
        for (int try = 0; try < TRIES; try++)
            handle_and_answer(&cost, "command", typing(verbs[i]));
        report(format(".hs %s", verbs[i]), cost);
    }
    for (size_t i = 0; i < COUNT_OF(whispers); i++) {
        struct cost cost = {0};
        for (int try = 0; try < TRIES; try++)
            handle_and_answer(
                &cost, "chat",
                format("{\"who\":%s,\"channel\":\"whisper\",\"text\":\"%s\",\"to\":[%s],\"place\":%s}", ANN,
                       whispers[i], COMPANION, PLACE));
        report(format("\"%s\"", whispers[i]), cost);
    }
}

static void measure_login(const char *name, int64_t absence)
{
    struct cost cost = {0};
    for (int try = 0; try < TRIES; try++) {
        must(db_exec(db, "UPDATE hearsay_players SET logout_at = ?, login_at = logout_at",
                     db_time(now() - absence)));
        handle_and_answer(&cost, "login", format("{\"who\":%s,\"place\":%s}", ANN, PLACE));
    }
    report(name, cost);
}

/* One step of each job that is due every ten seconds or more often. Returns 1 if any has more to do. */
static int run_frequent_jobs(struct cost *cost)
{
    int64_t instant = now();
    AUTO_SCHEDULE struct schedule schedule = {.origin = instant - 10 * SECOND};
    start(cost);
    int more = must(jobs_run_due(&feed, &schedule, instant));
    stop(cost);
    return more;
}

static void measure_fights(void)
{
    struct cost kill = {0}, death = {0}, closing = {0};
    const char *near = format("\"near\":[%s]", COMPANION),
               *beast = creature(7, "Dread Beast 7", RANK_RARE, 20);
    const char *count_reports = "SELECT COUNT(*) + ? FROM hearsay_wipe_reports";
    const char *reports_to_be = query_text(db, count_reports, (int)TRIES);
    for (int try = 0; try < TRIES; try++) {
        handle(
            &kill, "kill",
            with(kill_json(ANN, creature(2000 + (uint32_t)try, "Dread Beast", RANK_RARE, 20), PLACE), near));
        handle(&death, "death", with(death_json(ANN, ENEMY, PLACE), near));
        const char *const party[] = {ANN, COMPANION, character_json(13, "Naaoaen", 1, true)};
        int64_t at = now() - MINUTE;
        for (size_t i = 0; i < COUNT_OF(party); i++)
            given(at, "death", death_json(party[i], beast, place_json(36, (int)(at % 1000000), 0, 0)));
        must(feed_step(&feed));
        run_frequent_jobs(&closing);
    }
    if (!text_equal(query_text(db, count_reports, 0), reports_to_be))
        give_up("a wipe was not reported");
    report("a kill", kill);
    report("a death", death);
    report("a wipe's closing, and the other frequent jobs", closing);
}

struct rewrite_costs {
    struct cost first, steps, bystander;
};

/* The event that begins a rewrite, and then each step. Now and then another human speaks, and is answered in
 * the same turn of the feed as a step. */
static void measure_rewrite(struct rewrite_costs *costs, const char *kind, const char *payload)
{
    enum { STEPS_BETWEEN_LINES = 20 };
    const char *line =
        format("{\"who\":%s,\"text\":\"grudges\",\"gm\":false}", character_json(3, "Daaoaen", 1, false));
    handle(&costs->first, kind, payload);
    for (int i = 1; !text_equal(query_text(db, "SELECT COUNT(*) FROM hearsay_rewrites"), "0"); i++) {
        if (i % STEPS_BETWEEN_LINES == 0)
            handle_and_answer(&costs->bystander, "command", line);
        start(&costs->steps);
        must(feed_step(&feed));
        stop(&costs->steps);
    }
    while (must(feed_step(&feed)))
        continue;
}

static void report_rewrite(const char *name, struct rewrite_costs costs)
{
    size_t tries = costs.first.times.count;
    double seconds = 0;
    FOR_EACH (time, costs.steps.times)
        seconds += *time / 1000;
    report(name, costs.first);
    report(format("  one of %zu steps: %ld rows in %.1f s", costs.steps.times.count / tries,
                  (long)costs.steps.changed / (long)tries, seconds / (double)tries),
           costs.steps);
    report("  a step, and another's line", costs.bystander);
}

static void measure_return(struct rewrite_costs *costs, uint32_t guid, const char *name, int race)
{
    must(db_exec(db, "UPDATE characters SET name = ?, race = ? WHERE guid = ?", name, race, guid));
    measure_rewrite(costs, "login",
                    format("{\"who\":%s,\"place\":%s}", character_json(guid, name, race, false), PLACE));
}

static void measure_rewrites(void)
{
    struct rewrite_costs change = {0}, forget = {0}, stranger = {0};
    static const int races[] = {3, 4, 1};
    for (size_t i = 0; i < COUNT_OF(races); i++)
        measure_return(&change, 1, "Ann", races[i]);
    report_rewrite("a race change", change);

    measure_rewrite(&forget, "command", typing("forget"));
    report_rewrite(".hs forget", forget);
    struct cost erasure = {0};
    while (run_frequent_jobs(&erasure))
        continue;
    report(format("one of the %zu steps that then blank the feed", erasure.times.count), erasure);

    for (uint32_t guid = 5; guid <= 9; guid += 2) {
        must(db_exec(db,
                     "UPDATE characters SET account = 9999, creation_date = UTC_TIMESTAMP() WHERE guid = ?",
                     guid));
        measure_return(&stranger, guid, format("Stranger%c", 'a' + guid), 1);
    }
    report_rewrite("a stranger's login under a human's guid", stranger);
}

static struct web_reply visit(const char *route)
{
    char *rest = format("%s", route);
    struct web_request request = {.arena = &test_arena, .path = format(API_PREFIX "%s", strsep(&rest, "?"))};
    for (char *value; (value = strsep(&rest, "&"));) {
        const char *name = strsep(&value, "=");
        LIST_ADD(&test_arena, request.parameters, (struct parameter){name, value});
    }
    return text_equal(route, "/metrics") ? metrics_reply(&reader, &test_arena, &(struct own_counts){0})
                                         : api_reply(&reader, &request);
}

static struct cost cost_of_visit(const char *route)
{
    struct cost cost = {0};
    for (int try = 0; try < TRIES; try++) {
        start(&cost);
        struct web_reply reply = visit(route);
        stop(&cost);
        if (reply.status != 200 || strstr(reply.body, "hearsay_status_readable 0") ||
            (text_equal(reply.body, "[]") && !strstr(route, "=nothing")))
            give_up("%s: status %u: %s", route, reply.status, reply.body);
    }
    return cost;
}

static void measure_visits(const char *city)
{
    struct cost tally = {0};
    for (bool more = true; more;) {
        start(&tally);
        more = reader_tend(&reader);
        stop(&tally);
    }
    report(format("one of the %zu steps of the status tally", tally.times.count), tally);

    const char *story = query_text(db, "SELECT fact_id FROM hearsay_spread ORDER BY hearers DESC LIMIT 1");
    const char *const routes[] = {"status",
                                  "/metrics",
                                  "feed/list",
                                  "feed/list?kind=chat",
                                  "feed/list?kind=nothing",
                                  "bounty/list",
                                  "bounty/list?all=1",
                                  "bounty/hunters",
                                  "grudge/ladder",
                                  "grudge/show?name=Ann",
                                  "incident/list?limit=200",
                                  "incident/show?id=100",
                                  "identity/search",
                                  "identity/search?text=ao",
                                  "identity/search?text=nothing",
                                  "whois?name=ann",
                                  "relations?name=Ann",
                                  "relations?name=Laaoaen",
                                  "beliefs?name=Laaoaen",
                                  "rumor/list?limit=200",
                                  "rumor/list?all=1&limit=200",
                                  format("rumor/trace?id=%s", story),
                                  "band/list?limit=200",
                                  "band/show?id=200",
                                  "city/list",
                                  format("city/plot?name=%s", city),
                                  "dialogue/list",
                                  "pool/status",
                                  "pool/stuck",
                                  "pool/log"};
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        report(routes[i], cost_of_visit(routes[i]));

    static const struct {
        const char *route;
        int offset;
    } deep[] = {{"feed/list?", FURTHEST_OFFSET},     {"bounty/list?all=1&", FURTHEST_OFFSET},
                {"grudge/ladder?", FURTHEST_OFFSET}, {"incident/list?", FURTHEST_OFFSET},
                {"rumor/list?", FURTHEST_OFFSET},    {"rumor/list?all=1&", FURTHEST_OFFSET},
                {"dialogue/list?", FURTHEST_OFFSET}, {"bounty/list?", 3900},
                {"bounty/hunters?", 6400},           {"band/list?", 3900},
                {"identity/search?", 6400},          {"grudge/show?name=Ann&", 3900},
                {"relations?name=Ann&", 1900}};
    for (size_t i = 0; i < COUNT_OF(deep); i++) {
        const char *route = format("%soffset=%d", deep[i].route, deep[i].offset);
        report_beyond(route, cost_of_visit(route), deep[i].offset);
    }
}

static void measure_commands(void)
{
    static const char *const commands[] = {"incident list",
                                           "bounty list --all",
                                           "bounty show dread beast 7",
                                           "grudge list",
                                           "grudge ladder --limit 1000000",
                                           "feed list --all",
                                           "rumor list --all --limit 1000000",
                                           "dialogue list --limit 1000000",
                                           "band list",
                                           "identity export",
                                           "status",
                                           "doctor"};
    for (size_t i = 0; i < 2 * COUNT_OF(commands); i++) {
        const char *command = format("%s%s", commands[i / 2], i % 2 ? " --json" : "");
        double began = milliseconds_now();
        struct process process = process_start(format("exec hearsay %s >/dev/null", command));
        double peak = peak_megabytes_of(process);
        struct outcome outcome = process_finish(process);
        /* The doctor misses the game. */
        if (outcome.status > text_equal(commands[i / 2], "doctor"))
            give_up("%s: %s", command, outcome.err);
        printf("  %-46s %6.1f MB, %5.1f s%s\n", command, peak, (milliseconds_now() - began) / 1000,
               verdict(peak <= MOST_MEGABYTES));
    }
}

static void fill(void)
{
    enum { RELEASED = 10 };
    db = fresh_database(DATABASE);
    run_sql_file(DATABASE, "tests/realm/characters.sql");
    must(schema_migrate(db, RELEASED));
    run_sql_file(DATABASE, "tests/bench/year.sql");
    for (int version = RELEASED + 1; version <= schema_latest(); version++) {
        double began = milliseconds_now();
        must(schema_migrate(db, version));
        printf("Migrating to schema %d takes %.0f s\n", version, (milliseconds_now() - began) / 1000);
    }
    static const char *const tables[] = {"characters", "bounties",  "incidents", "deaths",   "wipe_reports",
                                         "grudges",    "events",    "commands",  "requests", "facts",
                                         "beliefs",    "relations", "memories",  "lineups",  "deeds"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        printf("%s %s%s", query_text(db, "SELECT COUNT(*) FROM ?", db_name(format("hearsay_%s", tables[i]))),
               tables[i], i + 1 < COUNT_OF(tables) ? ", " : "\n");
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    isolate_from_real_settings();
    const char *city = use_a_world("bench_year_world");
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DATABASE), 1);
    setenv("HEARSAY_CONSOLE_LINES", "1000", 1);
    fill();
    must_run(format("hearsay city snapshot %s --force", city));

    must(settings_load(&test_arena, NULL, &settings));
    must(traits_load(english(), ""));
    AUTO_WORLD_CACHE struct world_cache *world_cache = world_cache_new(&settings);
    if (!world_cache_await(world_cache))
        give_up("the world did not load");
    feed = (struct feed){.db = open_database(DATABASE), .settings = &settings, .world_cache = world_cache};
    reader.settings = &settings;
    must_run("hearsay run --once");
    if (!world_cache_quarries(world_cache))
        give_up("the world's creatures did not load");

    puts("Players:");
    measure_login("a login after a day", DAY);
    measure_login("a login after a month", 30 * DAY);
    measure_lines();
    measure_fights();
    puts("Visitors:");
    measure_visits(city);
    puts("All that is filed under one player:");
    measure_rewrites();
    puts("Commands:");
    measure_commands();
    reader_close(&reader);
    db_close(&feed.db);
    db_close(&db);
    if (breaches)
        give_up("%d of these are past their bounds", breaches);
    return 0;
}
