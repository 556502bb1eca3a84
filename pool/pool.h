/* The pool in the leading sidecar: a thread, with a connection of its own, that drives the coordinator. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"

struct pool;

#define AUTO_POOL __attribute__((cleanup(pool_stop)))

/* Nothing is checked while the pool is off. */
MUST_CHECK int pool_check_settings(const struct settings *settings);

/* `leading` is the connection that holds the feed's lock. The settings must outlive the pool. */
MUST_CHECK int pool_start(const struct settings *settings, struct db *leading, struct pool **pool);

/* For a leader whose pool is off: stops the matches that an earlier one has left. */
void pool_stay_off(struct db *leading);

/* Matches stay as they are, for the next coordinator. */
void pool_stop(struct pool **pool);
