/* A scheduler for trying a model out. Its slots are its own, so it neither takes any from a sidecar on the
 * same Redis nor waits for one. */
#pragma once

#include "sidecar/talk/model/scheduler.h"

struct rig {
    struct arena *arena;
    struct settings settings;
    struct expiring *expiring;
    struct scheduler *scheduler;
    int64_t submitted, ended;
};

#define AUTO_RIG __attribute__((cleanup(rig_close)))

MUST_CHECK int rig_open(struct arena *arena, const struct settings *settings, int64_t slots, struct rig *rig);

/* Cancels the calls that are still running. */
void rig_close(struct rig *rig);

/* Each model call counts as another player's, so that none waits for its turn. */
void rig_submit(struct rig *rig, struct model_call *model_call, int64_t patience);

bool rig_is_running(const struct model_call *model_call);
