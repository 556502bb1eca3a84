/* Measures a model on sample requests, with the real prompts and the real checker. Needs no database. */
#pragma once

#include "pipeline/settings/settings.h"

struct trial_result {
    int64_t lines, rejected; /* a reply that cannot be used counts as rejected */
    double lines_a_second, median_seconds;
    const char *last_objection; /* or NULL */
};

/* Loads the model, and says how long that took. */
MUST_CHECK int trial_warm_up(const struct settings *settings, int64_t *milliseconds);

/* Keeps `at_once` calls going until `lines` have ended. A call that fails ends it with an error. */
MUST_CHECK int trial_run(struct arena *arena, const struct settings *settings, int64_t at_once, int64_t lines,
                         struct trial_result *trial);
