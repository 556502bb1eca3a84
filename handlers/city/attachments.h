/* The game's side tables, and how their rows hang on a spawn. */
#pragma once

#include "handlers/city/table.h"

enum { MOST_ENDS = 2 };

struct attachment {
    const char *table;
    struct end {
        const char *column;      /* holds the spawn's guid... */
        bool negated;            /* ...or minus that... */
        const char *type_column; /* ...but only where this column, if named, holds one of `types` */
        unsigned types;          /* a bit for each */
    } ends[MOST_ENDS];
};

/* In the order in which they are restored. Ends with a NULL table. */
extern const struct attachment attachments[];

/* Waypoints hang on a path instead, which an addon row names. */
#define ADDON_TABLE "creature_addon"
#define ADDON_PATH "path_id"
#define WAYPOINT_TABLE "waypoint_data"
#define WAYPOINT_PATH "id"

/* Fails if the table lacks a column that the attachment goes by. */
MUST_CHECK int attachment_check(const struct attachment *attachment, const struct table *table);

struct spawn_refs {
    uint64_t guids[MOST_ENDS];
    size_t count;
};

/* The spawns that a row hangs on. The table has passed attachment_check. */
struct spawn_refs attachment_spawns(const struct attachment *attachment, const struct table *table,
                                    const struct row *row);

/* The world's rows that hang on any of these spawns. And those that have taken the place of a row of `then`.
 * If the world has no such table, `table` has no columns. */
MUST_CHECK int attachment_read(struct db *world, struct arena *arena, const struct attachment *attachment,
                               id_list guids, const struct table *then, struct table *table);

/* The same for the waypoints of the paths that these addon rows name. */
MUST_CHECK int waypoints_read(struct db *world, struct arena *arena, const struct table *addons,
                              struct table *table);

/* The paths that these addon rows name. */
id_list paths_of(struct arena *arena, const struct table *addons);
