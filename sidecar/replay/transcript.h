/* What players read, as JSON: {at, kind, speaker, target, subject, text, copper, event} for each line. */
#pragma once

#include "core/db/db.h"

/* From hearsay_commands, be that the live table or a shadow's. */
MUST_CHECK int transcript_load(struct db *db, int64_t from, int64_t to, json_t **lines);

/* Both in one list, by time. Each line gains `change`, which is same, changed, added or removed, and `was`:
 * the text that was read. A line that was removed has no `text`. */
json_t *transcript_compare(json_t *read, json_t *replayed);
