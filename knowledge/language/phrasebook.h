/* All that is learnt from the files of examples, terms, nicknames and lore. There is one for each language.
 */
#pragma once

#include "knowledge/language/classifier.h"
#include "knowledge/language/names.h"
#include "knowledge/language/phrasebook_files.h"
#include "knowledge/language/word_model.h"

/* A heading of examples: [service repair] is the intent "service", and implies the term "repair". */
struct label {
    const char *heading, *intent, *term, *first_example;
    uint32_t examples, with_kind[THING_KINDS];
};

struct known_word {
    const char *text;
    size_t length;
    string_list standard;    /* "where is" for "wheres"; empty if it is standard itself */
    string_list roles;       /* the lists under [roles] and [conditions] in terms.txt that have it */
    bool suits_any_question; /* it is under [roles] */

    uint32_t uses;
    string_list intents; /* whose examples have it */
};

struct phrasebook {
    const struct language *language;
    LIST_OF(struct label) labels;
    struct classifier classifier;
    struct word_model word_model;
    struct names terms; /* nicknames too */
    struct map words;   /* by hash */
    LIST_OF(const struct known_word *) vocabulary;
    struct map lore, rulers, beasts;
    struct arena arena;
};

/* That of the language being spoken, which is learnt at the first call. Any thread may ask. */
const struct phrasebook *phrasebook(void);

/* Adds a realm's own lines, in place of any earlier. Call it while no other thread runs. They have to outlive
 * their use. */
void phrasebook_use(book_lines own);
book_lines phrasebook_own_lines(void);

/* NULL if no example or list has it. */
const struct known_word *known_word(const struct phrasebook *book, const char *word);

bool has_role(const struct phrasebook *book, const char *word, const char *role);

/* The first under a heading, or NULL. */
const char *example_of(const struct phrasebook *book, const char *heading);

/* A line about what has this name. NULL if there is none. */
const char *lore_of(const char *name);

/* The name of whoever leads the place or the people that these words name, or NULL. */
const char *ruler_of(const struct phrasebook *book, word_row words);

/* What players call the beasts of a family, by its key under [beasts]. */
string_list beast_words(const char *key);
