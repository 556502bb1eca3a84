/* What the game reported over a stretch of time, and the playing of it into a shadow's tables. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"

struct recording {
    struct rows events, trail; /* by time */
    size_t events_played, trail_played;
    int64_t start, end; /* of what there is, so that a moment's delay in asking changes nothing */
    bool has_presence;  /* in the shadow, at the last playing */
};

MUST_CHECK int recording_load(struct db *live, struct arena *arena, const struct settings *settings,
                              int64_t since, int64_t until, struct recording *recording);

/* Does the script's part: writes the events up to `now`, and who was where then. Returns how many events. */
MUST_CHECK int recording_play(struct recording *recording, struct db *shadow, int64_t now);

/* When the next thing was recorded; INT64_MAX if all has been played. */
int64_t recording_next(const struct recording *recording);

/* When a human next types or logs in, if that is before `limit`; else `limit`. */
int64_t recording_next_question(const struct recording *recording, int64_t limit);
