/* The counts that `status` shows of tables that grow large. The script and the admin write them too, so a
 * running total would drift. One who asks often counts them ahead instead, in short steps, and then has only
 * the newest rows to count each time. */
#pragma once

#include "core/db/db.h"
#include "pipeline/handler.h"

/* The feed's own three, and then those that the built-in handlers declare. */
enum { DONE_EVENTS, DONE_COMMANDS, DROPPED_COMMANDS, FIRST_HANDLER_COUNT };
typedef LIST_OF(const struct count *) count_list;
count_list all_counts(struct arena *arena);

/* Zeroed, nothing has been counted. */
struct tally {
    struct {
        int64_t rows, up_to; /* so many have a key up to this */
    } of[32];                /* any further ones are counted whole each time */
};

/* Counts some more rows. Returns 1 if more are left. */
MUST_CHECK int tally_step(struct db *db, struct tally *tally);

/* What the tally has, and the rows that come after those. */
MUST_CHECK int tally_count(struct db *db, const struct tally *tally, size_t which, int64_t *count);
