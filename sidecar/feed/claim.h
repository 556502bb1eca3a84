/* Reading pending rows and marking them. There is no cursor and no locking read: ids commit out of
 * order, and a lock here would make the game wait. The mark is the fence instead. */
#pragma once

#include "pipeline/handler.h"

struct claimed_row {
    uint64_t id;
    int64_t at;
    const char *when; /* `at` as it is stored, which may be no valid time */
    const char *kind;
    const char *payload; /* NULL if too large to fetch */
    size_t length;
    bool applied; /* handled before, and set back to pending since */
    struct summary summary;
    enum audience audience;
    const char *fault; /* why it is being set aside, or NULL */
};

typedef LIST_OF(struct claimed_row) claim;

MUST_CHECK int claim_pending(struct db *db, struct arena *arena, const struct settings *settings,
                             int64_t limit, claim *rows);

/* Adds the sound rows to the batch's events, and gives each of the others its fault. */
void claim_parse(claim rows, struct batch *batch);

/* Marks each row done or failed, and adds it to hearsay_feed. -EAGAIN if any is no longer pending: the
 * transaction must not commit. */
MUST_CHECK int claim_mark(claim rows, struct batch *batch);

/* The time up to which every event has been handled. Returns 1 if any is pending. */
MUST_CHECK int claim_feed_time(struct db *db, const struct settings *settings, int64_t now,
                               int64_t *feed_time);
