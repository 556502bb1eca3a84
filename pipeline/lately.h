/* Events that have been handled, for a job that looks back on them. That costs a backlog nothing. */
#pragma once

#include "pipeline/batch.h"

typedef LIST_OF(struct event) event_list;

/* Those among the `most` latest of the kind that happened since then, newest first. */
MUST_CHECK int events_lately(struct batch *batch, const char *kind, int64_t since, int most,
                             event_list *events);
