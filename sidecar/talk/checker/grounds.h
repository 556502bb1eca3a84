/* What a line is checked against. */
#pragma once

#include "knowledge/world/world.h"

struct grounds {
    const char *given;     /* the rows, the scene and the cast, as text: all that may be named or counted */
    const char *first_row; /* a name that the line has to hold, or NULL */
    bool is_free;          /* small talk, with no row to word */
    bool is_asked;         /* the small talk replies to a question, so it may place nothing either */
    const char *private;   /* the instructions and personality cards, which may not be recited */
    const char *language;  /* as in text.language */
};

/* The names that a world has, for quick look-up. With NULL for the world there are none. */
struct lexicon;
const struct lexicon *lexicon_new(struct arena *arena, const struct world *world);
