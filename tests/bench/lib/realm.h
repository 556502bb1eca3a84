/* What the benchmarks of a whole realm share. */
#pragma once

#include "pipeline/settings/settings.h"
#include "tests/support/support.h"

void must_run(const char *command);

/* Points hearsay at the real game data if there is any, or else at the made-up world, which it loads into
 * this database. Returns the name of a city there. */
const char *use_a_world(const char *database);

/* Default settings on the real game data, which must have been given, and `bench_chars` anew with our tables
 * and the quest logs. */
struct settings real_world_settings(void);
struct db *fresh_characters(void);
