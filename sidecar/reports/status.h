/* The health of every link, as JSON. */
#pragma once

#include "pipeline/settings/settings.h"
#include "sidecar/feed/views.h"

/* Both ends beat several times in this span. */
enum { SILENT_SECONDS = 60 };

/* Takes feed_status. How the game's clock is off from the database's, or NULL if too little to matter. */
const char *clock_fault(struct arena *arena, const struct settings *settings, const json_t *status);

/* {zones, redis}. It reads files and may wait half a second for Redis, so one who asks often keeps the
 * result. */
json_t *status_probes(const struct settings *settings, struct view view);

/* feed_status with the probes, `dialogue`, and under `quiet` whatever keeps the realm from talking. The
 * public is told neither the text of an error, which may name a path or a host, nor what holds a human's next
 * scene. */
MUST_CHECK int realm_status(struct db *db, const struct settings *settings, struct view view,
                            struct tally tally, json_t *probes, json_t **status);
