/* What happens to a character is passed on to every handler: they are deleted, they change race, or they type
 * `.hs forget`. A year leaves tens of thousands of rows under one player, so what a first pass does not
 * finish goes into hearsay_rewrites, and is done in steps. Until then the feed holds back that character's
 * events, and no job or scene runs, so nothing is made of half a history. */
#pragma once

#include "pipeline/handler.h"

MUST_CHECK int handlers_forget(struct batch *batch, id_list personas);
MUST_CHECK int handlers_move(struct batch *batch, uint64_t from, uint64_t to);
MUST_CHECK int handlers_erase(struct batch *batch, uint64_t persona, const char *name);

/* It is safe to apply twice, so one that fails halfway needs no undoing. */
struct change {
    const char *what; /* "forget", "move" or "erase" */
    id_list personas;
    uint64_t to;
    const char *name;
};

/* All of it, for one handler. */
MUST_CHECK int rewrite_for(struct batch *batch, const struct handler *handler, struct change change);

/* The guids whose histories are being rewritten. */
MUST_CHECK int rewrites_under_way(struct db *db, struct arena *arena, id_list *guids);

/* One step of the oldest, inside a transaction. Returns 0 if there was none. */
MUST_CHECK int rewrite_step(struct batch *batch);
/* All the steps, for an admin's command that is about to file something under a character. */
MUST_CHECK int rewrites_finish(struct batch *batch);
