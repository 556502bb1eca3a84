/* The workers that the coordinator starts itself: pool.workers of them, from pool.worker_command. */
#pragma once

#include "pipeline/settings/settings.h"

struct launcher;

enum worker_health {
    WORKER_ABSENT, /* no connection has this identity */
    WORKER_WELL,   /* connected, though perhaps launched by an earlier coordinator; or expected back */
    WORKER_HUNG,   /* connected, and silent for longer than a lease */
};

typedef enum worker_health worker_health_of(void *context, const char *identity);

/* Whether pool.worker_command can be read, and names a program. */
MUST_CHECK int launcher_check_settings(const struct settings *settings);

MUST_CHECK int launcher_open(const struct settings *settings, const char *address,
                             struct launcher **launcher);

/* Ends the workers that it has started, and waits for them. */
void launcher_close(struct launcher **launcher);

/* Call this often. It starts the workers that are absent, with back-off, and replaces those that hang or that
 * do not connect. It never blocks. */
void launcher_tend(struct launcher *launcher, worker_health_of *health, void *context);
