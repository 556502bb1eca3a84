#include "sidecar/feed/catch_up.h"

#include "core/terminal.h"

/* A shorter backlog is gone before a bar could be read. */
enum { FEWEST_BATCHES = 4 };

/* In events handled by this process. There is one bar, and `goal` is 0 without it. */
static int64_t start, goal;

static int64_t handled_by(const struct feed *feed)
{
    return feed->counts.done + feed->counts.failed;
}

/* A failure only costs the bar: the next step meets the same trouble, and reports it. */
static int64_t count_pending(struct db *db)
{
    int64_t pending;
    int r = db_query_int(db, &pending, "SELECT COUNT(*) FROM hearsay_events WHERE state = 'pending'");
    return r < 0 ? 0 : pending;
}

int feed_step_with_progress(struct feed *feed)
{
    int64_t before = handled_by(feed), batch_size = feed->settings->feed_batch_size;
    int r = feed_step(feed);
    int64_t handled = handled_by(feed);
    if (r <= 0 || handled >= goal)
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
    return r;
}
