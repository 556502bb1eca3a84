/* What an admin does to the pool. The coordinator learns of it from the tables. */
#pragma once

#include "core/db/db.h"
#include "pool/common/protocol.h"

MUST_CHECK int pool_queue_match(struct db *db, const char *name, const pb_plan *plan, uint64_t seed,
                                int64_t *match);

/* With `match` 0, all that are under way. Gives the ids of those that it asked to stop. */
MUST_CHECK int pool_ask_stop(struct db *db, int64_t match, json_t **asked);

/* Has this program's worker decide each logged command again, from the turn that it answered and the match's
 * seed. Gives {match, seed, replayed, differing, commands}. */
MUST_CHECK int pool_replay(struct db *db, int64_t match, json_t **result);
