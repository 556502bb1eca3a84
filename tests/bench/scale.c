/* Whether an event costs more, in time or memory, behind many handled rows or in a long backlog.
 * See docs/figures.md. */
#include "pipeline/table_guard.h"
#include "tests/bench/lib/drain.h"
#include "tests/bench/lib/realm.h"

#include <stdio.h>

enum { KEPT = 5000000 };
#define SHELF "bench_shelf"

enum situation { USUAL, MANY_KEPT, LONG_BACKLOG, SITUATIONS };

/* The tables that grow with the events kept. Facts and beliefs last days, whatever is kept. */
static const char *const kept_tables[] = {"hearsay_events", "hearsay_deaths", "hearsay_grudges"};

/* Copies of a real drain's rows, from 13 days ago up to yesterday, so that none is due for pruning. */
static void shelve_copies(struct db *shelf, int first)
{
    struct sql long_ago = sql_new(shelf, &test_arena);
    sql_add(&long_ago, "UTC_TIMESTAMP(3) - INTERVAL 1 DAY - INTERVAL (? - id) * ? MICROSECOND", KEPT - first,
            12 * DAY * 1000 / KEPT);
    must(db_exec(shelf,
                 "INSERT INTO hearsay_events (happened_at, kind, payload, state, dedupe_key, applied)"
                 " SELECT ?, kind, payload, 'done', CONCAT('kept-', ? + id), TRUE"
                 " FROM " DRAIN_DATABASE ".hearsay_events",
                 long_ago, first));
#define AS_THEY_ARE \
    "map, instance, zone, x, y, z, place, persona, victim, bot, party_id, party_size, cause, killer, culprit, onlookers"
    must(db_exec(
        shelf,
        "INSERT INTO hearsay_deaths (id, event_id, incident_id, happened_at, recorded_at, " AS_THEY_ARE ")"
        " SELECT ? + id, ? + event_id, 0, ?, recorded_at, " AS_THEY_ARE " FROM " DRAIN_DATABASE
        ".hearsay_deaths",
        first, first, long_ago));
}

/* It bypasses the binary log, which would take another 6 GB. */
static void shelve_handled_rows(void)
{
    AUTO_DB struct db *shelf = fresh_database(SHELF), *db = empty_feed();
    fall_behind(db, USUAL_BACKLOG);
    time_drain(db, WITH_THREE_MECHANICS, &(struct drains){0});
    for (size_t i = 0; i < COUNT_OF(kept_tables); i++)
        must(db_exec(shelf, "CREATE TABLE ? LIKE " DRAIN_DATABASE ".?", db_name(kept_tables[i]),
                     db_name(kept_tables[i])));
    must(db_exec(shelf, "SET sql_log_bin = 0"));
    for (int first = 0; first < KEPT; first += USUAL_BACKLOG)
        shelve_copies(shelf, first);
    /* After so many events, everyone has killed nearly everyone. */
    must(db_exec(
        shelf,
        "INSERT INTO hearsay_grudges (killer, victim, kills, rung, avenged, first_at, last_at)"
        " SELECT a.persona, b.persona, 4, 4, FALSE, UTC_DATE() - INTERVAL 9 DAY, UTC_DATE() - INTERVAL 1 DAY"
        " FROM " DRAIN_DATABASE ".hearsay_characters a"
        " JOIN " DRAIN_DATABASE ".hearsay_characters b ON a.guid <> b.guid ORDER BY 1, 2"));
}

static void swap_with_shelf(struct db *db)
{
    for (size_t i = 0; i < COUNT_OF(kept_tables); i++) {
        struct db_value table = db_name(kept_tables[i]);
        must(db_exec(db, "RENAME TABLE ? TO aside, " SHELF ".? TO ?, aside TO " SHELF ".?", table, table,
                     table, table));
    }
    must(table_guard_record(db)); /* or the drain would first wait out what looks like a restore */
}

static void drain_in(enum situation situation, const char *command, struct drains *drains)
{
    AUTO_DB struct db *db = empty_feed();
    int64_t last_kept_death;
    if (situation == MANY_KEPT)
        swap_with_shelf(db);
    must_run(command); /* the chronicle reads the realm's history once, at its first start */
    must(db_query_int(db, &last_kept_death, "SELECT MAX(id) FROM hearsay_deaths"));
    fall_behind(db, situation == LONG_BACKLOG ? 10 * USUAL_BACKLOG : USUAL_BACKLOG);
    time_drain(db, command, drains);
    if (situation == MANY_KEPT) {
        /* They would fall among the next run's. */
        must(db_exec(db, "DELETE FROM hearsay_deaths WHERE id > ?", last_kept_death));
        swap_with_shelf(db);
    }
}

static void measure(const char *handlers, const char *command)
{
    static const char *const names[SITUATIONS] = {"20,000 pending", "with 5 million kept", "200,000 pending"};
    struct drains drains[SITUATIONS] = {0};
    for (int run = 0; run < DRAIN_RUNS; run++)
        for (enum situation situation = USUAL; situation < SITUATIONS; situation++)
            drain_in(situation, command, &drains[situation]);

    printf("Through %s, medians of %d\n", handlers, DRAIN_RUNS);
    for (enum situation situation = USUAL; situation < SITUATIONS; situation++) {
        samples times = drains[situation].microseconds;
        printf("  %-20s %4.0f µs an event (%.0f to %.0f), %.2f times; %.1f rows; at most %.1f MB\n",
               names[situation], percentile(times, 50), percentile(times, 1), percentile(times, 100),
               percentile(times, 50) / percentile(drains[USUAL].microseconds, 50),
               percentile(drains[situation].rows, 50), percentile(drains[situation].peak_megabytes, 50));
    }
}

int main(void)
{
    prepare_to_drain();
    shelve_handled_rows();
    measure("bounty, grudge and wipe", WITH_THREE_MECHANICS);
    measure("every handler", WITH_EVERY_HANDLER);
    AUTO_DB struct db *emptied = fresh_database(SHELF);
    return 0;
}
