/* The feed and the health of the pipe, as JSON. */
#pragma once

#include "core/db.h"
#include "core/view.h"

struct feed_filter {
    const char *state, *kind; /* NULL for any */
    int64_t after_id;
    struct view view;
};

/* The newest rows of hearsay_feed that match, oldest first. The public gets only
 * kinds of event that it may see, from among the newest 20,000, and no word of why one failed. */
MUST_CHECK int feed_list(struct db *db, struct feed_filter filter, json_t **list);

/* Sets failed events back to pending: these, or with none given all of them. Returns how many.
 * If one of those given has not failed, nothing is changed. */
MUST_CHECK int feed_retry(struct db *db, id_list ids);

/* Counting a million handled events takes a while. One who asks often keeps this, and only the newer ones are
 * counted each time. Zeroed, it covers none. It knows nothing of what is pruned later. */
struct event_tally {
    int64_t up_to, done;
};

MUST_CHECK int feed_tally(struct db *db, struct event_tally *tally);
MUST_CHECK int feed_status(struct db *db, struct event_tally tally, json_t **status);
