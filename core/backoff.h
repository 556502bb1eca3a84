/* Waiting longer after each failure in a row. */
#pragma once

#include "core/base.h"

/* The pause after one more failure: twice the last, within these limits. Pass 0 after a success. */
static inline int64_t backoff_longer(int64_t pause, int64_t shortest, int64_t longest)
{
    return MIN(MAX(2 * pause, shortest), longest);
}

/* A service that is left alone after it fails. Zeroed, it is up. */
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

/* A failure that goes on: back off, and log it once a minute rather than at each try. */

struct trouble {
    int64_t backoff, logged_at;
    char message[256];
};

/* Notes the error that has just been set. Returns how long to wait; set `backoff` to 0 after a success. */
int64_t note_trouble(struct trouble *trouble);
