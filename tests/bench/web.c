/* How long each page's data takes with a million events kept, and what a crowd of visitors costs the feed.
 * See docs/figures.md. A database that an earlier run has filled is used again. */
#include "pipeline/schema.h"
#include "tests/bench/lib/backlog.h"
#include "tests/bench/lib/pages.h"
#include "tests/bench/lib/realm.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/visitor.h"

#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EVENTS = 1000000, CROWD = 16, PROBES = 200 };
#define DATABASE "bench_web"
#define EVENT_GAP INT64_C(1100) /* which makes them 13 days */

static int port;

/* What the backlog does not cause: talk, bands and the pool. Made up in SQL, from the events' ids. */
static const char *const more_rows[] = {
    "INSERT INTO hearsay_requests (kind, template, purpose, listener, brief, created_at, deadline, state, said)"
    " SELECT IF(id % 3, 'say', 'whisper'), 'Well met.', 'talk', 1, CONCAT('{\"cast\":[{\"name\":\"Char9\"}],\"rows\":[\"',"
    " REPEAT('word ', 100), '\"]}'), happened_at, happened_at, 'done', 'Well met.' FROM hearsay_events WHERE id % 20 = 0",
    "INSERT INTO hearsay_commands (kind, text, state) SELECT kind, said, 'done' FROM hearsay_requests WHERE said IS NOT NULL",
    "INSERT INTO hearsay_lineups (id, name, sittings, last_snapshot, was_playing, first_seen, last_seen)"
    " SELECT guid, CONCAT('Band ', guid), 3, 1, 0, seen_at, seen_at FROM hearsay_characters WHERE guid <= 130",
    "INSERT INTO hearsay_attendance SELECT (guid + 4) DIV 5, persona, 3, 3 FROM hearsay_characters",
    "INSERT INTO hearsay_pool_matches (profile, plan, seed, bots, tasks, state, created_at, ended_at)"
    " SELECT 'patrol', '', 1, 2, 9, 'done', happened_at, happened_at FROM hearsay_events WHERE id % 1000 = 0",
    "INSERT INTO hearsay_pool_orders SELECT id, 1 + id % 1000, 1 + id % 650, 1, 1, 1, 'move', 1, 2, 3, 0, 0, 'local-1', NULL,"
    " happened_at, happened_at FROM hearsay_events WHERE id % 10 = 0",
    "INSERT INTO hearsay_pool_stuck (match_id, bot, map, x, y, z, remedy, happened_at)"
    " SELECT 1, id % 650, 0, id % 997, id % 89, 0, 'retry', happened_at FROM hearsay_events WHERE id % 200 = 0",
};

static void load_events(void)
{
    AUTO_DB struct db *db = fresh_database(DATABASE);
    run_sql_file(DATABASE, "tests/realm/characters.sql");
    must(schema_migrate(db, schema_latest()));
    must(db_begin(db));
    for (int guid = 1; guid <= BACKLOG_CHARACTERS; guid++)
        must(db_exec(
            db, "INSERT INTO characters (guid, name, race, class, level, online) VALUES (?, ?, ?, 1, 20, 1)",
            guid, format("Char%d", guid), guid % 2 ? 1 : 2));
    must(db_end(db, 0));
    given_a_backlog(db, EVENTS, EVENT_GAP);
}

static bool has_rows(struct db *server, const char *table, int64_t least)
{
    int64_t count;
    return db_query_int(server, &count, "SELECT COUNT(*) FROM " DATABASE ".?", db_name(table)) >= 0 &&
           count >= least;
}

static void fill(struct db *server)
{
    if (!has_rows(server, "hearsay_events", EVENTS))
        load_events();
    must_run("hearsay migrate && hearsay run --once");
    if (has_rows(server, "hearsay_pool_stuck", 1))
        return;
    for (int round = 0; round < 20; round++)
        must_run("HEARSAY_RUMOR_GOSSIP_EVERY=1s hearsay run --once && sleep 1");
    AUTO_DB struct db *db = open_database(DATABASE);
    for (size_t i = 0; i < COUNT_OF(more_rows); i++)
        must(db_exec_verbatim(db, more_rows[i]));
}

