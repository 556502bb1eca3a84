#pragma once

#include "pipeline/handler.h"

/* The heartbeat, and pruning. These touch the script's tables, so they run outside any transaction:
 * a sidecar that freezes between two of their statements holds no lock. */
extern const struct job upkeep_jobs[];
