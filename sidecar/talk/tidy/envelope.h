/* A reply that comes as JSON, though plain speech was asked for. */
#pragma once

#include "core/arena.h"

/* The speech that a JSON object holds, fenced or not, or else the reply as it is. `speaker` may be NULL. */
const char *out_of_envelope(struct arena *arena, const char *reply, const char *speaker);
