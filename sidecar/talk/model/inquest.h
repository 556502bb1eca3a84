/* Finds out what a server has against a call: a part of the request, the prompt, or all that we send.
 * A server that does not say is asked again with less, and with a prompt that no player has had a hand in. */
#pragma once

#include "sidecar/talk/model/concessions.h"
#include "sidecar/talk/model/verdict.h"

/* What all errands know of the server. Both lists are left out of requests. */
struct findings {
    struct arena arena;
    concessions refused;
    concessions doubted; /* a call worked without all of these, and they are yet to be tried one by one */
};

/* One errand's. It starts zeroed. */
struct inquest {
    enum { ASKING, ASKING_BARE, TRYING_PROMPT, TRYING_PART } step;
    concessions on_trial;    /* left out, and kept for later errands only if this one is then answered */
    const char *part;        /* the doubted one that is put back */
    struct model_call probe; /* sent in the errand's place while something is being tried */
    struct verdict verdict;  /* on the errand's own last call */
    concessions news;        /* what this errand has added to `refused` */
};

/* What the next call sends, and takes its results: the errand or the probe. */
struct model_call *inquest_call(struct inquest *inquest, struct model_call *model_call);
concessions inquest_concessions(struct arena *arena, const struct inquest *inquest,
                                const struct findings *findings);

/* Learns from a call, and returns whether another would tell more. It may put the blame elsewhere. */
bool inquest_goes_on(struct inquest *inquest, struct findings *findings, const struct model_call *model_call,
                     const struct http_call *call, struct verdict *verdict);
