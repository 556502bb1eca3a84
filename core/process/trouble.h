/* A failure that goes on: back off, and log it once a minute rather than at each try. */
#pragma once

#include "core/base.h"

struct trouble {
    int64_t backoff, logged_at;
    char message[256];
};

/* Takes the error message. Returns how long to wait; set `backoff` to 0 after a success. */
int64_t note_trouble(struct trouble *trouble);
