/* Colour and a progress bar. Both are for a person at a terminal: a pipe, a file or TERM=dumb gets neither.
 */
#pragma once

#include "core/arena.h"

#include <stdio.h>

enum tone { TONE_PLAIN, TONE_HEADING, TONE_GOOD, TONE_NOTABLE, TONE_BAD };

/* Turns both off for the rest of the process. */
void terminal_keep_plain(void);

/* The text, in its tone if `stream` shows colour and NO_COLOR is not set. Measure a text before painting it.
 */
const char *terminal_paint(struct arena *arena, FILE *stream, enum tone tone, const char *text);

/* Whether a bar would be seen, for those who have to count before they can show one. */
bool progress_is_visible(void);

/* Draws or moves the bar on standard error. `what` is a plural noun. */
void progress_show(const char *what, int64_t done, int64_t total);

/* Takes the bar away, if there is one. Call it before printing; logging does. */
void progress_clear(void);
