/* The one gate between what a character knows and what they say. Whatever passes a belief or a memory on, to
 * a bot, a player or a prompt, takes it from here. */
#pragma once

#include "knowledge/people/belief.h"
#include "knowledge/people/memory.h"
#include "pipeline/settings/settings.h"

struct audience {
    uint64_t alone; /* the persona of the one listener, or 0 if others might hear */
    bool is_party;  /* those others are only the party */
};

struct sayable {
    uint64_t speaker;
    LIST_OF(const struct belief *) beliefs; /* in the order given */
};

/* Those of the speaker's beliefs that they may say to this audience. `beliefs` may hold others' too. */
struct sayable may_say(struct arena *arena, const struct settings *settings, belief_list beliefs,
                       uint64_t speaker, struct audience audience);

typedef LIST_OF(const struct memory *) recollections;

/* The same rule, for memories. */
recollections may_recall(struct arena *arena, memory_list memories, uint64_t speaker,
                         struct audience audience);
