/* A reply that is written as a story about the speaker, or as notes on what to say. */
#pragma once

#include "sidecar/talk/tidy/voices.h"

/* The line as it is if it is speech. If it is a story, what the speaker says in it between quotation marks;
 * and if that is not certain, NULL with the cause in the error message. */
const char *without_narration(struct arena *arena, const char *line, const struct voices *voices);

/* Whether it plans or explains a reply, as reasoning does that has no tag round it. */
bool is_about_a_reply(const char *text);
