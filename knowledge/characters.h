/* Looking a character up by name. */
#pragma once

#include "core/db.h"
#include "core/event.h"
#include "knowledge/world/geography.h"

/* In any letter case: first in the game's `characters`, then among those seen in events. */
MUST_CHECK int character_named(struct db *db, struct arena *arena, const char *name, struct character *who);

/* Where the game last saved them. NULL if it has not. */
MUST_CHECK int saved_spot(struct db *db, struct arena *arena, uint32_t guid, const struct spot **spot);

/* From the columns guid, name, race, class, level and bot. */
struct character character_from_row(const struct row *row);
