/* The pool as JSON. */
#pragma once

#include "core/db/db.h"
#include "core/db/view.h"
#include "pool/common/records.h"

/* Whether a coordinator has committed lately. */
MUST_CHECK int pool_is_running(struct db *db, bool *is_running);

/* {running, tick_ms, paused, workers, matches, leases}: the matches that are under way and those in view. */
MUST_CHECK int pool_status(struct db *db, struct view view, json_t **status);

/* -ESRCH, with a message, unless there is such a match. 0 stands for the newest, and is replaced. */
MUST_CHECK int pool_find_match(struct db *db, int64_t *match);

/* A match's commands, oldest first. */
MUST_CHECK int pool_log(struct db *db, int64_t match, struct view view, json_t **commands);

/* The places where bots get stuck, worst first. */
MUST_CHECK int pool_stuck(struct db *db, struct view view, json_t **places);

/* From a row that starts with the columns verb, x, y, z, target and amount. */
struct order_record order_in(const struct row *row);

/* "move to 10.0, 20.0, 5.0" */
const char *order_words(struct arena *arena, const struct order_record *order);
