/* What stands in braces in a wording: a slot, or the forms of a word that agrees with one. */
#pragma once

#include "core/arena.h"

/* {player}, or {player:bereit/bereite}. */
struct brace {
    const char *start, *end; /* at its {, and after its } */
    const char *slot;
    size_t slot_length;
    const char *forms; /* after the colon; NULL if it has none */
};

/* The first from `text` on. False if there is none, or it is never closed. */
bool next_brace(const char *text, struct brace *brace);

/* Whether it agrees with the speaker or the listener, who need no slot. */
bool is_about_us(const struct brace *brace);

/* The form for a value: by the plural rules if that starts with a number, and else by the gender of whoever
 * it names. With too few forms, the last serves. */
const char *form_for(struct arena *arena, const struct brace *brace, const char *value);

/* All the words that it can come to, without its proviso and its slots. */
const char *wording_words(struct arena *arena, const char *wording);
