/* Whether an event costs more, in time or memory, behind many handled rows or in a long backlog.
 * See docs/performance.md. */
#include "tests/bench/lib/drain.h"

#include <stdio.h>

enum { KEPT = 5000000 };
#define SHELF "bench_shelf"

enum situation { USUAL, MANY_KEPT, LONG_BACKLOG, SITUATIONS };

/* Copies of real payloads, spread over the 13 days before, so that none is due for pruning. They bypass the
 * binary log, which would take another 5 GB. */
static void shelve_handled_rows(void)
{
    AUTO_DB struct db *shelf = fresh_database(SHELF), *db = empty_feed();
    fall_behind(db, USUAL_BACKLOG);
    must(db_exec(shelf, "CREATE TABLE hearsay_events LIKE " DRAIN_DATABASE ".hearsay_events"));
    must(db_exec(shelf, "SET sql_log_bin = 0"));
    for (int first = 0; first < KEPT; first += USUAL_BACKLOG)
        must(db_exec(shelf,
                     "INSERT INTO hearsay_events (happened_at, kind, payload, state, dedupe_key, applied)"
                     " SELECT UTC_TIMESTAMP(3) - INTERVAL (? - id) * ? MICROSECOND, kind, payload, 'done',"
                     " CONCAT('kept-', ? + id), TRUE FROM " DRAIN_DATABASE ".hearsay_events",
                     KEPT - first, 13 * DAY * 1000 / KEPT, first));
}

static void drain_in(enum situation situation, const char *command, struct drains *drains)
{
    AUTO_DB struct db *db = empty_feed();
    if (situation == MANY_KEPT) {
        must(db_exec(db, "DROP TABLE hearsay_events"));
        must(db_exec(db, "RENAME TABLE " SHELF ".hearsay_events TO hearsay_events"));
    }
    fall_behind(db, situation == LONG_BACKLOG ? 10 * USUAL_BACKLOG : USUAL_BACKLOG);
    time_drain(db, command, drains);
    if (situation == MANY_KEPT)
        must(db_exec(db, "RENAME TABLE hearsay_events TO " SHELF ".hearsay_events"));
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
