/* Incidents, as JSON. */
#pragma once

#include "core/db/catalog.h"

/* Oldest first. `victims` and `killers` name each once, in order of death. */
MUST_CHECK int incident_list(struct db *db, struct view view, struct catalog *catalog);

/* The same for one, with its `deaths` and the `reports` that it caused. */
MUST_CHECK int incident_show(struct db *db, int64_t id, json_t **incident);
