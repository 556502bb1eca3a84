/* The trait tables of a language's traits/. docs/reference/lines.md has the format. */
#pragma once

#include "knowledge/language/language.h"

enum trait_kind { ARCHETYPE, VOICE, TEMPERAMENT, MOTIVATION, HABIT, TRAIT_KINDS };

extern const char *const trait_kind_names[TRAIT_KINDS];

struct trait {
    const char *key;
    const char *label;
    const char *card; /* how a prompt puts it */

    /* Only temperaments have these. */
    struct quirks {
        int inflates, misplaces, misblames; /* chances in a hundred, at each retelling */
        int bond;                           /* what a shared wipe does to their liking */
    } quirks;
};

typedef LIST_OF(struct trait) trait_list;

/* Lays a realm's own files over its language's, for the whole process. "" means none. No other thread
 * may run. After an error the tables are as they were. */
MUST_CHECK int traits_load(const struct language *language, const char *folder);

/* Lays the text of one file over the table. `seen` gets the traits that it has. */
MUST_CHECK int traits_parse(struct arena *arena, const char *path, const char *text, enum trait_kind kind,
                            trait_list *table, trait_list *seen);

/* Until traits_load, the shipped English ones: a realm's lines are checked against those first. */
const trait_list *traits_of_kind(enum trait_kind kind);

/* NULL if there is none. */
const struct trait *trait_with_key(enum trait_kind kind, const char *key);

/* Its label or its card in the language being spoken, and in the form for that character. */
const char *trait_label(struct arena *arena, enum trait_kind kind, const struct trait *trait,
                        const char *who);
const char *trait_card(struct arena *arena, enum trait_kind kind, const struct trait *trait, const char *who);
