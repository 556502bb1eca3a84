/* The health of every link, as JSON. */
#pragma once

#include "core/settings.h"
#include "sidecar/feed/views.h"

/* Both ends beat several times in this span. */
enum { SILENT_SECONDS = 60 };

/* feed_status, with `zones`, `dialogue`, `redis`, and under `quiet` whatever keeps the realm from talking.
 * The public is not told the text of an error, which may name a path or a host. */
MUST_CHECK int realm_status(struct db *db, const struct settings *settings, struct view view,
                            struct event_tally tally, json_t **status);
