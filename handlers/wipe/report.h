/* What there is to say about a wipe: the root-cause analysis, and the fact. Runs no SQL. */
#pragma once

#include "handlers/wipe/casualty.h"

struct past_wipe {
    int64_t seconds;    /* from the first death to the last */
    const char *killer; /* whoever killed most; NULL for the environment */
};

/* One human's wipes so far. */
struct record {
    int64_t wipes, rematches; /* all, and those to the killer of the wipe in hand */
    int64_t last_seconds;     /* that the latest took */
    int64_t reports, skipped; /* how many were mailed, and how many have not been since the last that was */
    int64_t mailed_at;
    bool has_this_one; /* the wipe in hand is among them */
};

struct report {
    const char *subject, *body;
};

extern const struct fact_kind wipe_facts[];

/* `deaths` is in order of death, and not empty. */
struct past_wipe summarize_wipe(casualty_list deaths);

struct fact wipe_as_fact(struct arena *arena, casualty_list deaths);

/* `reader` is the reader's first death among them. */
struct report write_report(struct arena *arena, casualty_list deaths, const struct casualty *reader,
                           const struct record *record);
