/* What can be done to a city. Each result is JSON: docs/reference/baselines.md has the keys. */
#pragma once

#include "handlers/city/baseline.h"
#include "pipeline/settings/settings.h"

/* The world's connection is opened when first needed; close it with db_close. */
struct city_context {
    struct db *db, *world;
    struct arena *arena;
    const struct settings *settings;
};

enum { NEWEST_BASELINE = 0, PREVIOUS_BASELINE = -1 };

/* Both run inside a transaction on context->db. Without `force` an existing baseline is -EEXIST. */
MUST_CHECK int city_snapshot(struct city_context *context, const struct city *city, bool force,
                             json_t **result);
MUST_CHECK int city_import(struct city_context *context, const char *path, bool force, json_t **result);

MUST_CHECK int city_export(struct city_context *context, const struct city *city, int64_t number,
                           const char *path, bool force, json_t **result);

struct restore_order {
    /* Each checks what the one before it does. Only the last writes. */
    enum { ONLY_COMPARE, DRY_RUN, BEFORE_ASKING, FOR_REAL } mode;
    int64_t number;
    const char *scratch;  /* a copy of `creature` to use instead, or NULL */
    bool exact;           /* also overwrite and delete rows, until the baseline's spawns are as they were */
    const json_t *agreed; /* the `overwrites` that the admin was shown, if any: others are refused */
};

MUST_CHECK int city_restore(struct city_context *context, const struct city *city, struct restore_order order,
                            json_t **result);

/* Where each spawn of the newest baseline stood, and what became of it and its path. Unlike a comparison by
 * city_restore it looks at nothing else, and so is quick. */
MUST_CHECK int city_plot(struct city_context *context, const struct city *city, json_t **result);

/* Each city, with its newest baseline if it has one. */
MUST_CHECK int city_overview(struct city_context *context, city_list cities, json_t **list);
