/* The realm's characters, as JSON. */
#pragma once

#include "core/db/db.h"
#include "core/db/view.h"

/* Their identity, and the names of their `bands`. */
MUST_CHECK int character_card(struct db *db, const char *name, json_t **card);

/* Those in the registry whose name holds the text, in any letter case: names that start with it first, then
 * humans, then by name. */
MUST_CHECK int characters_search(struct db *db, const char *text, struct view view, json_t **list);
