#pragma once

#include "handlers/handler.h"

/* A job: some of the online bots each tell one other of their faction one thing. The work is set by the
 * budget, not by the size of the realm, and the outcome by the seed and the time. */
MUST_CHECK int gossip(struct batch *batch, int64_t feed_time);
