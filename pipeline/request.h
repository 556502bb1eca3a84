/* Text that the model may word: a row of hearsay_requests. It is a command that is ready to go as it is,
 * and a brief of all that a rewording may draw on. */
#pragma once

#include "core/string_list.h"
#include "pipeline/command.h"
#include "pipeline/event.h"

enum purpose {
    PURPOSE_ANSWER,  /* to one of our questions, from rows */
    PURPOSE_UNKNOWN, /* the same with no rows: the model can only pick one of its alternatives */
    PURPOSE_TALK,    /* a reply to anything else */
    PURPOSE_SCENE,   /* one speech for each of the cast, a line each */
    PURPOSE_REPORT,  /* a wipe's mail */
    PURPOSE_WARM,    /* no text: a human has logged in, so the model should be loaded */
    PURPOSES
};

/* A look-up that an unclear line could be asking for, and the reply if it is. */
struct alternative {
    const char *lookup, *example;
    string_list arguments;
    const char *text, *links;
};

struct request {
    uint64_t id; /* 0 until loaded */
    enum purpose purpose;
    struct command command;
    int64_t created_at, deadline;

    character_list cast; /* who speaks, in order */
    struct character listener;
    const char *place, *weather; /* these four may be NULL */
    const char *heard;           /* the listener's own words */
    const char *gist;            /* a name that any wording has to keep */
    const char *recognised;      /* the kind of small talk that those are; may be NULL */
    const char *occasion;        /* what has just happened, if the speech is about that; may be NULL */
    const char *feeling;         /* the first speaker's for the listener: see feeling_name; may be NULL */
    const char *language;        /* that it is in; NULL for the realm's */
    bool is_verbatim;            /* the model is not to reword it */
    string_list named;           /* what is known of the things that they name */
    LIST_OF(struct alternative) alternatives;
    string_list rows;
    string_list victims; /* whom a report has to keep */
};

typedef LIST_OF(struct request) request_list;

#define VERBATIM_OUTCOME "its figures or steps have to stay as they are"

const char *purpose_name(enum purpose purpose);

/* With `is_final` they are only put on record, as said from their templates; their commands are the
 * caller's to store. Otherwise they wait for sidecar/talk/. */
MUST_CHECK int requests_store(struct db *db, struct arena *arena, request_list requests, bool is_final);

MUST_CHECK int requests_pending(struct db *db, struct arena *arena, id_list except, id_list *ids);

/* A brief that cannot be read leaves nothing to word. */
MUST_CHECK int request_load(struct db *db, struct arena *arena, uint64_t id, struct request *request);

struct wording {
    const char *text; /* NULL if nothing is said */
    bool by_model;
    const char *outcome;  /* if not by the model: why */
    const char *rejected; /* the model's, if that is why */
};

/* The fence: returns 0 if the request is no longer pending, and then its commands must not be stored. */
MUST_CHECK int request_finish(struct db *db, struct arena *arena, const struct request *request,
                              struct wording wording, int64_t now);
