/* A progress bar for whoever watches a long backlog being handled. */
#pragma once

#include "sidecar/feed/feed.h"

/* feed_step(), and the bar. Away from a terminal it adds no query. */
MUST_CHECK int feed_step_with_progress(struct feed *feed);
