/* The dashboard, /metrics and /healthz: a thread with a connection of its own, that only reads. */
#pragma once

#include "pipeline/settings/settings.h"
#include "sidecar/feed/feed.h"
#include "sidecar/web/gate.h"

struct web;

#define AUTO_WEB __attribute__((cleanup(web_stop)))

/* A port that is taken is logged and tried again, and stops nothing else. The gate and the feed's settings
 * must outlive it. */
struct web *web_start(const struct feed *feed, const struct gate *gate);
void web_stop(struct web **stopped);

/* For the metrics. `web` may be NULL. */
void web_note_feed(struct web *web, const struct feed *feed, bool is_leading);
