/* A fact as a sentence. */
#pragma once

#include "pipeline/fact.h"

/* With everyone's name. `story` is the fact's own, or someone's version of it. */
const char *fact_words(struct arena *arena, const struct fact *fact, const struct story *story);

struct telling {
    uint64_t speaker, listener; /* personas, or 0 */
    bool took_part;             /* the speaker was in the party that did it, or that fell */
};

/* The same with I, you and we. */
const char *fact_told(struct arena *arena, const struct fact *fact, const struct story *story,
                      struct telling telling);

/* Of a fact that is new. */
bool took_part_in(const struct fact *fact, uint64_t persona);
