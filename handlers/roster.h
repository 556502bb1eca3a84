#pragma once

#include "handlers/handler.h"
#include "knowledge/people/registry.h"

/* registry_enrol for an admin's command that goes on to use the character: if they have the persona of
 * someone who left, what is filed under it is dropped first. */
MUST_CHECK int roster_enrol(struct db *db, struct arena *arena, const struct character *who, int64_t now,
                            const struct resident **resident);
