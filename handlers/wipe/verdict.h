/* Whether a run of deaths is a wipe: most of a group, in a fight that was not won. Runs no SQL. */
#pragma once

#include "handlers/wipe/casualty.h"
#include "handlers/wipe/victory.h"

struct verdict {
    bool is_wipe;
    int64_t grace; /* how much longer than usual a victory may yet come */
};

/* The most that `grace` can be. */
int64_t longest_grace(const struct settings *settings);

/* `deaths` is in order of death, and not empty. */
struct verdict verdict_on(struct arena *arena, casualty_list deaths, victory_list victories,
                          const struct settings *settings);
