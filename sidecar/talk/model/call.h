/* One call to the model, and how it ended. */
#pragma once

#include "core/list.h"
#include "core/string_list.h"
#include "core/vector.h"

enum model_call_kind {
    CALL_CHAT,
    CALL_EMBED,
    CALL_WARM, /* loads the model. It takes no slot, and is done at once where there is nothing to load */
};

enum model_call_end {
    CALL_DONE,
    CALL_UNUSABLE,  /* the server answered, but with nothing, half a reply, only reasoning, or a moderator's
                         no */
    CALL_FAILED,    /* no answer, or an error; also while backing off after one */
    CALL_STALE,     /* the deadline passed, in the queue or during the call */
    CALL_REFUSED,   /* the queue was full */
    CALL_CANCELLED, /* for a player's sake, or because the scheduler is closing */
};

/* What a reply gives away of where it was made. */
enum reply_origin { ORIGIN_UNKNOWN, ORIGIN_CLOUD, ORIGIN_LLAMA_CPP };

/* A user's turn and the model's. */
struct exchange {
    const char *user, *assistant;
};

typedef LIST_OF(struct exchange) exchange_list;

/* Whoever submits a call keeps it, and all that it points to, until `on_end` has been called. */
struct model_call {
    enum model_call_kind kind;
    struct arena *arena; /* the results are put here */
    uint64_t player;     /* who waits for it, or 0 for ambient work */
    int64_t deadline;    /* by clock_monotonic() */

    const char *system, *user; /* chat */
    exchange_list exchanges;   /* chat: the turns between those two */
    bool stops_at_newline;     /* chat: only one line is wanted */
    int64_t lines;             /* chat: the reply may take this many times model.num_predict */
    const char *schema;        /* chat: JSON that the reply has to fit, or NULL */
    string_list inputs;        /* embed */

    /* Called exactly once, from scheduler_run or scheduler_close. It may free the model call, and submit
     * more. */
    void (*on_end)(struct model_call *model_call);
    void *owner;

    enum model_call_end end;
    const char *fault;              /* unless done: why, on one line, fit for the log and for `doctor` */
    const char *text;               /* chat: the content without its reasoning; valid UTF-8 */
    bool has_thought;               /* chat: the model spent tokens on reasoning, or seems to have */
    bool is_prompt_refused;         /* the server would not take these words, though it takes others */
    enum reply_origin origin;       /* chat, warm */
    const char *conceded;           /* what this call found that the server refuses, in words, or NULL */
    LIST_OF(struct vector) vectors; /* embed: one for each input */
    int64_t took;                   /* milliseconds in the call */
};
