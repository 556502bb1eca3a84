#include "tests/bench/lib/drain.h"

#include "core/file.h"
#include "pipeline/schema.h"

#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

void prepare_to_drain(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    isolate_from_real_settings();
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DRAIN_DATABASE), 1);
}

struct db *empty_feed(void)
{
    struct db *db = fresh_database(DRAIN_DATABASE);
    must(schema_migrate(db, schema_latest()));
    return db;
}

void fall_behind(struct db *db, int events)
{
    given_a_backlog(db, events, SECOND / 4);
}

struct totals {
    double milliseconds, statements, commits, rows, own_microseconds;
};

static double microseconds_in(struct timeval time)
{
    return (double)time.tv_sec * 1e6 + (double)time.tv_usec;
}

/* The server's own counters, so nothing that the program sends can be missed. */
static struct totals totals_now(struct db *db)
{
    double now = milliseconds_now();
    int64_t commits;
    must(db_query_int(db, &commits,
                      "SELECT COUNT FROM information_schema.INNODB_METRICS WHERE NAME = 'trx_rw_commits'"));
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return (struct totals){now, (double)sum_of_status(db, "GLOBAL", "^Questions$"), (double)commits,
                           (double)sum_of_status(db, "GLOBAL", "^Innodb_rows_(inserted|updated|deleted)$"),
                           microseconds_in(children.ru_utime) + microseconds_in(children.ru_stime)};
}

/* getrusage() would count what we held when we forked it. */
double peak_megabytes_of(struct process process)
{
    for (double peak = 0;;) {
        AUTO_ARENA struct arena arena = {0};
        char *status;
        usleep(10000);
        must(file_read_text(&arena, arena_printf(&arena, "/proc/%d/status", process.pid), 1 << 16, &status));
        const char *line = strstr(status, "VmHWM:");
        if (!line)
            return peak;
        peak = strtod(line + strlen("VmHWM:"), NULL) * 1024 / 1e6;
    }
}

static int64_t count_unhandled(struct db *db)
{
    int64_t count;
    must(
        db_query_int(db, &count, "SELECT COUNT(*) FROM hearsay_events WHERE state IN ('pending', 'failed')"));
    return count;
}

void time_drain(struct db *db, const char *command, struct drains *drains)
{
    double events = (double)count_unhandled(db);
    must(db_exec(db, "SET GLOBAL innodb_monitor_enable = 'trx_rw_commits'"));
    struct totals before = totals_now(db);
    struct process process = process_start(format("exec env %s", command));
    samples_add(&drains->peak_megabytes, peak_megabytes_of(process));
    struct outcome run = process_finish(process);
    struct totals after = totals_now(db);
    if (run.status != 0 || count_unhandled(db))
        give_up("`%s` did not handle every event: %s%s", command, run.out, run.err);

    samples_add(&drains->microseconds, 1000 * (after.milliseconds - before.milliseconds) / events);
    samples_add(&drains->statements, (after.statements - before.statements) / events);
    samples_add(&drains->commits, (after.commits - before.commits) / events);
    samples_add(&drains->rows, (after.rows - before.rows) / events);
    samples_add(&drains->own_microseconds, (after.own_microseconds - before.own_microseconds) / events);
}
