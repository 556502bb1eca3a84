/* Breaks text into the lines that the game's chat takes. */
#pragma once

#include "core/string_list.h"

enum { MOST_CHAT_LINES = 3 };

/* At least one, of at most LONGEST_LINE bytes each; what is still left after the last is dropped. A line ends
 * after a sentence if it can, else at a space or between characters, and never in the name of one of the
 * links, which may be NULL. */
string_list chat_lines(struct arena *arena, const char *text, const char *links);
