/* The handler's `erase`, `forget` and `move`. Entries are found through their cast, and so need no keys by
 * persona. The persona columns see to the totals. */
#pragma once

#include "handlers/handler.h"

MUST_CHECK int erase_entries(struct batch *batch, uint64_t persona, const char *name);
MUST_CHECK int disown_entries(struct batch *batch, id_list personas);
MUST_CHECK int move_entries(struct batch *batch, uint64_t from, uint64_t to);
