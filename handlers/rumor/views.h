/* Facts and beliefs as JSON. To the public, a secret does not exist. */
#pragma once

#include "core/db/catalog.h"
#include "pipeline/settings/settings.h"

/* Freshest first. With a listener's persona, only what the holder may say to them in private. */
MUST_CHECK int beliefs_list(struct db *db, const struct settings *settings, uint64_t holder,
                            uint64_t listener, struct view view, json_t **list);

/* The facts that have been retold most, or with `all` the newest whether retold or not. */
MUST_CHECK int rumor_list(struct db *db, bool all, struct view view, struct catalog *catalog);

/* The fact, and under `tree` its witnesses, each with those whom they `told`. */
MUST_CHECK int rumor_trace(struct db *db, uint64_t fact_id, struct view view, json_t **trace);
