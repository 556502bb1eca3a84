/* What the real `hearsay run` costs: draining a backlog, and waiting for events. See docs/performance.md. */
#include "core/schema.h"
#include "tests/support/backlog.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { EVENTS = 20000, RUNS = 3, IDLE_SECONDS = 30 };
#define DATABASE "bench_chars"
#define EVENT_GAP INT64_C(250)

static struct db *preloaded_database(void)
{
    struct db *db = fresh_database(DATABASE);
    must(schema_migrate(db, schema_latest()));
    given_a_backlog(db, EVENTS, EVENT_GAP);
    return db;
}

struct cost {
    double seconds, statements, commits;
};

/* The server's own counters, so nothing that the sidecar sends can be missed. */
static struct cost server_totals(struct db *db)
{
    struct rows status;
    int64_t commits;
    must(db_query(db, &test_arena, &status, "SHOW GLOBAL STATUS LIKE 'Questions'"));
    must(db_query_int(db, &commits,
                      "SELECT COUNT FROM information_schema.INNODB_METRICS WHERE NAME = 'trx_rw_commits'"));
    return (struct cost){(double)clock_monotonic() / SECOND, row_real(status.items, 1), (double)commits};
}

static struct cost drain(const char *variables)
{
    AUTO_DB struct db *db = preloaded_database();
    must(db_exec(db, "SET GLOBAL innodb_monitor_enable = 'trx_rw_commits'"));
    struct cost before = server_totals(db);
    struct outcome run = shell(format("%s hearsay run --once", variables));
    struct cost after = server_totals(db);
    if (run.status != 0 || !text_equal(run.out, format("Events: %d done, 0 failed.\n", EVENTS)))
        give_up("the drain went wrong: %s%s", run.out, run.err);
    return (struct cost){after.seconds - before.seconds, after.statements - before.statements,
                         after.commits - before.commits};
}

static void print_cost(const char *label, struct cost cost)
{
    printf("  %-36s %6.0f events/s, %6.3f statements and %6.4f commits an event\n", label,
           EVENTS / cost.seconds, cost.statements / EVENTS, cost.commits / EVENTS);
}

static int by_seconds(const void *a, const void *b)
{
    return COMPARE(((const struct cost *)a)->seconds, ((const struct cost *)b)->seconds);
}

static void measure_drain(const char *what, const char *variables)
{
    printf("Draining %d events through %s\n", EVENTS, what);
    struct cost runs[RUNS];
    for (int i = 0; i < RUNS; i++)
        runs[i] = drain(variables);
    qsort(runs, RUNS, sizeof runs[0], by_seconds);
    print_cost("batches of 500 (median of 3)", runs[RUNS / 2]);
    AUTO_DB struct db *db = open_database(DATABASE);
    printf("  which left %s\n",
           query_text(db, "SELECT CONCAT((SELECT COUNT(*) FROM hearsay_bounties), ' bounties, ',"
                          " (SELECT COUNT(*) FROM hearsay_grudges), ' grudges, ',"
                          " (SELECT COUNT(*) FROM hearsay_incidents), ' incidents, ',"
                          " (SELECT COUNT(*) FROM hearsay_facts), ' facts and ',"
                          " (SELECT COUNT(*) FROM hearsay_beliefs), ' beliefs')"));
    struct cost singly = drain(format("%s HEARSAY_FEED_BATCH_SIZE=1", variables));
    print_cost("feed.batch_size = 1 (one run)", singly);
    printf("  ratio %.1f\n", singly.seconds / runs[RUNS / 2].seconds);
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
    int64_t start = clock_monotonic();
    for (int i = 0; i < WRITES; i++)
        if (write(file, page, sizeof page) < 0 || fsync(file) < 0)
            give_up("cannot probe the disk: %s", strerror(errno));
    printf("The database's disk takes %.2f ms for an fsync\n", (double)(clock_monotonic() - start) / WRITES);
    close(file);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    isolate_from_real_settings();
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DATABASE), 1);
    measure_fsync();
    measure_drain(
        "bounty, grudge and wipe",
        "HEARSAY_RUMOR_ENABLED=off HEARSAY_RELATION_ENABLED=off HEARSAY_BAND_ENABLED=off HEARSAY_MEMORY_ENABLED=off");
    measure_drain("every handler", "");
    measure_idle();
    return 0;
}
