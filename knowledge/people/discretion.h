/* The one gate between what a character knows and what they say. Whatever passes a belief or a memory on, to
 * a bot, a player or a prompt, takes it from here. */
#pragma once

#include "knowledge/people/memory.h"
#include "pipeline/settings/settings.h"

struct company {
    uint64_t alone; /* the persona of the one listener, or 0 if others might hear */
    bool is_party;  /* those others are only the party */
};

/* A secret goes to nobody new: at most back to whoever confided it, with nobody else listening. */
bool keeps_confidence(bool is_secret, uint64_t confided_by, struct company audience);

typedef LIST_OF(const struct memory *) recollections;

/* Those of the speaker's memories that they may tell this company. */
recollections may_recall(struct arena *arena, memory_list memories, uint64_t speaker,
                         struct company audience);
