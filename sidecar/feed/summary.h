/* An event in words: a row of hearsay_feed. */
#pragma once

#include "pipeline/event.h"

/* Each is NULL where the event does not say. */
struct summary {
    const char *who, *what, *where;
};

struct summary summary_of(struct arena *arena, const struct event *event);
