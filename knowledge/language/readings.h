/* The likeliest ways to read a line: which of its words are names, and which are typos or mere padding. */
#pragma once

#include "knowledge/language/phrasebook.h"

/* Words of a line that may name something. */
struct mention {
    size_t from, to;
    enum thing_kind kind;
    double cost;         /* how unlikely a thing of that kind is to be called so, in nats */
    thing_list things;   /* what is meant, the likeliest first. None if we do not have it */
    const char *unknown; /* the word, if it is taken for a name that we do not have */
    bool is_unclear;     /* they are rivals, and nothing decides between them */
    bool is_part;        /* of a name */
    bool is_loose;       /* it may name nothing: it has other uses, or is a part of something far off */
    bool is_certain;     /* a link, or "he": it cannot be read as words */
};

typedef LIST_OF(struct mention) mention_list;

struct reading {
    token_list tokens;
    double cost;
};

typedef LIST_OF(struct reading) reading_list;

/* The likeliest first. */
reading_list readings_of(struct arena *arena, const struct phrasebook *book, word_row line,
                         mention_list mentions);

/* "where is {creature}": as an example would have it. */
const char *reading_text(struct arena *arena, token_list tokens);
