/* The pool's side of hearsay_stories: a match for each story that asks for bots. */
#pragma once

#include "pipeline/batch.h"

/* A job. It starts and stops the matches, and tells each story how far its own has got. */
MUST_CHECK int pool_serve_stories(struct batch *batch, int64_t feed_time);
