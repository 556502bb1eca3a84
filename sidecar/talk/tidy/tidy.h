/* Makes a model's reply fit to be said. */
#pragma once

#include "sidecar/talk/tidy/voices.h"

/* Without reasoning, stage directions, markup, control characters and any |. Line breaks are kept, for
 * a scene or a mail. NULL, with the cause in the error message, if nothing is left or a thought is never
 * closed. */
const char *tidy_text(struct arena *arena, const char *reply);

/* The speaker's own words in it, as one line of chat of at most 255 bytes, cut after a sentence if it can
 * be. Labels, other people's turns, narration and the quotes round a line are gone. */
const char *tidy_line(struct arena *arena, const char *reply, const struct voices *voices);
