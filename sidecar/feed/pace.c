#include "sidecar/feed/pace.h"

#include "core/heap.h"
#include "pipeline/state.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 10, IDLE_PROBES = 60, PROBES_REMEMBERED = 300, PROBES_APART_MICROSECONDS = 5000 };

/* The aim is 5% of the game's writes over twice the idle p95. Both are taken with a margin. */
#define LATE_FACTOR 1.6
#define TOLERATED_SHARE 0.025
#define ASSUMED_SHARE 0.25 /* until probes say otherwise */

#define LONGEST_REST (5 * SECOND)
#define IDLE_FIGURE_LIFETIME MINUTE

/* Our other threads insert a row now and then. A game inserts far more than this. */
#define OTHERS_MEMORY (10 * SECOND)
#define FEWEST_OTHERS 5

static const char probe_key[] = "feed.probe";

struct pace {
    const struct feed *feed;
    int64_t began_at, handled_before;
    int64_t others_total,
        others_counted_at; /* INSERTs by other connections; the time is 0 before the first */
    double others_lately;

    /* While there is a prober. */
    struct db *db;
    pthread_t prober;
    int64_t idle_measured_at;
    double late_after; /* in milliseconds */
    atomic_bool is_working, is_stopping;
    _Atomic double late_share;
};

struct pace *pace_new(const struct feed *feed)
{
    struct pace *pace = must_allocate(1, sizeof *pace);
    pace->feed = feed;
    pace->late_share = ASSUMED_SHARE;
    return pace;
}

/* In milliseconds. A write that fails has taken for ever. */
static double time_a_write(struct db *db)
{
    int64_t start = clock_microseconds();
    int r = db_exec(db, "UPDATE hearsay_state SET value = value + 1 WHERE name = ?", probe_key);
    return r < 0 ? INFINITY : (double)(clock_microseconds() - start) / 1000;
}

static void *probe(void *context)
{
    struct pace *pace = context;
    for (int probes = 20; !pace->is_stopping; usleep(PROBES_APART_MICROSECONDS)) {
        if (!pace->is_working)
            continue;
        double is_late = time_a_write(pace->db) > pace->late_after;
        probes = MIN(probes + 1, PROBES_REMEMBERED);
        pace->late_share = pace->late_share + (is_late - pace->late_share) / probes;
    }
    return NULL;
}

static int by_duration(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}

static int start_probing(struct pace *pace)
{
    double idle[IDLE_PROBES];
    TRY(state_set(pace->feed->db, probe_key, 0));
    TRY(db_open(&pace->feed->settings->realm_characters_database, PATIENCE_SECONDS, &pace->db));
    for (size_t i = 0; i < COUNT_OF(idle); i++) {
        usleep(PROBES_APART_MICROSECONDS);
        idle[i] = time_a_write(pace->db);
    }
    /* The slowest tenth of so few would be chance, or the wake of the last batch. */
    qsort(idle, COUNT_OF(idle), sizeof *idle, by_duration);
    pace->late_after = LATE_FACTOR * idle[IDLE_PROBES * 9 / 10];
    pace->idle_measured_at = clock_monotonic();
    pace->is_stopping = false;
    if (pthread_create(&pace->prober, NULL, probe, pace) != 0)
        db_close(&pace->db);
    return 0;
}

static void stop_probing(struct pace *pace)
{
    if (!pace->db)
        return;
    pace->is_stopping = true;
    pthread_join(pace->prober, NULL);
    db_close(&pace->db);
}

void pace_free(struct pace **pace)
{
    if (*pace)
        stop_probing(*pace);
    free(*pace);
    *pace = NULL;
}

static int count_others(struct pace *pace)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows all, own;
    TRY(db_query(pace->feed->db, &arena, &all, "SHOW GLOBAL STATUS LIKE 'Com_insert'"));
    TRY(db_query(pace->feed->db, &arena, &own, "SHOW SESSION STATUS LIKE 'Com_insert'"));
    int64_t now = clock_monotonic(), elapsed = now - pace->others_counted_at;
    int64_t total = all.count && own.count ? row_int(all.items, 1) - row_int(own.items, 1) : 0;
    bool is_recent = pace->others_counted_at && elapsed < OTHERS_MEMORY;
    pace->others_lately = is_recent ? pace->others_lately * exp(-(double)elapsed / OTHERS_MEMORY) +
                                          (double)(total - pace->others_total)
                                    : 0;
    pace->others_total = total;
    pace->others_counted_at = now;
    return 0;
}

int64_t pace_rest(int64_t worked, double late_share)
{
    double rest = (double)worked * (late_share / TOLERATED_SHARE - 1);
    return MIN(MAX(llround(rest), 0), LONGEST_REST);
}

void pace_begin(struct pace *pace)
{
    pace->began_at = clock_monotonic();
    pace->handled_before = feed_handled(pace->feed);
    pace->is_working = true;
}

/* A failure here only costs the measuring: the next step meets the same trouble, and reports it. */
int64_t pace_end(struct pace *pace, bool has_jobs_left)
{
    const struct feed *feed = pace->feed;
    int64_t worked = clock_monotonic() - pace->began_at;
    pace->is_working = false;
    bool is_behind =
        has_jobs_left || feed_handled(feed) - pace->handled_before >= feed_batch_size(feed->settings);
    bool must_pace = is_behind && count_others(pace) >= 0 && pace->others_lately >= FEWEST_OTHERS;
    if (!must_pace || clock_monotonic() - pace->idle_measured_at > IDLE_FIGURE_LIFETIME)
        stop_probing(pace);
    /* A rehearsal forks, which is not safe beside another thread. */
    if (must_pace && !pace->db && !feed->hunt.rehearse && start_probing(pace) >= 0)
        return 0;
    return must_pace ? pace_rest(worked, pace->late_share) : 0;
}
