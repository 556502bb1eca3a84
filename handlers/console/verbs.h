/* The verbs that belong to no mechanic. No answer repeats what was typed, so `.hs forget` need not look at
 * notices. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup console_verbs[];
