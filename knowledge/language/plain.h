/* Text with its case and punctuation taken off, for finding one piece of it in another. */
#pragma once

#include "core/arena.h"

/* Lower case, without apostrophes, and with one space for any other punctuation: "gormak the bold". */
char *plain_words(struct arena *arena, const char *text);

/* Where `phrase` first stands in `words` as whole words, or NULL. */
const char *find_phrase(const char *words, const char *phrase);
