/* Whether a run of deaths is a wipe: most of a group, in a fight that was not won. Runs no SQL. */
#pragma once

#include "handlers/wipe/casualty.h"

/* Notes a kill on the death, if it came soon after it and close by. Returns whether that is news. */
bool avenge(struct casualty *death, const struct event *kill, const struct settings *settings);

/* `deaths` is in order of death, and not empty. */
bool is_wipe(struct arena *arena, casualty_list deaths, const struct settings *settings);
