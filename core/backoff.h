/* Leaves a service that has failed alone for a while, and for longer each time. Zeroed, all is well. */
#pragma once

#include "core/base.h"

struct backoff {
    int64_t pause;     /* 0 unless the service is down */
    int64_t failed_at; /* by clock_monotonic() */
    char cause[512];
};

/* Notes that an attempt which began at `started` has failed. True if the service was up until now. */
bool backoff_fail(struct backoff *backoff, int64_t started, const char *cause);

/* True if the service was down until now. */
bool backoff_succeed(struct backoff *backoff);

/* Whether it is too early to try again. */
bool backoff_holds(const struct backoff *backoff);
