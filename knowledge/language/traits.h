/* The trait tables of knowledge/language/english/traits/. docs/reference/lines.md has the format. */
#pragma once

#include "core/list.h"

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

/* Lays a realm's own files over the shipped ones, for the whole process. "" means none. No other thread
 * may run. After an error the tables are as they were. */
MUST_CHECK int traits_load(const char *folder);

const trait_list *traits_of_kind(enum trait_kind kind);

/* NULL if there is none. */
const struct trait *trait_with_key(enum trait_kind kind, const char *key);
