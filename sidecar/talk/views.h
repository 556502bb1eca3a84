/* What has been said, and why not more, as JSON. */
#pragma once

#include "core/db/catalog.h"
#include "core/db/view.h"
#include "pipeline/settings/settings.h"

/* The `model`, the last hour's `lines`, and under `humans` the gate that holds each one's next scene. */
MUST_CHECK int dialogue_status(struct db *db, const struct settings *settings, json_t **status);

/* The latest requests, oldest first. The public gets only what was said aloud, and wipe reports. */
MUST_CHECK int dialogue_list(struct db *db, struct view view, struct catalog *catalog);

/* The `describe` of dialogue_list's catalog. */
MUST_CHECK int dialogue_describe(const struct catalog *catalog, id_list ids, json_t **list);
