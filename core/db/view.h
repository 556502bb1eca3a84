/* Which part of a list is wanted, and for whom. The command line and the dashboard share the code that makes
 * their JSON, and differ only in this. */
#pragma once

#include "core/base.h"

#include <jansson.h>

struct view {
    /* A list that runs oldest first counts these from its newest. */
    int64_t limit, offset;

    /* Leaves out secrets, whispers, party chat and `.hs` lines. */
    bool is_public;
};

#define ADMIN_VIEW(most) ((struct view){.limit = (most)})
#define WHOLE_VIEW ADMIN_VIEW(INT64_MAX)

/* Cuts a list that was made whole down to the part that the view wants. */
void view_cut(struct view view, json_t *list);
