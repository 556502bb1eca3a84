/* The bounty board, as JSON. */
#pragma once

#include "core/db.h"
#include "core/view.h"

/* Open bounties, or with `all` the collected and expired ones too; oldest first. */
MUST_CHECK int bounty_list(struct db *db, bool all, struct view view, json_t **list);

/* Who has collected the most: {name, bounties, paid, last_at}. */
MUST_CHECK int bounty_hunters(struct db *db, struct view view, json_t **list);

/* Every bounty on one creature, given by entry or by name in any letter case. */
MUST_CHECK int bounty_history(struct db *db, const char *creature, json_t **list);
