/* What one week's paper says. */
#pragma once

#include "handlers/handler.h"

/* {stories, obituaries, feuds, band, corrections}: each a list of {headline?, text, names}. */
MUST_CHECK int edition_of(struct db *db, struct arena *arena, int64_t from, int64_t until, json_t **edition);
