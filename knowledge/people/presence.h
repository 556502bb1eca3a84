/* What surrounds each human right now: the fresh rows of hearsay_presence. */
#pragma once

#include "core/clock.h"
#include "core/db/db.h"
#include "pipeline/event.h"

/* The script renews a row more often than this. */
#define PRESENCE_LIFETIME (10 * SECOND)

struct presence_row {
    struct event scene;  /* the human, their place and who is near */
    const char *weather; /* NULL if not known */
    int64_t combat_at, quest_text_at;
};

typedef LIST_OF(struct presence_row) presence_rows;

/* The row of `guid`, or with 0 everybody's, in order of guid. A row that cannot be read is passed over. */
MUST_CHECK int presence_rows_load(struct db *db, struct arena *arena, uint32_t guid, int64_t now,
                                  presence_rows *found);

/* Returns 1 and sets `scene` if the character has a fresh row, or else 0. */
MUST_CHECK int presence_of(struct db *db, struct arena *arena, uint32_t guid, int64_t now,
                           struct event *scene);
