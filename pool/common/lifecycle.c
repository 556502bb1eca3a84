#include "pool/common/lifecycle.h"

#include "core/text.h"

// clang-format off
static const struct {
    const char *name;
    enum lifecycle next[LIFE_EVENT_COUNT];
} table[LIFECYCLE_COUNT] = {
    [NO_STATE]     = {"", {0}},
    [PROVISIONED]  = {"provisioned",  {[ON_TAKEN] = LEASED,         [ON_DISMISSED] = RELEASED}},
    [LEASED]       = {"leased",       {[ON_SET_UP] = CONNECTING,    [ON_DISMISSED] = DRAINING}},
    [CONNECTING]   = {"connecting",   {[ON_HEARTBEAT] = RUNNING,    [ON_DISMISSED] = DRAINING, [ON_RETRIES_OUT] = FAILED}},
    [RUNNING]      = {"running",      {[ON_TASK_GIVEN] = ACTING,    [ON_DISMISSED] = DRAINING, [ON_WORKER_LOST] = RECONNECTING}},
    [ACTING]       = {"acting",       {[ON_TASK_ENDED] = RUNNING,                              [ON_WORKER_LOST] = RECONNECTING}},
    [RECONNECTING] = {"reconnecting", {[ON_HEARTBEAT] = RUNNING,    [ON_DISMISSED] = DRAINING, [ON_RETRIES_OUT] = FAILED}},
    [FAILED]       = {"failed",       {0}},
    [DRAINING]     = {"draining",     {[ON_GIVEN_BACK] = RELEASED}},
    [RELEASED]     = {"released",     {0}},
};
// clang-format on

enum lifecycle lifecycle_next(enum lifecycle state, enum life_event event)
{
    return table[state].next[event];
}

bool lifecycle_is_live(enum lifecycle state)
{
    return state != FAILED && state != RELEASED;
}

bool lifecycle_is_held(enum lifecycle state)
{
    return lifecycle_is_live(state) && state != PROVISIONED && state != DRAINING;
}

const char *lifecycle_name(enum lifecycle state)
{
    return table[state].name;
}

enum lifecycle lifecycle_named(const char *name)
{
    for (enum lifecycle state = PROVISIONED; state < LIFECYCLE_COUNT; state++)
        if (text_equal(name, table[state].name))
            return state;
    return NO_STATE;
}
