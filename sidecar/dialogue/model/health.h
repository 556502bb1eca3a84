/* Whether the model is worth calling. The server and its two models each back off by themselves. */
#pragma once

#include "core/backoff.h"
#include "sidecar/dialogue/model/verdict.h"

struct model_health {
    struct backoff server, chat, embed;
};

/* Why no call of this kind should be made now, or NULL. */
const char *model_health_outage(const struct model_health *health, enum errand_kind kind);

/* Learns from a call that began at `started`. Logs a line when something goes down, and when it is back. */
void model_health_note(struct model_health *health, enum errand_kind kind, int64_t started,
                       struct verdict verdict);
