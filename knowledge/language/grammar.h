/* What ICU and libstemmer know of a language. Any thread may ask. */
#pragma once

#include "core/ids.h"
#include "knowledge/language/language.h"

/* The form under which a word in lower case is looked up: the same with any ending, with or without accents,
 * and in Latin letters if the language says how. A small word keeps its ending. */
const char *root_of(struct arena *arena, const struct language *language, const char *word);

/* The offsets at which words end in so many bytes of a script that has no spaces. */
id_list word_ends(struct arena *arena, const struct language *language, const char *text, size_t length);

/* The place of the number's plural form among those that the language has, in the order zero, one, two, few,
 * many, other. */
size_t plural_form(const struct language *language, int64_t number);
