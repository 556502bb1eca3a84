/* Looking a character up by name. */
#pragma once

#include "core/db.h"
#include "core/event.h"

/* In any letter case: first in the game's `characters`, then among those seen in events. */
MUST_CHECK int character_named(struct db *db, struct arena *arena, const char *name, struct character *who);

/* From the columns guid, name, race, class, level and bot. */
struct character character_from_row(const struct row *row);
