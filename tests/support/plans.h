/* Plans for tests of the pool. */
#pragma once

#include "pool/common/protocol.h"

/* `bots` slots, with one candidate each from `first_guid` on, and `walks` walks that end 50 yards apart. */
pb_plan *walking_plan(uint32_t first_guid, size_t bots, size_t walks);
