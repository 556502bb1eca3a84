/* The admin's hand in the rumor mill. Both run inside a transaction. */
#pragma once

#include "core/db/db.h"
#include "pipeline/event.h"
#include "pipeline/settings/settings.h"

MUST_CHECK int rumor_plant(struct db *db, struct arena *arena, const struct character *holder,
                           const char *text, bool secret, uint64_t *fact_id);

/* Everything that `from` may say to `to`, wherever they are and whatever they think of each other.
 * Returns how many beliefs were new or stronger. */
MUST_CHECK int rumor_tell(struct db *db, struct arena *arena, const struct settings *settings,
                          const struct character *from, const struct character *to);
