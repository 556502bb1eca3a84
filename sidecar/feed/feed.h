/* The consumer of hearsay_events. Only the leader runs one. */
#pragma once

#include "knowledge/world/cache.h"
#include "pipeline/handler.h"

struct feed {
    struct db *db;
    const struct settings *settings;

    struct world_cache *world_cache; /* or NULL, to know nothing of the world */

    int64_t rewrite_steps; /* taken since no history was being rewritten */

    /* While a row is being hunted that spoils its whole batch. */
    struct {
        int64_t batch_size; /* 0 when there is no hunt */
        uint64_t last_suspect;
        bool rehearse; /* the row may crash us, so a child process tries each batch first */
    } hunt;

    struct {
        int64_t done, failed, requests;
        int64_t splits; /* batches that had to be halved; none on clean input */
    } counts;
};

static inline int64_t feed_handled(const struct feed *feed)
{
    return feed->counts.done + feed->counts.failed;
}

/* feed.batch_size, or less under feed.catch_up_rate, so that the load is even and no rest is long. */
int64_t feed_batch_size(const struct settings *settings);

/* Handles one batch in one transaction, after a step of any rewrite. Returns 0 if there was nothing to do,
 * else
 * 1. After an error the batch has changed nothing, or, if the connection was lost, perhaps everything: the
 * next claim tells which. */
MUST_CHECK int feed_step(struct feed *feed);

/* After a transaction has been rolled back. If a handler was at fault, that is recorded and this returns 1:
 * from now on the handler is behind, so the same work will succeed without it. Otherwise it returns
 * `outcome`. */
MUST_CHECK int feed_blame(const struct feed *feed, const struct failures *failures, int outcome);

/* Call when the last leader did not stop cleanly: what killed it may be in the next batch. */
void feed_expect_crash(struct feed *feed);
