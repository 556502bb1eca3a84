/* Bands, as JSON. Members who no longer exist are left out. */
#pragma once

#include "core/db.h"

/* The bands that this persona is in, or with 0 all of them. */
MUST_CHECK int band_list(struct db *db, uint64_t persona, json_t **list);

/* By id or by name, with its latest `deeds`. */
MUST_CHECK int band_show(struct db *db, const char *wanted, json_t **band);
