/* The passes of tidy.c, which take things out of a reply. */
#pragma once

#include "core/arena.h"
#include "sidecar/talk/tidy/tidy.h"

/* Undoes JSON's escapes and HTML's entities, which some servers leave in. */
const char *unescaped(struct arena *arena, const char *text);

/* Drops special tokens, HTML tags, and the game client's | and $ codes. */
const char *without_codes(struct arena *arena, const char *text);

/* Drops Markdown and stage directions from one line. */
const char *without_markdown(struct arena *arena, const char *line);

/* Of a reply written as a script: the speaker's first turn, on one line and without its label. The turn is
 * empty if all are somebody else's, and NULL with the cause in the error message if it is not certain where
 * it ends. */
char *own_turn(struct arena *arena, const char *text, const struct voices *voices);

/* Whether the speaker gives itself or whoever it speaks to a race or a class that they have not. */
bool miscalls_somebody(struct arena *arena, const char *speech, const struct voices *voices);

/* The line as it is if it is speech. If it is a story, what the speaker says in it between quotation marks;
 * and if that is not certain, NULL with the cause in the error message. */
const char *without_narration(struct arena *arena, const char *line, const struct voices *voices);

/* Whether the line plans or explains a reply, as reasoning does that has no tag round it. */
bool is_reasoning(struct arena *arena, const char *line, const struct voices *voices);
