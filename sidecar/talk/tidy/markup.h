/* The passes of tidy_text that take things out of a reply. */
#pragma once

#include "core/arena.h"

/* JSON's escapes and HTML's entities, which some servers leave in. */
const char *unescaped(struct arena *arena, const char *text);

/* Special tokens, HTML tags, and the game client's | and $ codes. */
const char *without_codes(struct arena *arena, const char *text);

/* Markdown and stage directions, in one line. */
const char *without_markdown(struct arena *arena, const char *line);
