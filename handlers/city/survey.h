/* A baseline held against the world: what became of each spawn, and what a restore would write. */
#pragma once

#include "handlers/city/mend.h"

enum fate {
    INTACT,
    EDITED,   /* the same guid and entry, but moved or changed; only an exact restore puts it back */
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
    mend_list mends;
    int64_t held_back; /* side rows left alone, as they also touch a stranger or a spawn that is gone */
    bool world_updated;
};

enum survey_purpose {
    FOR_A_MAP, /* only spawns and their paths, which keys find, in the columns that both sides have */
    FOR_ADDING,
    FOR_EXACTNESS,
};

/* Only reads; call it inside db_begin_consistent. With a `scratch` table, that stands in for `creature`
 * and the side tables are left out. The baseline may be converted to the world's form. */
MUST_CHECK int survey_city(struct db *world, struct arena *arena, struct baseline *baseline,
                           enum survey_purpose purpose, const char *scratch, struct survey *survey);
