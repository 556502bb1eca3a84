/* The lists of knowledge/language/english/questions/small_talk.txt. They take text as plain_words gives it.
 */
#pragma once

#include "core/arena.h"

/* Whether the words are one of the list's phrases, hold one, or start with one. */
bool is_phrase(const char *list, const char *words);
bool has_phrase(const char *list, const char *words);
bool starts_with_phrase(const char *list, const char *words);

/* Where `phrase` first stands in `words` as whole words, or NULL. */
const char *find_phrase(const char *words, const char *phrase);

/* Nothing but a greeting, thanks or a farewell. */
bool is_courtesy(const char *words);

/* Whether a line, as it was typed, asks anything or is after the way to somewhere. */
bool is_inquiring(struct arena *arena, const char *line);
