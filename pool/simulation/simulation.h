/* `pool simulate`: the real coordinator, worker and fencing rule, on a virtual clock. The tables, the network
 * and the game are models. The same request gives the same result. */
#pragma once

#include "core/base.h"

#include <jansson.h>

struct simulation_request {
    int64_t bots, seconds;
    uint64_t seed;
    bool has_faults;
    const char *rule; /* Lua to run in place of hearsay_fence.lua, or NULL */
};

/* Gives {accepted, rejected, applied_twice, stale_accepted, log_hash, rejections, matches, stuck, faults}. */
MUST_CHECK int simulate(const struct simulation_request *request, json_t **result);
