/* JSON posted to one endpoint, several calls at once, over libcurl's multi interface. */
#pragma once

#include "core/text.h"
#include "sidecar/talk/model/endpoint.h"

struct http_request {
    const char *url, *body;
    int64_t timeout;
    size_t largest_reply;
};

enum http_end {
    HTTP_ANSWERED,
    HTTP_TOO_LARGE,
    HTTP_UNREACHABLE, /* no connection was made */
    HTTP_TIMED_OUT,
    HTTP_BROKEN, /* the connection ended before the answer did, or the answer was not HTTP */
};

/* The caller sets `request` and `body.arena`, and keeps the struct until the call has ended or is stopped. */
struct http_call {
    struct http_request request;
    void *owner;

    enum http_end end;
    long status;
    int64_t retry_after; /* milliseconds, by the header of that name; 0 without one */
    struct text body;
    const char *trouble; /* in libcurl's words */

    void *handle;
};

struct transport {
    void *multi;
    struct curl_slist *headers;
    bool avoids_proxy;
};

/* Close the transport even if this fails. */
MUST_CHECK int transport_open(struct transport *transport, const struct endpoint *endpoint);
void transport_close(struct transport *transport);

MUST_CHECK int transport_start(struct transport *transport, struct http_call *call);

/* Closes the call's connection, which makes the model stop. Does nothing to a call that is not under way. */
void transport_stop(struct transport *transport, struct http_call *call);

/* Sends and receives what can be without waiting. Returns a call that has ended, or NULL. */
struct http_call *transport_advance(struct transport *transport);

/* Waits until there may be something to do. Another thread may wake it, also beforehand. */
void transport_wait(struct transport *transport, int64_t milliseconds);
void transport_wake(struct transport *transport);
