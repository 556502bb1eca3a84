/* Finding things by name, as people type it, without ever passing one thing off as another. */
#pragma once

#include "core/list.h"

struct name_entry {
    const char *words; /* see plain_words */
    const char *name;
    const void *thing;

    /* A summary of the words without any article, so that a search can pass over most names unread. */
    uint64_t pairs; /* a bit for each two letters in a row */
    uint16_t length;
    char initial;
};

typedef LIST_OF(struct name_entry) name_index;

/* Lower case, without apostrophes, and with one space for any other punctuation: "gormak the bold". */
char *plain_words(struct arena *arena, const char *text);

const char *without_article(const char *words);

/* Where `phrase` first stands in `words` as whole words, or NULL. */
const char *find_phrase(const char *words, const char *phrase);

/* A typo that seldom makes another word: two letters swapped, or one doubled or not doubled. */
bool is_slip_of(const char *typed, size_t typed_length, const char *word, size_t word_length);

void names_add(struct arena *arena, name_index *index, const char *name, const void *thing);

enum likeness {
    UNLIKE,
    MISTYPED, /* in one word, and not into a word that another name has */
    SLIPPED,  /* see is_slip_of */
    PART,     /* some of its words, in a row */
    FORM,     /* its plural, or but for an article or spaces */
    EXACT,
};

/* The entries that match the words best. They may have different names. */
struct name_matches {
    enum likeness likeness;
    name_index entries;
};

struct name_matches names_find(struct arena *arena, const name_index *index, const char *words);

/* The same, but never a PART. */
struct name_matches names_find_whole(struct arena *arena, const name_index *index, const char *words);

/* The longest name that the words begin with, if it takes up more than `beyond` bytes of them. */
struct name_matches names_opening(struct arena *arena, const name_index *index, const char *words,
                                  size_t beyond);
