/* Fitting a baseline's tables to the columns that the world has now. */
#pragma once

#include "handlers/city/baseline.h"

/* If the baseline has id1 to id3 and `now` has id, converts it the way the game's own update did. */
void conform_entries(struct arena *arena, struct baseline *baseline, const struct table *now);

/* The rows of `then`, in the columns of `now`. Any column that is missing on either side, or has another
 * type, is an error that names it. With no rows, there is nothing to mismatch. */
MUST_CHECK int conform_table(struct arena *arena, const struct table *then, const struct table *now,
                             struct table *fitted);

/* For comparing only: narrows both to the columns that they share. */
void conform_loosely(struct arena *arena, const struct table *then, struct table *now, struct table *fitted);
