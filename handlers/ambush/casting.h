/* Who comes for a human, where they turn up, and where they go afterwards. */
#pragma once

#include "knowledge/stories/plot.h"

/* Notes rival, about, kills, last_place, home and trail. */
MUST_CHECK int cast_ambush(struct batch *batch, const struct event *scene, struct episode *episode);

/* Asks the pool to set the rival down within a short walk of the human. */
void send_for_rival(struct batch *batch, struct episode *episode, const struct place *human);

/* Refuses, as a cast does, if the human is where no ambush may be. */
MUST_CHECK int check_ground(const struct event *scene);
