/* /metrics and /healthz. */
#pragma once

#include "sidecar/web/exchange.h"
#include "sidecar/web/reader.h"

/* What only this process knows. */
struct own_counts {
    bool is_leading;
    int64_t done, failed;            /* events */
    int64_t served, refused, broken; /* requests, by the class of their status */
};

/* It answers with the database down too, and says so. */
struct web_reply metrics_reply(struct reader *reader, struct arena *arena, const struct own_counts *own);

/* Healthy if the database answers and some sidecar leads. A game that is off is no fault of ours. */
struct web_reply health_reply(struct reader *reader, struct arena *arena);
