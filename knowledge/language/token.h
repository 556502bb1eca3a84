/* A line as the classifier and the word model see it: each name is replaced by its kind. */
#pragma once

#include "knowledge/language/things.h"

struct token {
    const char *word;     /* in its standard spelling; NULL for a thing, unless it is a word such as "he" */
    enum thing_kind kind; /* 0 for a plain word */
    const struct mention *mention; /* in a player's line, if it has a kind */
    size_t at;                     /* and there, which of the typed words it began as */
    unsigned refers_to;            /* the kinds that a word such as "he" can stand for */
};

typedef LIST_OF(struct token) token_list;

struct example_line {
    size_t label; /* among the phrasebook's */
    token_list tokens;
};

typedef LIST_OF(struct example_line) example_lines;
