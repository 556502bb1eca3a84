/* A city as it stood: its spawns, and the rows that hang on them. */
#pragma once

#include "core/string_list.h"
#include "handlers/city/table.h"
#include "knowledge/world/city_box.h"

#define SPAWN_TABLE "creature"

/* Who holds a guid: a creature entry, or nobody. */
#define VACANT INT64_C(-1)

struct holder {
    uint64_t guid;
    int64_t entry;
};

typedef LIST_OF(struct holder) holder_list;

struct baseline {
    struct city city;
    int64_t taken_at;
    const char *updates; /* stands for the world's `updates` table */
    struct table spawns;
    LIST_OF(struct table) side_tables; /* those that have rows */
    string_list covered;               /* the side tables that the snapshot looked at, with rows or without */
    holder_list neighbours;            /* spawns outside the box that share a side row with one inside */
};

/* From one consistent read. */
MUST_CHECK int baseline_capture(struct db *world, struct arena *arena, const struct city *city,
                                struct baseline *baseline);

/* One with no rows if the baseline has none. */
const struct table *baseline_side_table(const struct baseline *baseline, const char *name);

/* Whether it says which rows of this side table the city had, even if those are none. */
bool baseline_covers(const struct baseline *baseline, const char *name);

/* The guid and entry of each row of a `creature` table, in either of its forms. */
MUST_CHECK int holders_of(struct arena *arena, const struct table *spawns, holder_list *holders);

/* From guid to holder. */
struct map holders_by_guid(struct arena *arena, holder_list holders);
int64_t entry_at(const struct map *holders, uint64_t guid);

/* From `creature`, or a copy of it. */
MUST_CHECK int spawns_in_city(struct db *world, struct arena *arena, const char *table,
                              const struct city *city, struct table *spawns);
MUST_CHECK int spawns_with_guids(struct db *world, struct arena *arena, const char *table, id_list guids,
                                 struct table *spawns);

MUST_CHECK int updates_fingerprint(struct db *world, struct arena *arena, const char **fingerprint);
