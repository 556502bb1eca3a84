/* The grudge ladder, as JSON. */
#pragma once

#include "core/db/catalog.h"

/* All of them, by name. */
MUST_CHECK int grudge_list(struct db *db, struct catalog *catalog);

/* Those that this persona is part of on either side, by name. */
MUST_CHECK int grudges_of(struct db *db, uint64_t persona, struct view view, struct catalog *catalog);

/* The most kills first. */
MUST_CHECK int grudge_ladder(struct db *db, struct view view, struct catalog *catalog);

/* The victim's nemesis, if they have one, as a row: name, rung, kills, persona. */
MUST_CHECK int grudges_worst(struct db *db, struct arena *arena, uint64_t victim, struct rows *worst);
