/* Shares the model's slots among model calls: players first and in turn, ambient work in one slot at most.
 * One thread uses it; only scheduler_wake may be called from another. */
#pragma once

#include "core/expiring/expiring.h"
#include "pipeline/settings/settings.h"
#include "sidecar/talk/model/call.h"

struct scheduler;

/* Fails on a model.url or a key file that cannot be used. No request is sent yet. With no model.url the
 * scheduler still waits and wakes, and every model call fails. */
MUST_CHECK int scheduler_open(const struct settings *settings, struct expiring *expiring,
                              struct scheduler **scheduler);

/* Model calls that are left end as cancelled. */
void scheduler_close(struct scheduler **scheduler);

void scheduler_submit(struct scheduler *scheduler, struct model_call *model_call);

/* Starts what can be started, and waits until a model call ends, somebody wakes it, or the time is up. */
void scheduler_run(struct scheduler *scheduler, int64_t milliseconds);
void scheduler_wake(struct scheduler *scheduler);

/* Why the model is not being called for now, or NULL if it is. */
const char *scheduler_outage(const struct scheduler *scheduler);

/* Whether the model call would be a call to a hosted model, which counts against model.daily_cap. */
bool scheduler_is_metered(const struct scheduler *scheduler, const struct model_call *model_call);

/* Keeps what is learnt about the server out of the log, for a caller that reports it in its own way. */
void scheduler_hush(struct scheduler *scheduler);
