/* Finding something true for the bots on a stage to talk about. */
#pragma once

#include "knowledge/people/belief.h"
#include "sidecar/talk/director/scenes.h"

struct talking_point {
    const char *topic; /* of knowledge/language/english/lines/scenes.txt */
    const char *gist;  /* the name that the opening speech has to hold, or NULL */
    const char *row;   /* what it rests on, for the prompt; NULL if that is the scene itself */
    const char *story, *teller, *creature, *reward, *band; /* slots, where the topic has them */
    const struct character *first, *second;                /* who has to speak, or NULL for anyone */
    const struct belief *rumor;                            /* the first speaker's */

    uint64_t key; /* a human does not hear the same point again within `rest` */
    int64_t rest;
    uint32_t weight;
};

/* There is always one. */
MUST_CHECK int talking_point_pick(const struct stage *stage, uint64_t *seed, struct talking_point *point);
