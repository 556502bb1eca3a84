/* Posts to a Discord webhook. They wait in a table, and no call here waits for the network. */
#pragma once

#include "handlers/handler.h"

/* Plain text, in as many messages as it needs. Does nothing if chronicle.webhook is empty. */
MUST_CHECK int webhook_post(struct batch *batch, const char *text);

/* Drops the waiting posts that have this name. */
MUST_CHECK int webhook_erase(struct batch *batch, const char *name);

/* A job: moves the oldest post along. */
MUST_CHECK int webhook_send(struct batch *batch, int64_t feed_time);
