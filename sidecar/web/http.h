/* HTTP, by libmicrohttpd, in the caller's thread. Slow clients cost only their connections, which are
 * bounded. */
#pragma once

#include "sidecar/web/exchange.h"

struct http;

typedef struct web_reply http_answerer(void *context, const struct web_request *request);

/* The listening socket is the server's from here on, even if this fails. */
MUST_CHECK int http_open(int socket, http_answerer *answer, void *context, struct http **opened);
void http_close(struct http **http);

/* Serves until something has happened, the descriptor `interruption` can be read, or that long has passed. */
void http_serve(struct http *http, int interruption, int64_t longest_wait);
