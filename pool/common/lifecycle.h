/* The states of a leased bot, and the one table of how it may go from one to another. */
#pragma once

#include "core/base.h"

enum lifecycle {
    NO_STATE,
    PROVISIONED,  /* chosen; the script only looks at it */
    LEASED,       /* taken from its AI, and being set up */
    CONNECTING,   /* waiting for a worker to name it in a heartbeat */
    RUNNING,      /* has a worker and no task */
    ACTING,       /* has a task */
    RECONNECTING, /* has lost its worker */
    FAILED,
    DRAINING, /* being given back to its AI */
    RELEASED,
    LIFECYCLE_COUNT
};

enum life_event {
    ON_TAKEN,
    ON_SET_UP,
    ON_HEARTBEAT,
    ON_TASK_GIVEN,
    ON_TASK_ENDED,
    ON_WORKER_LOST,
    ON_RETRIES_OUT,
    ON_DISMISSED,
    ON_GIVEN_BACK,
    LIFE_EVENT_COUNT
};

/* NO_STATE if that cannot happen there. */
enum lifecycle lifecycle_next(enum lifecycle state, enum life_event event);

/* Whether the script reports on the bot; and whether it keeps the bot from its AI. */
bool lifecycle_is_live(enum lifecycle state);
bool lifecycle_is_held(enum lifecycle state);

const char *lifecycle_name(enum lifecycle state);
enum lifecycle lifecycle_named(const char *name);
