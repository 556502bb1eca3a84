/* Decides when bots speak of their own accord, and which. Only ever near a human. */
#pragma once

#include "sidecar/talk/director/cooldowns.h"
#include "sidecar/talk/director/presence.h"

/* Starts at most one scene, as a pending request, and notes in hearsay_gates why the others have none.
 * While `model_is_busy` with an earlier scene there is no new one. Returns 1 if it started one. */
MUST_CHECK int director_round(const struct cooldowns *cooldowns, presence_list presences, bool model_is_busy);
