/* Whether a typed word is a typo, or a word in its own right. Words are as plain_words has them. */
#pragma once

#include "core/arena.h"

/* In the dictionary, even as a name that is known outside the game, such as "peter" or "narnia". */
bool is_english_or_famous(struct arena *arena, const char *word);

/* What a finger does: one letter dropped, doubled, changed, or swapped with the next. */
bool is_fumble_of(const char *typed, size_t typed_length, const char *word, size_t length);
