/* MySQL refuses a statement that names one temporary table twice. Each table therefore has spare twins,
 * which are filled for such a statement and stand in for the table. */
#pragma once

#include "core/db/db.h"

enum { TWINS = 3 };

/* They count from 1. */
const char *twin_name(struct arena *arena, const char *table, int twin);

db_rewriter twins_stand_in;
