/* A reply that is written as a script, with a label before each turn. */
#pragma once

#include "sidecar/talk/tidy/voices.h"

/* The speaker's first turn, on one line and without its label. It is empty if all are somebody else's,
 * and NULL with the cause in the error message if it is not certain where it ends. */
char *own_turn(struct arena *arena, const char *text, const struct voices *voices);
