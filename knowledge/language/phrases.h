/* The word sets of vocabulary.txt and the patterns of phrases.txt, in the language that is being spoken. */
#pragma once

#include "knowledge/language/words.h"

enum word_set {
    COMMON_WORDS,
    HARMLESS_CAPITALS,
    FAMOUS_NAMES,
    SMALL_WORDS,
    LINKING_WORDS,
    DESCRIBING_WORDS,
    TITLES,
    DEEDS_OF_PEOPLE,
    TRADE_WORDS,
    COUNTED_THINGS,
    PERSONS,
    GESTURES,
    OWN_ROLES,
    OTHER_ROLES,
    LEAD_INS,
    MYSELF,
    SAYING,
    STORY_GESTURES,
    SLANG,
    STOP_WORDS,
    WORD_SETS
};

/* Takes a word's hash, or its key to count plurals too. */
bool set_has(enum word_set set, uint64_t hash);

/* Whether the set has the word or its singular. NULL is in none. */
bool is_in(const struct word *word, enum word_set set);

/* Whether the sentence that `word` is in has a word of the set. */
bool sentence_has(word_row row, const struct word *word, enum word_set set);

enum phrase_kind {
    IDIOMS,
    ASSISTANT_TALK,
    IGNORANCE,
    DENIALS,
    NEGATIONS,
    BEARINGS,
    GUIDANCE,
    WHEREABOUTS,
    NEARNESS,
    CLAIMS,
    NAMING,
    QUESTION_OPENERS,
    SEEKING,
    PHRASE_KINDS
};

/* How many words a phrase of this kind takes up from `start` on, or 0. */
size_t phrase_at(enum phrase_kind kind, word_row row, size_t start);

bool holds_phrase(enum phrase_kind kind, word_row row);

enum glossed { NUMBER_WORDS, UNIT_WORDS, COMPASS_WORDS, GRAMMAR_WORDS, GLOSSES };

/* What stands before the = of the word's line under [numbers], [units] or [compass]. NULL if it has none, or
 * is NULL. */
const char *meaning_of(enum glossed kind, const struct word *word);

/* Whether [grammar] lists the word, or its singular, for that part in a sentence. NULL plays none. */
bool plays(const struct word *word, const char *part);

/* Whether a player's line asks anything, or is after the way to somewhere. */
bool is_inquiring(struct arena *arena, const char *line);
