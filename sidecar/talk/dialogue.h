/* The leader's second thread, with a connection of its own: it sees requests through the model, and runs
 * the director. The feed never waits for it. */
#pragma once

#include "knowledge/world/cache.h"

struct dialogue;

#define AUTO_DIALOGUE __attribute__((cleanup(dialogue_stop)))

/* Fails on a model or Redis setting that cannot be used. No connection is made. */
MUST_CHECK int dialogue_check_settings(const struct settings *settings);

/* `world_cache` may be NULL. */
MUST_CHECK int dialogue_start(const struct settings *settings, struct world_cache *world_cache,
                              struct dialogue **dialogue);

/* Requests that are not finished stay pending, for the next leader. */
void dialogue_stop(struct dialogue **dialogue);

/* Tells the thread that there are new requests. */
void dialogue_wake(struct dialogue *dialogue);

/* For `run --once`: in this thread, until no request is pending. No scene is started. */
MUST_CHECK int dialogue_finish_pending(struct db *db, const struct settings *settings,
                                       struct world_cache *world_cache);
