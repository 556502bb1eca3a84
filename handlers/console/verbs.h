/* What `.hs` can do. Each adds its answer to the notice. `argument` is the rest of the line, or "".
 * No answer repeats what was typed, so `.hs forget` need not look at notices. */
#pragma once

#include "handlers/notice.h"

/* lookups.c */
MUST_CHECK int show_bounties(struct notice *notice, const char *argument);
MUST_CHECK int show_grudges(struct notice *notice, const char *argument);
MUST_CHECK int show_character(struct notice *notice, const char *argument);
MUST_CHECK int show_wipe(struct notice *notice, const char *argument);
MUST_CHECK int show_rumors(struct notice *notice, const char *argument);

/* checkup.c */
MUST_CHECK int show_status(struct notice *notice, const char *argument);
MUST_CHECK int test_speech(struct notice *notice, const char *argument);

/* forgetting.c */
MUST_CHECK int forget_reader(struct notice *notice, const char *argument);
