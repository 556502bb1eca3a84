/* Looking a character up by name, and where they are. */
#pragma once

#include "core/clock.h"
#include "core/db/db.h"
#include "knowledge/world/geography.h"
#include "pipeline/event.h"

/* Finds the name in any letter case: first in the game's `characters`, then among those seen in events. */
MUST_CHECK int character_named(struct db *db, struct arena *arena, const char *name, struct character *who);

/* The personas that have left and still have rows filed under them. It is meant for NOT IN (?), which unlike
 * a join reads nothing for each row, and so holds a 0 to be never empty. */
MUST_CHECK int characters_gone(struct db *db, struct arena *arena, id_list *personas);

/* Whether any character has this name, which is in lower case. Quick enough to ask for each question. */
MUST_CHECK int is_a_character(struct db *db, struct arena *arena, const char *name);

/* Where the character is: by their presence if that is fresh, else as the game last saved them, else by their
 * latest event. If none of those says, `x` is NAN. */
MUST_CHECK int last_known_place(struct db *db, struct arena *arena, uint32_t guid, struct place *place);

/* NULL if the place is not known. */
const struct spot *spot_of(struct arena *arena, const struct place *place);

/* From the columns guid, name, race, class, level and bot. */
struct character character_from_row(const struct row *row);

/* The human who acts or suffers in it, and whose party `companions` is. NULL if there is none. */
const struct character *event_human(const struct event *event);
