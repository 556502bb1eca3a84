/* hearsay_missed: what waits for a handler that fails. Once it has failed on a batch it is behind, and all
 * that it would have been given is kept for it in order, while the others go on. It is tried again on the
 * oldest, and each row goes in the transaction that makes up for it, so nothing is lost or done twice. */
#pragma once

#include "pipeline/rewrite.h"

/* One of the two. */
struct happening {
    const struct event *event;
    const struct fact *fact;
};
typedef LIST_OF(struct happening) happening_list;

/* Tells the batch which handlers are failing. */
MUST_CHECK int failures_load(struct batch *batch);
bool is_behind(const struct batch *batch, const struct handler *handler);
void mark_behind(struct failures *failures, const struct handler *handler);

MUST_CHECK int missed_keep(struct batch *batch, const struct handler *handler, happening_list happenings);
/* 1 if the handler is not to be given the change until it has made up for what came before. */
MUST_CHECK int missed_holds_back(struct batch *batch, const struct handler *handler, struct change change);
/* For each handler that is behind. */
MUST_CHECK int missed_keep_change(struct batch *batch, struct change change);
/* Drops the facts that name them. */
MUST_CHECK int missed_erase(struct batch *batch, uint64_t persona);

/* Makes up for the oldest thing that waits, inside a transaction. Returns 0 if nothing did. With `gives_up`,
 * that thing is only dropped. */
MUST_CHECK int missed_make_up(struct batch *batch, const struct handler *handler, bool gives_up);

/* Takes out of the batch what is addressed to someone whose guid has gone to a stranger since the event. */
MUST_CHECK int missed_spare_strangers(struct batch *batch, const struct handler *handler);
