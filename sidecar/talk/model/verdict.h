/* What the end of an HTTP request means: for its model call, and for the calls after it. */
#pragma once

#include "sidecar/talk/model/call.h"
#include "sidecar/talk/model/transport.h"

enum blame {
    BLAME_NOBODY, /* the next call may well succeed */
    BLAME_MODEL,  /* the chat model or the embedding model, whichever was called */
    BLAME_SERVER,
};

/* What a refusal that gives no reason may be about, besides the prompt. */
enum doubt { NO_DOUBT, DOUBT_KEY, DOUBT_REQUEST };

struct verdict {
    enum model_call_end end;
    enum blame blame;
    const char *fault;   /* the cause and the fix, in the call's arena */
    const char *refused; /* the part of the request that the server may do without, or NULL */
    enum doubt doubt;
    bool refuses_prompt; /* because of the prompt's words, which would be refused again */
    bool is_too_long;    /* the prompt, unless it is the part that is refused */
    int64_t wait;        /* milliseconds for which the server has asked to be left alone */
};

/* Fills in the model call's results if the server gave any. */
struct verdict verdict_on_call(const struct settings *settings, const struct endpoint *endpoint,
                               const struct http_call *call, struct model_call *model_call);

/* Whose fault it is when a call of this kind gets no answer. */
enum blame blame_for_silence(enum model_call_kind kind);
