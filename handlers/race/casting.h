/* Which bounty is raced for, and by which band. */
#pragma once

#include "knowledge/stories/plot.h"

/* Notes about, entry, copper, lair, band, leader and members, and asks the pool for the band. */
MUST_CHECK int cast_race(struct batch *batch, const struct event *scene, struct episode *episode);
