#include "knowledge/helpers/purse.h"

#include "pipeline/handler.h"
#include "pipeline/values.h"

/* The payments are values, so that they are taken back with all else that a failed handler did. */
static const struct handler ledger = {"#purse"};

static const char *payments_on(struct arena *arena, int64_t at)
{
    return arena_printf(arena, "paid %.10s", clock_to_datetime(at).text);
}

/* A purse is filed under a persona that nobody has, so that deleting a character does not refill it. */
int purse_take(struct batch *batch, const struct character *to, int64_t at, int64_t *copper)
{
    int64_t account;
    TRY(db_query_int(batch->db, &account, "SELECT account FROM hearsay_characters WHERE guid = ?", to->guid));
    uint64_t purse = account ? (uint64_t)account * 10000 + 1 : (uint64_t)to->guid * 10000 + 2;
    const char *name = payments_on(batch->arena, at);

    const struct handler *payer = batch->handler;
    batch->handler = &ledger;
    int64_t paid = value_get(batch, name, purse).number;
    *copper = MIN(*copper, MAX(batch->settings->handlers_daily_cap - paid, 0));
    value_set(batch, name, purse, (struct value){paid + *copper});
    batch->handler = payer;
    return 0;
}

int purse_prune(struct batch *batch, int64_t feed_time)
{
    TRY(db_exec(batch->db, "DELETE FROM hearsay_values WHERE handler = ? AND name < ?", ledger.name,
                payments_on(batch->arena, feed_time - batch->settings->feed_keep - DAY)));
    return 0;
}
