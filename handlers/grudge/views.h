/* The grudge ladder, as JSON. */
#pragma once

#include "core/db.h"
#include "core/view.h"

/* By name: the grudges that this persona is part of on either side, or with 0 all of them. */
MUST_CHECK int grudge_list(struct db *db, uint64_t persona, json_t **list);

/* The most kills first. */
MUST_CHECK int grudge_ladder(struct db *db, struct view view, json_t **list);
