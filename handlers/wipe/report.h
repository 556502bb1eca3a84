/* What there is to say about a wipe: the root-cause analysis, and the fact. Runs no SQL. */
#pragma once

#include "handlers/wipe/casualty.h"

struct past_wipe {
    int64_t seconds;    /* from the first death to the last */
    const char *killer; /* whoever killed most; NULL for the environment */
};

/* One human's wipes before this one. */
struct record {
    LIST_OF(struct past_wipe) wipes; /* oldest first */
    int64_t reports;                 /* how many were mailed */
    int64_t skipped;                 /* how many since the last that was */
};

struct report {
    const char *subject, *body;
};

/* `deaths` is in order of death, and not empty. */
struct past_wipe summarize_wipe(casualty_list deaths);

struct fact wipe_as_fact(struct arena *arena, casualty_list deaths);

/* `reader` is the reader's first death among them. */
struct report write_report(struct arena *arena, casualty_list deaths, const struct casualty *reader,
                           const struct record *record);
