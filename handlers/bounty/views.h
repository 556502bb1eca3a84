/* The bounty board, as JSON. */
#pragma once

#include "core/db/catalog.h"
#include "pipeline/event.h"

/* Open bounties, or with `all` the collected and expired ones too; oldest first. */
MUST_CHECK int bounty_list(struct db *db, bool all, struct view view, struct catalog *catalog);

/* Who has collected the most: {name, bounties, paid, last_at}. */
MUST_CHECK int bounty_hunters(struct db *db, struct view view, json_t **list);

/* To put after FROM: the bounties that are open at that time, on what this character can attack. More
 * conditions may follow with AND. */
struct sql bounties_open_to(struct db *db, struct arena *arena, const struct character *who, int64_t at);

/* Every bounty on one creature, given by entry or by name in any letter case. */
MUST_CHECK int bounty_history(struct db *db, const char *creature, struct catalog *catalog);
