/* hearsay_missed: what waits for a handler that fails. Once it has failed on a batch it is behind, and all
 * that it would have been given is kept for it in order, while the others go on. It is tried again on the
 * oldest, and each row goes in the transaction that makes up for it, so nothing is lost or done twice. */
#pragma once

#include "pipeline/handler.h"

/* One of the two. */
struct happening {
    const struct event *event;
    const struct fact *fact;
};
typedef LIST_OF(struct happening) happening_list;

/* Tells the batch which handlers are failing. */
MUST_CHECK int failures_load(struct batch *batch);
bool is_behind(const struct batch *batch, const struct handler *handler);

MUST_CHECK int missed_keep(struct batch *batch, const struct handler *handler, happening_list happenings);

/* Makes up for the oldest thing that waits, inside a transaction. Returns 0 if nothing did. With `gives_up`,
 * that thing is only dropped. */
MUST_CHECK int missed_make_up(struct batch *batch, const struct handler *handler, bool gives_up);

/* Takes out of the batch what is addressed to someone whose guid has gone to a stranger since the event. */
MUST_CHECK int missed_spare_strangers(struct batch *batch, const struct handler *handler);

/* What happens to a character is passed on to every handler, or waits in line for one that is behind or
 * fails: they are deleted, they change race, or they type `.hs forget`. */
MUST_CHECK int handlers_forget(struct batch *batch, id_list personas);
MUST_CHECK int handlers_move(struct batch *batch, uint64_t from, uint64_t to);
MUST_CHECK int handlers_erase(struct batch *batch, uint64_t persona, const char *name);
