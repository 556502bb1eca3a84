/* Makes a model's reply fit to be said. */
#pragma once

#include "core/arena.h"

/* Without reasoning, stage directions, markup, control characters and any |. Line breaks are kept, for
 * a scene or a mail. NULL, with the cause in the error message, if nothing is left or a thought is never
 * closed. */
const char *tidy_text(struct arena *arena, const char *reply);

/* The same as one line of chat of at most 255 bytes, cut after a sentence if it can be, and without the
 * "Speaker:" or the quotes that models put round a line. */
const char *tidy_line(struct arena *arena, const char *reply, const char *speaker);
