/* The running totals of hearsay_hunters, and what each account has been paid in a day. */
#pragma once

#include "handlers/handler.h"

/* Zeroed for each batch. */
struct hunters {
    struct map accounts;    /* by guid */
    struct map paid_by_day; /* by purse and day */
    struct map by_persona;
    LIST_OF(struct haul *) hauls; /* of this batch */
};

/* For the humans who may be paid from `since` on. */
MUST_CHECK int hunters_load(struct batch *batch, struct hunters *hunters, id_list guids, int64_t since);

/* 0 if the game has not told us. Such a character has a cap of their own. */
uint32_t hunter_account(const struct hunters *hunters, uint32_t guid);

/* Counts a collection, and returns as much of `copper` as the daily cap allows. */
int64_t hunters_credit(struct batch *batch, struct hunters *hunters, const struct character *hunter,
                       int64_t at, int64_t copper);

MUST_CHECK int hunters_store(struct batch *batch, const struct hunters *hunters);
