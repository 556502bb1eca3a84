/* Checks the whole chain, from the settings to the game and the model. It changes nothing, but for one
 * command that no player sees. */
#pragma once

#include "core/list.h"

enum finding_state {
    FINDING_PASSED,
    FINDING_ADVICE,  /* it works, and could work better */
    FINDING_SKIPPED, /* not configured, or it cannot be checked from here */
    FINDING_BLOCKED, /* skipped, because a check that it needs did not pass */
    FINDING_FAILED,
};

struct finding {
    const char *check;
    enum finding_state state;
    const char *detail, *fix; /* one line each; `fix` is NULL unless it is advice or a failure */
};

typedef LIST_OF(struct finding) finding_list;

/* One finding for each line of checks.def. `config` is as for settings_load. `on_start` hears each check's
 * name, since some take seconds. */
finding_list doctor_examine(struct arena *arena, const char *config, void (*on_start)(const char *check));
