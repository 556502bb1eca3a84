/* What the real `hearsay run` costs beside two baselines: draining a backlog, and waiting for events.
 * See docs/figures.md. */
#include "pipeline/control.h"
#include "sidecar/feed/claim.h"
#include "tests/bench/lib/drain.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { IDLE_SECONDS = 30 };

enum contender { FLOOR, USUAL_WAY, THREE_MECHANICS, EVERY_HANDLER, IN_LARGE_BATCHES, CONTENDERS };

static const struct {
    const char *name, *command;
} contenders[CONTENDERS] = {
    [FLOOR] = {"the floor", "bench-feed --floor"},
    [USUAL_WAY] = {"the usual way", "/usr/bin/python3 tests/bench/usual_way.py " DRAIN_DATABASE},
    [THREE_MECHANICS] = {"bounty, grudge and wipe", WITH_THREE_MECHANICS},
    [EVERY_HANDLER] = {"every handler", WITH_EVERY_HANDLER},
    [IN_LARGE_BATCHES] = {"the three, 5,000 a batch", "HEARSAY_FEED_BATCH_SIZE=5000 " WITH_THREE_MECHANICS},
};

/* The feed's own claim and mark, with nothing between them: not even the payloads are parsed. */
static void be_the_floor(void)
{
    struct settings settings;
    settings_set_defaults(&test_arena, &settings);
    AUTO_DB struct db *db = open_database(DRAIN_DATABASE);
    for (;;) {
        AUTO_ARENA struct arena arena = {0};
        struct batch batch = {.db = db, .arena = &arena};
        claim rows;
        must(claim_pending(db, &arena, &settings, settings.feed_batch_size, &rows));
        if (!rows.count)
            return;
        must(db_begin(db));
        must(control_now(db, &batch.now));
        must(db_end(db, claim_mark(rows, &batch)));
    }
}

/* A checksum of the mechanics' rows, without the times, which start from the run's own clock. */
static uint64_t digest_of_mechanics(struct db *db)
{
    static const struct {
        const char *columns, *rows;
    } tables[] = {
        {"id, entry, state, copper, collected_by, paid", "hearsay_bounties"},
        {"event_id, target_guid, copper", "hearsay_commands WHERE copper > 0"},
        {"killer, victim, kills, rung, avenged", "hearsay_grudges"},
        {"event_id, persona, killer, onlookers", "hearsay_deaths"},
    };
    uint64_t digest = 0;
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        int64_t sum;
        must(db_query_int(
            db, &sum,
            format("SELECT SUM(CRC32(CONCAT_WS('|', %s))) FROM %s", tables[i].columns, tables[i].rows)));
        digest = 31 * digest + (uint64_t)sum;
    }
    return digest;
}

static void print_drains(const char *name, const struct drains *drains)
{
    samples times = drains->microseconds;
    printf("  %-24s %8.0f %6.0f to %-6.0f %10.3f %8.4f %6.1f %8.0f\n", name, 1e6 / percentile(times, 50),
           1e6 / percentile(times, 100), 1e6 / percentile(times, 1), percentile(drains->statements, 50),
           percentile(drains->commits, 50), percentile(drains->rows, 50),
           percentile(drains->own_microseconds, 50));
}

/* In turns, so that a slow minute of the machine's is not one contender's alone. */
static void measure_drains(void)
{
    struct drains drains[CONTENDERS] = {0};
    uint64_t digests[CONTENDERS];
    for (int run = 0; run < DRAIN_RUNS; run++) {
        for (size_t i = 0; i < CONTENDERS; i++) {
            AUTO_DB struct db *db = empty_feed();
            fall_behind(db, USUAL_BACKLOG);
            time_drain(db, contenders[i].command, &drains[i]);
            digests[i] = digest_of_mechanics(db);
        }
        for (size_t i = THREE_MECHANICS; i < CONTENDERS; i++)
            if (digests[i] != digests[USUAL_WAY])
                give_up("%s: the bounties, gold, grudges or deaths differ from the usual way's",
                        contenders[i].name);
    }

    printf("Draining %d events, medians of %d. The last four columns are for one event.\n", USUAL_BACKLOG,
           DRAIN_RUNS);
    printf("  %-24s %8s %-16s %10s %8s %6s %8s\n", "", "events/s", "     range", "statements", "commits",
           "rows", "own µs");
    double times[CONTENDERS];
    for (size_t i = 0; i < CONTENDERS; i++) {
        print_drains(contenders[i].name, &drains[i]);
        times[i] = percentile(drains[i].microseconds, 50);
    }
    for (size_t i = THREE_MECHANICS; i < CONTENDERS; i++)
        printf("  %s: %.1f times the usual way, %.0f%% of the floor\n", contenders[i].name,
               times[USUAL_WAY] / times[i], 100 * times[FLOOR] / times[i]);
}

static void measure_idle(void)
{
    struct process sidecar = process_start("exec hearsay run");
    sleep(2);
    double before = process_cpu_seconds(sidecar);
    sleep(IDLE_SECONDS);
    printf("Idle for %d s: %.2f%% of a core, %.1f MB resident\n", IDLE_SECONDS,
           100 * (process_cpu_seconds(sidecar) - before) / IDLE_SECONDS, process_megabytes(sidecar));
    kill(sidecar.pid, SIGTERM);
    process_finish(sidecar);
}

static void measure_fsync(void)
{
    enum { WRITES = 200 };
    int file = open(format("%s/fsync-probe", getenv("SCRATCH_DB")), O_WRONLY | O_CREAT | O_TRUNC, 0600);
    static const char page[4096];
    double start = milliseconds_now();
    for (int i = 0; i < WRITES; i++)
        if (write(file, page, sizeof page) < 0 || fsync(file) < 0)
            give_up("cannot probe the disk: %s", strerror(errno));
    printf("The database's disk takes %.2f ms for an fsync\n", (milliseconds_now() - start) / WRITES);
    close(file);
}

int main(int argc, char **argv)
{
    prepare_to_drain();
    if (argc > 1 && text_equal(argv[1], "--floor")) {
        be_the_floor();
        return 0;
    }
    measure_fsync();
    measure_drains();
    measure_idle();
    return 0;
}
