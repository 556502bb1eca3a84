/* A line or two that nobody asked for, in a wording that the listener has not heard lately. */
#pragma once

#include "knowledge/people/voice.h"
#include "pipeline/batch.h"

struct remark {
    const struct event *cause;
    const struct character *to;
    speaker_list speakers;  /* the first speaks, and the second may answer. None for townsfolk */
    struct command channel; /* its kind, and any subject and links */
    int64_t delay;          /* for it to seem a reaction, and not an echo */

    const char *topic;
    const struct slot
        *slots; /* besides player, first and place. The first that is said is one that a model has to keep */
    const char *condition; /* one more that holds, or NULL */
    bool is_owed;          /* see struct utterance */
    bool is_verbatim;      /* no model rewords it */
};

/* Returns 1 if it will be said: not to a human who has asked for quiet, nor with no fresh wording. */
MUST_CHECK int remark_make(struct batch *batch, struct remark remark);

/* Starts a command's links with the exceptions for whoever has asked for quiet. Returns 0 if the listener
 * has. */
MUST_CHECK int spare_the_quiet(struct batch *batch, const struct character *listener, struct text *links);
