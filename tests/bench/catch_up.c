/* What a catch-up does to the game, whose INSERTs share the server and the table. See docs/performance.md. */
#include "tests/bench/lib/drain.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* The backlog outlasts the INSERTs, so each of them meets a sidecar that is at work. */
enum { INSERTS = 500, INSERTS_APART_MICROSECONDS = 10000, BACKLOG = 3 * USUAL_BACKLOG };

static const struct {
    const char *name, *variables;
    int backlog;
} states[] = {
    {"idle", "", 0},
    {"catching up at full speed", "", BACKLOG},
    {"feed.batch_size = 5000", "HEARSAY_FEED_BATCH_SIZE=5000", BACKLOG},
    {"feed.catch_up_rate = 1000", "HEARSAY_FEED_CATCH_UP_RATE=1000", USUAL_BACKLOG},
    {"feed.catch_up_rate = 200", "HEARSAY_FEED_CATCH_UP_RATE=200", USUAL_BACKLOG},
};

struct waits {
    samples p50, p95, worst, events_a_second;
};

static double count_done(struct db *db)
{
    int64_t done;
    must(db_query_int(db, &done, "SELECT COUNT(*) FROM hearsay_events WHERE state = 'done'"));
    return (double)done;
}

/* As the game's queue sends them: one connection, and each a transaction of its own. */
static samples time_inserts(struct db *game)
{
    const char *payload = kill_json(bot("Brom"), creature(7, "Rat", 0, 1), place_json(0, 0, 0, 0));
    samples times = {0};
    for (int i = 0; i < INSERTS; i++) {
        usleep(INSERTS_APART_MICROSECONDS);
        double start = milliseconds_now();
        must(db_exec(game, "INSERT INTO hearsay_events (kind, payload, dedupe_key) VALUES ('kill', ?, ?)",
                     payload, format("game-%d", i)));
        samples_add(&times, milliseconds_now() - start);
    }
    return times;
}

static void measure(size_t state, struct waits *waits)
{
    AUTO_DB struct db *game = empty_feed();
    fall_behind(game, states[state].backlog);
    /* Until the server has written the backlog out, it is not idle. */
    must(db_exec(game, "FLUSH TABLES hearsay_events FOR EXPORT"));
    must(db_exec(game, "UNLOCK TABLES"));
    struct process sidecar = {0};
    if (states[state].backlog)
        sidecar = process_start(format("%s exec hearsay run", states[state].variables));
    sleep(1);

    double done = count_done(game), start = milliseconds_now();
    samples times = time_inserts(game);
    double seconds = (milliseconds_now() - start) / SECOND, done_after = count_done(game);
    if (sidecar.pid) {
        kill(sidecar.pid, SIGTERM);
        process_finish(sidecar);
        if (done_after == done || done_after >= states[state].backlog)
            give_up("the sidecar was not catching up all the while");
    }
    samples_add(&waits->p50, percentile(times, 50));
    samples_add(&waits->p95, percentile(times, 95));
    samples_add(&waits->worst, percentile(times, 100));
    samples_add(&waits->events_a_second, (done_after - done) / seconds);
}

int main(void)
{
    prepare_to_drain();
    struct waits waits[COUNT_OF(states)] = {0};
    for (int run = 0; run < DRAIN_RUNS; run++)
        for (size_t state = 0; state < COUNT_OF(states); state++)
            measure(state, &waits[state]);

    printf("The game's INSERT, %d times; medians of %d\n", INSERTS, DRAIN_RUNS);
    for (size_t state = 0; state < COUNT_OF(states); state++) {
        const struct waits *its = &waits[state];
        printf("  %-26s p50 %.2f ms, p95 %.2f ms (%.1f times), worst %.1f ms; %.0f events/s\n",
               states[state].name, percentile(its->p50, 50), percentile(its->p95, 50),
               percentile(its->p95, 50) / percentile(waits[0].p95, 50), percentile(its->worst, 50),
               percentile(its->events_a_second, 50));
    }
    return 0;
}
