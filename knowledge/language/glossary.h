/* The world's names in other languages, by their English ones. Events, facts and the world all keep the
 * English, and a name is translated as it goes into a line. knowledge/world/locale.c fills these. */
#pragma once

#include "knowledge/language/language.h"
#include "knowledge/language/things.h"

struct glossary {
    struct arena arena;
    LIST_OF(struct translation) entries;
};

#define AUTO_GLOSSARY __attribute__((cleanup(glossary_free)))
void glossary_free(struct glossary *glossary);

/* Of namesakes with different translations, the first that is added counts. One with the client's
 * escape codes is left out. */
void glossary_add(struct glossary *glossary, enum thing_kind kind, const char *name, const char *local);

/* Takes it over, for a language that has none yet. */
void glossary_use(const struct language *language, struct glossary *glossary);

bool has_glossary(const struct language *language);

/* While no other thread runs. */
void glossaries_drop(void);

/* In the language being spoken. A character's name, a name with no translation and NULL stay as they are. */
const char *local_name(const char *name);

/* Whether local_name gives what the game's tables have for every thing of that kind and name. A strict server
 * drops a player who posts a link under another name. */
bool is_safe_to_link(enum thing_kind kind, const char *name);
