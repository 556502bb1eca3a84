/* Bands, as JSON. Members who no longer exist are left out. */
#pragma once

#include "core/db/catalog.h"

/* Oldest first. */
MUST_CHECK int band_roll(struct db *db, struct view view, struct catalog *catalog);

/* Those that this persona is in. */
MUST_CHECK int band_list(struct db *db, uint64_t persona, json_t **list);

/* By id or by name, with its latest `deeds`. */
MUST_CHECK int band_show(struct db *db, const char *wanted, json_t **band);
