/* Which events may be handled while a character's history is being rewritten: see pipeline/rewrite.h. */
#pragma once

#include "sidecar/feed/claim.h"

/* Most rewrites are over in so many steps, which is not worth upsetting the order of events for. */
enum { STEPS_IN_ORDER = 3 };

/* Takes out of the claim the rows that have to wait for those guids. */
MUST_CHECK int overtaking_sift(struct batch *batch, id_list guids, claim *rows);