static void measure_feed(struct db *db, const char *company)
{
    samples times = {0};
    for (int i = 0; i < PROBES; i++) {
        usleep((useconds_t)(i * 7919 % 50000));
        must(db_exec(db, "INSERT INTO hearsay_events (kind, payload) VALUES ('logout', ?)",
                     format("{\"who\":%s,\"place\":%s}", character_json(9, "Char9", 1, true),
                            place_json(0, 0, 0, 0))));
        double began = milliseconds_now();
        while (*query_text(db, "SELECT id FROM hearsay_events WHERE state = 'pending' LIMIT 1"))
            usleep(1000);
        samples_add(&times, milliseconds_now() - began);
    }
    printf("An event is handled in %.0f ms at p50 and %.0f ms at p95, %s\n", percentile(times, 50),
           percentile(times, 95), company);
}

static void measure_feed_in_a_crowd(struct db *db)
{
    pid_t crowd[CROWD];
    for (size_t i = 0; i < CROWD; i++) {
        crowd[i] = fork();
        if (crowd[i] < 0)
            give_up("cannot fork: %s", strerror(errno));
        for (pid_t bench = getppid(); crowd[i] == 0; arena_reset(&test_arena)) {
            if (getppid() != bench)
                _exit(0);
            http_get(port, i % 2 ? "/api/status" : "/api/rumor/list", "");
            usleep(10000);
        }
    }
    measure_feed(db, format("with %d visitors who each ask 100 times a second", CROWD));
    for (size_t i = 0; i < CROWD; i++) {
        kill(crowd[i], SIGKILL);
        waitpid(crowd[i], NULL, 0);
    }
}

/* All that each page of site/ asks for when it is opened, one request after the other. */
static void measure_pages(struct db *db, const char *city)
{
    const char *const pages[][2] = {
        {"Admin", "/api/status /api/feed/list"},
        {"Now's board",
         "/api/status /api/bounty/list /api/grudge/ladder?limit=1 /api/rumor/list?limit=1 /api/incident/list?limit=1"},
        {"Only talk", "/api/status /api/feed/list?kind=chat"},
        {"Bounty board", "/api/bounty/list /api/bounty/hunters?limit=10 /api/bounty/list?all=1"},
        {"Grudges", "/api/grudge/ladder"},
        {"Wipes", "/api/incident/list"},
        {"A wipe",
         format("/api/incident/show?id=%s", query_text(db, "SELECT MAX(id) FROM hearsay_incidents"))},
        {"Characters", "/api/identity/search?text=ar1"},
        {"A character",
         "/api/whois?name=Char9 /api/relations?name=Char9 /api/beliefs?name=Char9 /api/grudge/show?name=Char9"},
        {"Rumors", "/api/rumor/list"},
        {"All facts", "/api/rumor/list?all=1"},
        {"A rumor",
         format("/api/rumor/trace?id=%s", query_text(db, "SELECT MAX(fact_id) FROM hearsay_beliefs"))},
        {"Bands", "/api/band/list"},
        {"A band",
         "/api/band/show?id=1 /api/whois?name=Char1 /api/whois?name=Char2 /api/whois?name=Char3 /api/whois?name=Char4 /api/whois?name=Char5"},
        {"Cities", "/api/city/list"},
        {city, format("/api/city/plot?name=%s", city)},
        {"Dialogue", "/api/dialogue/list"},
        {"Pool", "/api/pool/status /api/pool/stuck"},
        {"A match", "/api/pool/status /api/pool/log?id=1"},
        {"Metrics", "/metrics"},
    };
    for (size_t i = 0; i < COUNT_OF(pages); i++)
        measure_page(port, pages[i][0], pages[i][1]);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    isolate_from_real_settings();
    AUTO_DB struct db *server = open_database("mysql");
    const char *city = use_a_world("bench_web_world");
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DATABASE), 1);
    fill(server);
    must_run(format("hearsay city snapshot %s --force", city));

    AUTO_DB struct db *db = open_database(DATABASE);
    const char *const tables[] = {"events", "bounties", "grudges",  "incidents", "deaths",
                                  "facts",  "beliefs",  "requests", "commands"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        printf("%s %s%s", query_text(db, "SELECT COUNT(*) FROM ?", db_name(format("hearsay_%s", tables[i]))),
               tables[i], i + 1 < COUNT_OF(tables) ? ", " : ":\n");
    struct process sidecar = start_site(&port);
    measure_pages(db, city);
    measure_feed(db, "with no visitor");
    measure_feed_in_a_crowd(db);
    kill(sidecar.pid, SIGTERM);
    process_finish(sidecar);
    return 0;
}
