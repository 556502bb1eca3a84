/* A kill that may have won a fight in which characters died: a row of hearsay_victories. */
#pragma once

#include "handlers/wipe/casualty.h"

struct victory {
    uint64_t event_id;
    int64_t at;
    struct place place;
    const char *slain;
    bool is_boss;
    uint64_t victor;   /* a persona */
    uint32_t party_id; /* 0 for none, or if the event does not say */
    bool is_new;
};

typedef LIST_OF(struct victory) victory_list;

/* Adds the kill if it is a boss's, or that of a creature which has just killed one of `deaths`. */
bool victories_add(struct batch *batch, victory_list *victories, const struct event *kill,
                   casualty_list deaths);

MUST_CHECK int victories_load(struct batch *batch, int64_t from, int64_t to, victory_list *victories);
MUST_CHECK int victories_store(struct batch *batch, victory_list victories);
