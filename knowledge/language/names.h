/* An index of names by their words, which finds them in a line as people type them: in part, in the plural,
 * in another order, run together, cut short or mistyped. */
#pragma once

#include "core/map.h"
#include "knowledge/language/things.h"
#include "knowledge/language/words.h"

enum name_role {
    OWN_NAME,
    TITLE, /* "Warchief", which others may hold too */
    SORT,  /* "raptor", for a Sunscale Lashtail */
};

struct name {
    struct thing thing;
    uint8_t role, count;
    uint8_t head; /* how many parts stand before any "of" */
    struct name_part {
        const struct name_word *word;
        const struct name *next; /* that has this word */
    } parts[];
};

/* A zeroed one is empty, and for English names. */
struct names {
    const struct language *language; /* of its names, if not English; lines are then read in it too */
    /* The whole names that have no spaces to go by; and by initial, the length of the longest. */
    struct map unspaced;
    struct map words;                                 /* by key */
    LIST_OF(const struct name_word *) by_initial[26]; /* for typos */
    LIST_OF(const struct name *) all;
};

/* `text` is the thing's name, or another that it goes by. */
void names_add(struct arena *arena, struct names *names, const char *text, enum name_role role,
               struct thing thing);

struct name_match {
    const struct name *name;
    size_t from, to;  /* the line's words */
    bool is_headless; /* they are only what follows its "of": Dar'Khan, for an Eye of Dar'Khan */
    int missing;      /* how many of the name's words they lack */
    double slip;      /* how unlikely it is that the name would be typed so, in nats; 0 if nothing is amiss */
};

typedef LIST_OF(struct name_match) name_matches;

/* Every run of words that could be a name or part of one. `is_everyday` says for each word whether questions
 * are often made with it: such a word is no typo, and such words alone are no part of a name. */
name_matches names_matching(struct arena *arena, const struct names *names, word_row line,
                            const bool *is_everyday);

/* The text with spaces round each whole name that it has in a script without them, so that its words break
 * as the name's own do. `others` may be NULL. */
const char *names_set_apart(struct arena *arena, const struct names *terms, const struct names *others,
                            const char *text);

/* What has just this name, but for case, punctuation and an article. */
thing_list names_exactly(struct arena *arena, const struct names *names, const char *text);
