/* The raids that there are: the files of raids/, and the admin's own. docs/reference/stories.md has the
 * format. */
#pragma once

#include "knowledge/world/peoples.h"
#include "knowledge/world/world.h"
#include "pipeline/batch.h"

enum { MOST_RAIDER_KINDS = 5 };

struct host {
    const char *name;
    id_list raiders; /* entries */
    uint32_t leader;
};

struct raid {
    const char *file;
    const char *flaw; /* why the file cannot be used; then only `file` is set */
    const char *town;
    enum faction side;
    struct spot gate, camp; /* their map is the town's, which its baseline knows */
    int waves, wave_size;
    LIST_OF(struct host) hosts;
};

typedef LIST_OF(struct raid) raid_list;

/* A file of the admin's takes the place of ours for the same town. */
MUST_CHECK int raids_load(struct arena *arena, const struct settings *settings, raid_list *raids);

/* The mean of its raiders' levels. -ESRCH if one of its creatures will not do. */
MUST_CHECK int host_level(const struct world *world, const struct raid *raid, const struct host *host);
