/* What bands show of themselves. Members who no longer exist are left out. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup band_lookups[];
MUST_CHECK int band_offer(struct occasion *occasion);
