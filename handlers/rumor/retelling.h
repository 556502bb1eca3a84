/* What becomes of a belief when it is told. Pure: the same tellers make the same mistakes. */
#pragma once

#include "handlers/rumor/belief.h"
#include "knowledge/language/traits.h"
#include "knowledge/people/discretion.h"

/* The listener's version of one of the things that the teller may say. A wrong place or culprit is taken
 * from the others, so even a mistake gives no secret away and names nothing that does not exist. */
struct belief retell(struct arena *arena, const struct settings *settings, const struct sayable *teller,
                     size_t which, struct quirks quirks, uint64_t listener);
