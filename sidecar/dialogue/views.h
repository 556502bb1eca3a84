/* What has been said, and why not more, as JSON for the admin. */
#pragma once

#include "core/db.h"
#include "core/settings.h"

/* The `model`, the last hour's `lines`, and under `humans` the gate that holds each one's next scene. */
MUST_CHECK int dialogue_status(struct db *db, const struct settings *settings, json_t **status);

/* The latest requests, oldest first. Whispers are among them. */
MUST_CHECK int dialogue_list(struct db *db, int64_t limit, json_t **list);
