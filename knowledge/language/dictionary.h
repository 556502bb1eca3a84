/* Which words are ordinary ones. English goes by the system's word list at build time, another language by
 * its shipped lines, and each by its vocabulary.txt. */
#pragma once

#include "knowledge/language/words.h"

/* Sorted by bytes, each word ending in a line break. Made by tools/dictionary.sh. */
extern const char dictionary_text[];
extern const size_t dictionary_size;

/* Whether the list has the word spelled just so, letter case included. */
bool is_in_dictionary(const char *word);

/* Whether a language other than English has the word. */
bool is_in_vocabulary(const struct word *word);

/* Whether the word is of the language, or English: also in British spelling, drawn out ("sooo") or with a
 * dropped g. Its letter case does not count. */
bool is_ordinary(const struct word *word);

/* Whether the list also has the word with a capital, like "rose". */
bool is_also_a_name(const struct word *word);
