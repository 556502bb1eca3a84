#pragma once

#include "handlers/handler.h"

/* A job: records who is in which party and guild. New guilds become facts. */
MUST_CHECK int take_snapshot(struct batch *batch, int64_t feed_time);

extern const struct fact_kind band_facts[];
