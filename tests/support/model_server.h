/* A scripted model server on a free loopback port, which speaks both Ollama's API and OpenAI's. It runs on
 * threads of the calling process, and any thread may use these functions. */
#pragma once

#include "core/base.h"

#include <jansson.h>

struct model_server;

/* How one request is answered. Zeroed, it is a good answer at once, in the shape that the path asks for:
 * SCRIPTED_LINE for a chat, and bag-of-words vectors for an embedding. Strings are copied. */
struct scripted_reply {
    const char *content;  /* what the model says */
    const char *thinking; /* its reasoning field */
    bool is_cut_off;      /* it ran out of tokens */

    int status;         /* 200 if not given */
    const char *body;   /* sent as it is, in place of the above */
    size_t body_length; /* for a body that holds a NUL */
    const char *header; /* one more, such as "Location: /elsewhere" */

    const char *only_for; /* a request whose body lacks this gets the zeroed reply instead */

    int64_t delay; /* milliseconds */
    bool hangs;    /* until model_server_release, or until the client hangs up */
    bool drops;    /* closes the connection without an answer */
};

#define SCRIPTED_LINE "Well met."
enum { SCRIPTED_DIMENSIONS = 256 };

/* Each kind of call has its own script, so that a warm-up never uses up a reply that was meant for a chat. */
enum scripted_call { CHAT_CALL, EMBED_CALL, WARM_CALL, SCRIPTED_CALL_KINDS };

struct seen_request {
    enum scripted_call kind;
    const char *path;
    const char *headers; /* as they came, each line ending in \r\n */
    const char *body;
    const json_t *json;        /* NULL if the body is not JSON */
    const char *system, *user; /* the last message of each role, or "" */
    int64_t at;                /* by clock_monotonic() */
};

struct model_server_counts {
    size_t requests, of_kind[SCRIPTED_CALL_KINDS];
    size_t in_flight, most_at_once;
    size_t hung_up; /* requests whose client left before the answer */
};

struct model_server *model_server_start(void);

/* Also frees all that it has handed out. */
void model_server_stop(struct model_server **server);

/* "http://127.0.0.1:PORT". Add /v1 for the OpenAI shapes. */
const char *model_server_url(const struct model_server *server);

/* Replies that are queued are used once each, in order. After them comes the default. */
void model_server_queue(struct model_server *server, enum scripted_call kind, struct scripted_reply reply);
void model_server_default(struct model_server *server, enum scripted_call kind, struct scripted_reply reply);

/* The same for chats: model_will(server, .content = "Aye.", .delay = 800). */
#define model_will(server, ...) model_server_queue(server, CHAT_CALL, (struct scripted_reply){__VA_ARGS__})
#define model_always(server, ...) \
    model_server_default(server, CHAT_CALL, (struct scripted_reply){__VA_ARGS__})

/* Lets the requests that hang now have their answers: all of them, or the one with this index. */
void model_server_release(struct model_server *server);
void model_server_release_one(struct model_server *server, size_t index);

/* While it is down, connections are refused. It keeps its port. */
void model_server_set_down(struct model_server *server, bool is_down);

struct model_server_counts model_server_counts(struct model_server *server);

/* In order of arrival, from 0: among all requests, or among the chats. NULL if it has not come. */
const struct seen_request *model_server_request(struct model_server *server, size_t index);
const struct seen_request *model_server_chat(struct model_server *server, size_t index);
