/* What the real `hearsay run` costs while real workers hold many leases. See docs/figures.md. */
#include "pipeline/schema.h"
#include "pool/actions.h"
#include "tests/support/plans.h"
#include "tests/support/redis_server.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { MATCH_BOTS = 65, WORKER_BOTS = 40, MEASURED_SECONDS = 30, SETTLING_SECONDS = 3 };
#define DATABASE "bench_pool"

/* A game in SQL, since the script is not meant for this many: it holds every bot, accepts every order, and
 * shows each bot as waiting once it has been told to. */
static void play_game(struct db *db)
{
    static int64_t serial;
    must(db_exec(db, "REPLACE INTO hearsay_pool_pulse VALUES (1, 'bench', 50, UTC_TIMESTAMP(3))"));
    int64_t acked;
    must(db_query_int(db, &acked, "SELECT MAX(order_id) FROM hearsay_pool_acks"));
    must(db_exec(db,
                 "INSERT INTO hearsay_pool_acks (order_id, outcome, version)"
                 " SELECT id, 'accepted', version + 1 FROM hearsay_pool_orders WHERE id > ?",
                 acked));
    must(db_exec(
        db,
        "REPLACE INTO hearsay_pool_snapshots (bot, server, serial, state) SELECT n.bot, 'bench', ?, n.state"
        " FROM (SELECT l.bot, CONCAT('{\"health\":100,\"standing\":\"', IF(held, 'held', 'free'),"
        " '\",\"epoch\":', l.epoch, ',\"version\":', COALESCE(o.version + 1, l.version),"
        " IF(o.bot IS NULL, '', ',\"doing\":\"wait\"'), '}') AS state FROM hearsay_pool_leases l LEFT JOIN"
        " (SELECT bot, MAX(version) AS version FROM hearsay_pool_orders GROUP BY bot) o ON o.bot = l.bot) n"
        " LEFT JOIN hearsay_pool_snapshots s ON s.bot = n.bot WHERE NOT s.state <=> n.state",
        ++serial));
}

static void pulse_for(struct db *db, int seconds)
{
    for (int i = 0; i < seconds; i++) {
        must(db_exec(db, "UPDATE hearsay_pool_pulse SET written_at = UTC_TIMESTAMP(3)"));
        sleep(1);
    }
}

static int64_t number(struct db *db, const char *query)
{
    int64_t value;
    must(db_query_int(db, &value, query));
    return value;
}

static void measure(int bots, const char *redis_url)
{
    AUTO_DB struct db *db = fresh_database(DATABASE);
    must(schema_migrate(db, schema_latest()));
    for (int first = 1; first <= bots; first += MATCH_BOTS) {
        pb_plan *plan = walking_plan((uint32_t)first, MATCH_BOTS, 1);
        plan->stages[0]->task->kind = TASK(REST);
        plan->stages[0]->task->duration_ms = plan->stages[0]->task->limit_ms = HOUR;
        int64_t match;
        must(pool_queue_match(db, "rest", plan, 1, &match));
    }
    int workers = (bots + WORKER_BOTS - 1) / WORKER_BOTS;
    struct process sidecar = process_start(
        format("HEARSAY_POOL_ENABLED=on HEARSAY_POOL_SOCKET=$SCRATCH_DB/bench.sock HEARSAY_POOL_WORKERS=%d"
               " HEARSAY_POOL_MAX_BOTS=%d HEARSAY_POOL_MATCH_BOTS=%d HEARSAY_POOL_COMMANDS_PER_POLL=1000"
               " HEARSAY_REDIS_URL=%s exec hearsay run",
               workers, bots, MATCH_BOTS, redis_url));
    for (int64_t deadline = clock_monotonic() + 2 * MINUTE;
         number(db, "SELECT COUNT(*) FROM hearsay_pool_snapshots WHERE state LIKE '%wait%'") < bots;
         usleep(250000)) {
        if (clock_monotonic() > deadline)
            give_up("the bots did not all get their task: %s", process_errors_so_far(sidecar));
        play_game(db);
    }
    pulse_for(db, SETTLING_SECONDS);

    static const char last_epoch[] = "SELECT last_epoch FROM hearsay_pool_coordinator";
    int64_t epoch = number(db, last_epoch), began = clock_monotonic();
    double before = process_cpu_seconds(sidecar);
    pulse_for(db, MEASURED_SECONDS);
    double share = (process_cpu_seconds(sidecar) - before) * SECOND / (double)(clock_monotonic() - began);
    printf("%5d bots on %3d workers, %-13s %5.2f%% of a core, %5.1f MB; %d acting, %d leases lapsed\n", bots,
           workers, *redis_url ? "with Redis:" : "without:", 100 * share, process_megabytes(sidecar),
           (int)number(db, "SELECT COUNT(*) FROM hearsay_pool_leases WHERE state = 'acting'"),
           (int)(number(db, last_epoch) - epoch));
    kill(sidecar.pid, SIGTERM);
    process_finish(sidecar);
}

int main(void)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    isolate_from_real_settings();
    setenv("AC_CHARACTER_DATABASE_INFO", connection_to(DATABASE), 1);
    struct redis_server redis = {0};
    redis_server_start(&redis, "");
    printf("The whole sidecar, for %d s of heartbeats and turns:\n", MEASURED_SECONDS);
    for (int bots = 650; bots <= 6500; bots *= 10) {
        measure(bots, "");
        measure(bots, redis.url);
    }
    redis_server_stop(&redis);
    return 0;
}
