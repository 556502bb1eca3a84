/* Draws the land from where the world's creatures stand. Loading the world takes a second, so no visitor can.
 */
#pragma once

#include "handlers/handler.h"

enum { SQUARE_YARDS = 60 };

/* A job. */
MUST_CHECK int survey(struct batch *batch, int64_t feed_time);
