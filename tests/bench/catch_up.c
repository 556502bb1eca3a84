/* What a catch-up does to the game, whose INSERTs share the server and the table. See docs/figures.md. */
#include "tests/bench/lib/drain.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { IDLE_INSERTS = 500, INSERTS_APART_MICROSECONDS = 10000, MOST_INSERTS = 30000 };

static const struct {
    const char *name;
    const char *variables; /* NULL for no sidecar and no backlog */
} states[] = {
    {"idle", NULL},
    {"catching up", ""},
    {"feed.batch_size = 5000", "HEARSAY_FEED_BATCH_SIZE=5000"},
};

struct waits {
    samples p50, p95, worst, seconds;
};

/* Beliefs are pruned once the backlog is gone. That walk starts again from 0 when it has been round. */
static bool has_caught_up(struct db *db)
{
    int64_t is_done;
    must(db_query_int(db, &is_done, "SELECT value = 0 FROM hearsay_state WHERE name = 'rumor.prune'"));
    return is_done;
}

/* As the game's queue sends them: one connection, and each a transaction of its own. */
static samples time_inserts(struct db *game, bool is_idle)
{
    const char *payload = kill_json(bot("Brom"), creature(7, "Rat", 0, 1), place_json(0, 0, 0, 0));
    samples times = {0};
    for (int i = 0; !has_caught_up(game) && (!is_idle || i < IDLE_INSERTS); i++) {
        if (i == MOST_INSERTS)
            give_up("the sidecar does not catch up");
        usleep(INSERTS_APART_MICROSECONDS);
        double start = milliseconds_now();
        must(db_exec(game, "INSERT INTO hearsay_events (kind, payload, dedupe_key) VALUES ('kill', ?, ?)",
                     payload, format("game-%d", i)));
        samples_add(&times, milliseconds_now() - start);
    }
    return times;
}

static void measure(const char *variables, struct waits *waits)
{
    AUTO_DB struct db *game = empty_feed();
    fall_behind(game, variables ? USUAL_BACKLOG : 0);
    /* Until the server has written the backlog out, it is not idle. */
    must(db_exec(game, "FLUSH TABLES hearsay_events FOR EXPORT"));
    must(db_exec(game, "UNLOCK TABLES"));
    struct process sidecar = {0};
    if (variables)
        sidecar = process_start(format("%s exec hearsay run", variables));

    double start = milliseconds_now();
    samples times = time_inserts(game, !variables);
    samples_add(&waits->seconds, (milliseconds_now() - start) / SECOND);
    samples_add(&waits->p50, percentile(times, 50));
    samples_add(&waits->p95, percentile(times, 95));
    samples_add(&waits->worst, percentile(times, 100));
    if (variables) {
        kill(sidecar.pid, SIGTERM);
        process_finish(sidecar);
    }
}

int main(void)
{
    prepare_to_drain();
    struct waits waits[COUNT_OF(states)] = {0};
    for (int run = 0; run < DRAIN_RUNS; run++)
        for (size_t state = 0; state < COUNT_OF(states); state++)
            measure(states[state].variables, &waits[state]);

    printf("The game's INSERT while %d events are caught up with; medians of %d\n", USUAL_BACKLOG,
           DRAIN_RUNS);
    for (size_t state = 0; state < COUNT_OF(states); state++) {
        const struct waits *its = &waits[state];
        printf("  %-26s p50 %.2f ms, p95 %.2f ms (%.2f times), worst %.1f ms; for %.1f s\n",
               states[state].name, percentile(its->p50, 50), percentile(its->p95, 50),
               percentile(its->p95, 50) / percentile(waits[0].p95, 50), percentile(its->worst, 50),
               percentile(its->seconds, 50));
    }
    return 0;
}
