/* Finds out what a server has against a call: a part of the request, the prompt, or all that we send.
 * A server that does not say is asked again with less, and with a prompt that no player has had a hand in. */
#pragma once

#include "sidecar/talk/model/concessions.h"
#include "sidecar/talk/model/verdict.h"

/* What all model calls know of the server. Both lists are left out of requests. */
struct findings {
    struct arena arena;
    concessions refused;
    concessions doubted; /* a call worked without all of these, and they are yet to be tried one by one */
};

/* How far one model call has got in finding that out. It starts zeroed. */
struct diagnosis {
    enum { ASKING, ASKING_BARE, TRYING_LIMIT, TRYING_PROMPT, TRYING_PART } step;
    concessions on_trial;    /* left out, and kept for later model calls only if this one is then answered */
    const char *part;        /* the doubted part that is being tried */
    struct model_call probe; /* sent in the model call's place while something is being tried */
    struct verdict verdict;  /* on the last request that was no probe */
    concessions news;        /* what this model call has added to `refused` */
};

/* What is sent next, and takes the results: the model call or the probe. */
struct model_call *diagnosis_call(struct diagnosis *diagnosis, struct model_call *model_call);
concessions diagnosis_concessions(struct arena *arena, const struct diagnosis *diagnosis,
                                  const struct findings *findings);

/* Learns from a request, and returns whether another would tell more. It may change the verdict's blame. */
bool diagnosis_goes_on(struct diagnosis *diagnosis, struct findings *findings,
                       const struct model_call *model_call, const struct http_call *call,
                       struct verdict *verdict);
