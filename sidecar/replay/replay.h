/* The feed, the jobs, the director and the writer, all in this thread and on the recording's clock. */
#pragma once

#include "sidecar/replay/recording.h"

/* Deadlines that the last event set, such as the end of a wipe, are waited for this long. */
#define REPLAY_AFTERMATH (5 * MINUTE)

/* What would have been said is then in the shadow's hearsay_commands. The clock moves by `stride`, and each
 * step costs some sixty statements. */
MUST_CHECK int replay_run(const struct settings *settings, struct db *shadow, struct recording *recording,
                          int64_t stride);
