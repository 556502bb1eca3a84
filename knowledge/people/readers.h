/* What lines need to know of people and of the world before they are worded: each human's language,
 * everyone's gender, and the local names. */
#pragma once

#include "knowledge/language/language.h"
#include "pipeline/batch.h"

/* For whoever is about to word something in the realm's language. It costs an English realm nothing. A
 * failure only leaves names English, or genders as they were. */
void readers_prepare(struct db *db, const struct settings *settings);

/* Notes the gender of everyone in the event. */
void readers_see(struct arena *arena, const struct event *event);

/* The one that the human has chosen with `.hs language`, or else the realm's; prepared. A failure is
 * deferred. */
const struct language *language_of_reader(const struct batch *batch, uint64_t persona);

/* The same, for a row of hearsay_players that is at hand. */
const struct language *language_chosen(const struct batch *batch, const char *folder);

/* Until the end of the block, lines are for this human's eyes alone. */
#define WRITING_TO(batch, persona, name) \
    ADDRESSING((struct addressing){language_of_reader(batch, persona), .you = (name)})
