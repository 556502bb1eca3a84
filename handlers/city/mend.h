/* What a restore writes to the world, table by table. */
#pragma once

#include "handlers/city/baseline.h"

struct overwrite {
    struct holder spawn;    /* the one that the row is, or hangs on */
    const struct row *now;  /* in the world */
    const struct row *then; /* in the baseline; NULL if the row is to be deleted */
};

struct mend {
    struct table added; /* has the columns of the overwritten rows too */
    LIST_OF(struct overwrite) overwrites;
};

/* In an order that foreign keys allow, with the spawns first. */
typedef LIST_OF(struct mend) mend_list;

/* Fails if a restore could not be all or nothing. */
MUST_CHECK int mends_require_transactions(mend_list mends);

/* Fails with the GRANTs that these writes need and the database user lacks. */
MUST_CHECK int mends_require_grants(struct db *world, struct arena *arena, mend_list mends);

/* Inside a transaction. */
MUST_CHECK int mends_apply(struct db *world, struct arena *arena, mend_list mends);

/* Each row that is overwritten or deleted, with the values that are lost: docs/reference/baselines.md has the
 * keys. */
json_t *mends_overwrites(struct arena *arena, mend_list mends);
