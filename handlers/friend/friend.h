#pragma once

#include "knowledge/stories/plot.h"

/* letters.c: a job. */
MUST_CHECK int write_letters(struct batch *batch, int64_t feed_time);

/* invitation.c */
extern const struct plot invitation;

/* The human's friends who are online, in an order that changes by the hour. */
MUST_CHECK int friends_online(struct batch *batch, const struct character *human, int64_t at,
                              character_list *friends);
