/* The world's names in other languages: from the *_locale tables and the DBC files, where the realm has them.
 */
#pragma once

#include "knowledge/world/world.h"

/* Loads the language's glossary, unless it is loaded or is English. After a failure, which is logged, names
 * stay English, and it is tried again once a minute at most. Any thread may call it. */
void locale_load(const struct settings *settings, const struct language *language);

/* For DBC files that have no English: what the realm's nicknames give for the name, or else the name. Lore
 * and English questions go by it. */
const char *english_name_for(struct arena *arena, const char *local);

/* While no other thread runs. */
void locales_drop(void);

/* The world's things by their names in the language being spoken, or NULL if that is English. */
const struct names *world_local_names(const struct world *world);
