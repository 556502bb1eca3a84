/* Whether the model is worth calling. The server and its two models each back off by themselves. */
#pragma once

#include "core/backoff.h"
#include "sidecar/talk/model/verdict.h"

struct served_model {
    struct backoff backoff;
    int64_t busy_until; /* by clock_monotonic(), as the server has asked */
    char busy_cause[sizeof(struct backoff){0}.cause];
};

struct model_health {
    struct backoff server;
    struct served_model chat, embed;
};

/* Why no call of this kind can be made by `deadline`, or NULL. */
const char *model_health_outage(const struct model_health *health, enum model_call_kind kind,
                                int64_t deadline);

/* Whether calls of this kind have to wait, because the server has asked for that. */
bool model_health_is_busy(const struct model_health *health, enum model_call_kind kind);
void model_health_note_wait(struct model_health *health, enum model_call_kind kind, struct verdict verdict);

/* Learns from a call that began at `started`. Logs a line when something goes down, and when it is back. */
void model_health_note(struct model_health *health, enum model_call_kind kind, int64_t started,
                       struct verdict verdict);
