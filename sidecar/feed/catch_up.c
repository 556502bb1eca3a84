#include "sidecar/feed/catch_up.h"

#include "core/terminal.h"

/* A shorter backlog is gone before a bar could be read. */
enum { FEWEST_BATCHES = 4 };

/* In events handled by this process. There is one bar, and `goal` is 0 without it. */
static int64_t start, goal;

/* A failure only costs the bar: the next step meets the same trouble, and reports it. */
static int64_t count_pending(struct db *db)
{
    int64_t pending;
    int r = db_query_int(db, &pending, "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'");
    return r < 0 ? 0 : pending;
}

static void show_progress(const struct feed *feed, int64_t before, bool has_stepped)
{
    int64_t handled = feed_handled(feed), batch_size = feed_batch_size(feed->settings);
    if (!has_stepped || handled >= goal)
        goal = 0;
    if (!goal && handled - before >= batch_size && progress_is_visible()) {
        int64_t pending = count_pending(feed->db);
        start = before;
        goal = pending >= FEWEST_BATCHES * batch_size ? handled + pending : 0;
    }
    if (goal)
        progress_show("events", handled - start, goal - start);
    else
        progress_clear();
}

int catch_up_step(struct feed *feed, int64_t *rest)
{
    int64_t before = feed_handled(feed), began = clock_monotonic(), rate = feed->settings->feed_catch_up_rate;
    int r = feed_step(feed);
    show_progress(feed, before, r > 0);
    int64_t allotted = rate ? howmany((feed_handled(feed) - before) * SECOND, rate) : 0;
    int64_t spent = clock_monotonic() - began;
    *rest = MAX(allotted - spent, 0);
    return r;
}
