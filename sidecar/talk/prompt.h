/* What the model is told for a request, and so what it may say. Pure. */
#pragma once

#include "knowledge/people/identity.h"
#include "knowledge/people/recall.h"
#include "pipeline/request.h"
#include "sidecar/talk/model/call.h"

/* What the model is to write. */
enum task {
    TASK_NONE,      /* nothing: it could only make the template worse */
    TASK_REPLY,     /* a line of small talk */
    TASK_REACTION,  /* a line about the occasion */
    TASK_REMARK,    /* a few words to follow our own sentence, which has the facts */
    TASK_REWORDING, /* a line that its handler has offered for that */
    TASK_SCENE,     /* an exchange that carries no fact, in the voices of its cast */
    TASK_REPORT,    /* a wipe's mail, in other words */
};

enum task task_for(const struct request *request);

/* For TASK_REMARK: the sentence that is said as it is. */
const char *fixed_words(const struct request *request);

/* What the speaker brings to a request. All of it has passed knowledge/people/discretion.h. */
struct background {
    struct identity identity;
    LIST_OF(struct identity) others; /* of the rest of a scene's cast */
    recollections conversation;      /* the listener's last lines, the oldest first */
    recollections memories;          /* others, the best first */
    string_list stories;
};

/* In the order in which it is sent, which is from what never changes to what always does, so that a server
 * can take the start from its cache. */
struct prompt {
    const char *system;      /* the rules, then the speaker's card */
    exchange_list exchanges; /* examples in the speaker's voice, then the conversation so far */
    const char *user;
    int64_t lines; /* the length to allow, in lines of chat */

    const char *given;   /* what a reply may take names and numbers from: no player's words */
    const char *private; /* what it may not recite */
    string_list facts;   /* the template's names and numbers, which it has to hold too */
};

/* The conversation, memories and stories are in as far as model.num_ctx has room. */
struct prompt prompt_for(struct arena *arena, const struct settings *settings, const struct request *request,
                         const struct background *background);

struct model_call call_for(const struct prompt *prompt);

const struct language *language_of_request(const struct request *request);
bool talks_like_a_player(const struct settings *settings);

/* A player's words as a JSON string, so that they cannot end the quotation, and with nothing that a chat
 * template would take for one of its own tokens. */
const char *quoted_words(struct arena *arena, const char *words);

/* The lines that are not blank: of a scene's text, its speeches. */
string_list speeches_of(struct arena *arena, const char *text);
