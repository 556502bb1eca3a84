/* What trainers teach. world.h has who offers which service. */
#pragma once

#include "knowledge/world/world.h"

struct profession {
    const char *key; /* in terms.txt */
    int skill;
};

/* Ends with a NULL key. */
extern const struct profession professions[];

/* Spells. */
enum { RIDING = 33388, FAST_RIDING = 33391, FLYING = 34090, SWIFT_FLYING = 34091, COLD_FLYING = 54197 };

/* NULL if they do not teach it. */
const struct lesson *lesson_of(const struct npc *trainer, int32_t spell);
