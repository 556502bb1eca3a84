/* The feed and the health of the pipe, as JSON. */
#pragma once

#include "core/db.h"

struct feed_filter {
    const char *state, *kind; /* NULL for any */
    int64_t after_id;
    int64_t limit;
};

/* The newest rows of hearsay_feed that match, oldest first. */
MUST_CHECK int feed_list(struct db *db, struct feed_filter filter, json_t **list);

/* Sets failed events back to pending: these, or with none given all of them. Returns how many.
 * If one of those given has not failed, nothing is changed. */
MUST_CHECK int feed_retry(struct db *db, id_list ids);

MUST_CHECK int feed_status(struct db *db, json_t **status);
