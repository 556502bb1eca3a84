/* A visitor of the dashboard, who writes HTTP by hand. Everything is on loopback. */
#pragma once

#include "tests/support/support.h"

struct http_answer {
    int status; /* 0 if the connection was refused, or closed without a word */
    const char *headers, *body;
};

/* One that nothing listens on. With `holder`, we go on listening there, on that socket. */
int free_port(int *holder);

/* A connected socket, or -1. */
int visit(int port);

struct http_answer http_exchange(int port, const char *request);

/* `headers` are whole lines, or "". */
struct http_answer http_get(int port, const char *path, const char *headers);
