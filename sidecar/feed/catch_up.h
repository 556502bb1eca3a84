/* Working off a backlog: the pace, and a progress bar for whoever watches. */
#pragma once

#include "sidecar/feed/feed.h"

/* feed_step(), and the bar, which away from a terminal adds no query. `rest` is how long to wait before the
 * next step, to keep to feed.catch_up_rate. */
MUST_CHECK int catch_up_step(struct feed *feed, int64_t *rest);
