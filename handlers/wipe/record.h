/* One human's wipes so far, from the running totals in hearsay_wipe_reports. */
#pragma once

#include "handlers/wipe/report.h"

/* As it bears on the wipe that `deaths` make. */
MUST_CHECK int record_load(struct batch *batch, uint64_t persona, casualty_list deaths,
                           struct record *record);
