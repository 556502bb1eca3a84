/* hearsay_trail: what surrounded each human. The script keeps only the latest, and a replay needs it all. */
#pragma once

#include "core/clock.h"

#define TRAIL_INTERVAL (5 * SECOND)
