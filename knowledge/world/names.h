/* Finding things by name, as people type it, without ever passing one thing off as another. */
#pragma once

#include "core/list.h"

struct name_entry {
    const char *words; /* see plain_words */
    const char *name;
    const void *thing;
};

typedef LIST_OF(struct name_entry) name_index;

/* Lower case, without apostrophes, and with one space for any other punctuation: "gormak the bold". */
char *plain_words(struct arena *arena, const char *text);

/* One typo is allowed in a word of five letters or more, but not in its first letter or a number. */
bool is_typo_of(const char *typed, size_t typed_length, const char *word, size_t word_length);

void names_add(struct arena *arena, name_index *index, const char *name, const void *thing);

/* The entries of the best kind that there is: the very name; then its plural, or with "the"; then names that
 * hold these words; then names a typo away. They may have different names, and then it is for the asker to
 * choose. */
name_index names_find(struct arena *arena, const name_index *index, const char *words);
