#pragma once

#include "handlers/handler.h"

/* A job: closes the incidents whose time is up, oldest first, and mails their humans. */
MUST_CHECK int close_incidents(struct batch *batch, int64_t feed_time);
