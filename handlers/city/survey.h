/* A baseline held against the world: what became of each spawn, and which rows a restore would add. */
#pragma once

#include "handlers/city/baseline.h"

enum fate {
    INTACT,
    EDITED,   /* the same guid and entry, but moved or changed; left alone */
    MISSING,  /* a restore adds it */
    CONFLICT, /* its guid now belongs to another entry */
    ADDED,    /* in the box now, and not in the baseline */
    FATE_COUNT
};

struct finding {
    uint64_t guid;
    int64_t entry;
    enum fate fate;
    int64_t stranger;    /* the entry, in a conflict */
    struct text changes; /* the columns and side tables that differ or, once it is back, will; with commas */
};

struct survey {
    LIST_OF(struct finding) findings; /* the baseline's spawns in its order, then the added ones */
    LIST_OF(struct table) additions;  /* in an order that foreign keys allow */
    int64_t
        held_back; /* side rows of missing spawns that would also touch a stranger, or a spawn that is gone */
    bool world_updated;
};

/* Only reads; call it inside db_begin_consistent. With a `scratch` table, that stands in for `creature`
 * and the side tables are left out. The baseline may be converted to the world's form. */
MUST_CHECK int survey_city(struct db *world, struct arena *arena, struct baseline *baseline,
                           const char *scratch, struct survey *survey);

/* In the same transaction. */
MUST_CHECK int survey_restore(struct db *world, struct arena *arena, const struct survey *survey);

/* Fails if a restore could not be all or nothing. */
MUST_CHECK int survey_require_transactions(const struct survey *survey);
