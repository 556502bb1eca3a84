/* Storing the registry, and passing on to the handlers what has become of its characters. */
#pragma once

#include "knowledge/people/registry.h"
#include "pipeline/batch.h"

MUST_CHECK int registry_settle(struct batch *batch, struct registry *registry);

/* registry_enrol for an admin's command that goes on to use the character: if they have the persona of
 * someone who left, what is filed under it is dropped first. Any rewrite under way is finished too. */
MUST_CHECK int enrol(struct batch *batch, const struct character *who, const struct resident **resident);
