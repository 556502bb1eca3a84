/* Text as a row of words, with what their capitals and the punctuation before them say. */
#pragma once

#include "core/list.h"
#include "knowledge/language/language.h"

enum gap { GAP_NONE, GAP_HYPHEN, GAP_SPACE, GAP_CLAUSE, GAP_SENTENCE };

/* Letters or digits, never both: "12g" is two words. */
struct word {
    const char *start; /* in the text */
    int length;
    const char *plain; /* in lower case, without apostrophes; in a stemmed language, its root */
    const char *stem;  /* never the root, and without an ending such as 's or 'll */
    uint64_t hash;     /* of `plain` */
    uint64_t key;      /* the same for "Wolf", "wolf's" and "wolves", since any line may have English names */
    enum gap gap;      /* before it */
    bool is_number, is_capitalised, is_shouted, is_latin, is_ideographic, has_inner_apostrophe, opens_quote;
};

typedef LIST_OF(struct word) word_row;

/* In the language that is being spoken. NULL has no words. */
word_row words_in(struct arena *arena, const char *text);

/* In lower case, and never cut to its root, which has lost the person and the tense. */
const char *with_its_ending(const struct word *word);

/* Whether the word is one of these, as a language.txt lists them. */
bool is_listed(const char *plain, const struct language *language, string_list words);

/* Whether the text starts with a character of a script that has no spaces. */
bool starts_with_ideograph(const char *text);

uint64_t hash_of_word(const char *plain);
bool ends_in(const char *text, const char *ending);

/* Whether the row has these words side by side, whatever their endings. */
bool row_holds(word_row row, const struct word *words, size_t count);

/* Whether the word is one of these, which have spaces between them. By its key, so "nod" finds "nods". Either
 * may be NULL. */
bool is_among(const struct word *word, const char *words);

/* The word `distance` after this one with no punctuation between, or NULL. */
const struct word *ahead(word_row row, const struct word *word, size_t distance);

/* The word before this one with no punctuation between, or NULL. */
const struct word *word_before(const struct word *word);

/* The words as they were written. */
const char *as_written(struct arena *arena, const struct word *words, size_t count);
