/* The feed and the health of the pipe, as JSON. */
#pragma once

#include "core/db/catalog.h"
#include "pipeline/tally.h"

struct feed_filter {
    const char *state, *kind; /* NULL for any */
    int64_t after_id;
    struct view view;
};

/* The newest rows of hearsay_feed that match, oldest first. The public gets only
 * kinds of event that it may see, from among the newest 20,000, and no word of why one failed. */
MUST_CHECK int feed_list(struct db *db, const struct settings *settings, struct feed_filter filter,
                         struct catalog *catalog);

/* Sets failed events back to pending: these, or with none given all of them. Returns how many.
 * If one of those given has not failed, nothing is changed. */
MUST_CHECK int feed_retry(struct db *db, id_list ids);

MUST_CHECK int feed_status(struct db *db, const struct settings *settings, struct tally tally,
                           json_t **status);
