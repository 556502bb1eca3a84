/* From a profile to the plan of a match: reading it, finding its bounty, and naming bots who might do. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"
#include "pool/common/protocol.h"

/* `profile` is a shipped profile's name, or a file. `name` is what to call the match. */
MUST_CHECK int plan_from_profile(struct db *db, struct arena *arena, const struct settings *settings,
                                 const char *profile, const char **name, pb_plan **plan);

/* The same of a profile's JSON. */
MUST_CHECK int plan_from_text(struct db *db, struct arena *arena, const struct settings *settings,
                              const char *text, pb_plan **plan);
