/* The languages, each a folder of knowledge/language/, and which of them this thread is speaking.
 * docs/reference/languages.md says what a folder holds. */
#pragma once

#include "core/string_list.h"

enum { MOST_LANGUAGES = 16 };

struct respelling {
    const char *from, *to;
};

typedef LIST_OF(struct respelling) respellings;

/* What its language.txt says. */
struct language {
    size_t index; /* below MOST_LANGUAGES, for what is kept for each */
    const char *folder;
    const char *name, *own_name; /* "German", "Deutsch" */
    const char *code;            /* ICU's and libstemmer's */
    string_list other_names;
    string_list clients; /* the game's locales, such as deDE, the best first */
    bool is_shipped;     /* if not, it is English under the realm's own files */
    bool is_stemmed, is_unspaced, capitalises_nouns;
    size_t room; /* how many lines of chat it needs for what English says in one */
    respellings before_stemming, after_stemming;
    respellings plurals, other_spellings, other_endings, clipped_endings;
    string_list elisions, contractions, the, a, of;
    const char *also_words; /* playerbots' orders that are words of it too, with spaces between */
};

/* The shipped ones, English first. */
typedef LIST_OF(struct language) language_list;
language_list languages(void);

const struct language *english(void);

/* Whether it is read by the English folder, as one that is not shipped is. */
bool is_like_english(const struct language *language);

/* By any of its names or its code, in any letter case. NULL if none is shipped. */
const struct language *language_named(const char *name);

const struct language *realm_language(void);

/* The one of that name, or else the realm's. `name` may be NULL. */
const struct language *language_or_realms(const char *name);

/* The one for a value of text.language, which may be of a language that is not shipped. Such a one lasts
 * while it is the realm's, and otherwise until the next call. */
const struct language *language_for_realm(const char *name);

/* For the whole process, while no other thread runs. */
void realm_language_use(const struct language *language);

/* The text of a file in its folder, or else in the English one. */
const char *language_file(const struct language *language, const char *name);

/* Who speaks to whom, and in what. Lines, words and questions all go by this. */
struct addressing {
    const struct language *language;
    const char *me, *you; /* characters' names, for {me:…} and {you:…} */
};

struct addressing addressing_now(void);
const struct language *language_now(void);

/* Those in which a player's line may be: the one being spoken, the realm's and English, each once. */
typedef LIST_OF(const struct language *) language_choices;
language_choices languages_understood(struct arena *arena);

/* Holds until the end of the block. What is left out stays as it is. */
#define ADDRESSING(...)                                                                            \
    __attribute__((cleanup(addressing_restore), unused)) const struct addressing OUTER(__LINE__) = \
        addressing_change(__VA_ARGS__)
#define OUTER(line) OUTER_AT(line)
#define OUTER_AT(line) outer_addressing_##line
#define SPEAKING(language) ADDRESSING((struct addressing){language})

struct addressing addressing_change(struct addressing address);
void addressing_restore(const struct addressing *outer);
