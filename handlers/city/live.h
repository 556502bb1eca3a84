/* What a story has done to a city in the running game, which the world database does not show. */
#pragma once

#include "handlers/city/actions.h"

/* Adds `away`, the townsfolk whom a story keeps out of the game, and `story`, its id or null. With `undoes`,
 * that story is stopped, which brings them back and takes its raiders away. */
MUST_CHECK int city_live_damage(struct city_context *context, const struct city *city, bool undoes,
                                json_t *result);
