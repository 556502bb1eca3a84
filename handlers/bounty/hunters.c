#include "handlers/bounty/hunters.h"

#include "core/db/bulk.h"

struct haul {
    const struct character *hunter;
    int64_t bounties, paid, last_at;
};

uint32_t hunter_account(const struct hunters *hunters, uint32_t guid)
{
    const struct row *row = map_get(&hunters->accounts, KEY(guid));
    return row ? (uint32_t)row_uint(row, 1) : 0;
}

static int64_t *paid_on_day(struct batch *batch, struct hunters *hunters, uint64_t account, uint64_t guid,
                            int64_t at)
{
    uint64_t purse = account ? account << 32 : guid;
    return map_ensure(batch->arena, &hunters->paid_by_day, PAIR_KEY(purse, at / DAY), sizeof(int64_t));
}

int hunters_load(struct batch *batch, struct hunters *hunters, id_list guids, int64_t since)
{
    struct rows known, payments;
    id_list accounts = {0};
    TRY(db_query(batch->db, batch->arena, &known,
                 "SELECT guid, account FROM hearsay_characters WHERE guid IN (?) AND account > 0", guids));
    FOR_EACH (row, known) {
        map_put(batch->arena, &hunters->accounts, KEY(row_uint(row, 0)), row);
        LIST_ADD(batch->arena, accounts, row_uint(row, 1));
    }
    struct db_value first_day = db_time(since / DAY * DAY);
    TRY(db_query(
        batch->db, batch->arena, &payments,
        "SELECT account, collector_guid, collected_at, paid FROM hearsay_bounties FORCE INDEX (by_account)"
        " WHERE account IN (?) AND collected_at >= ? UNION ALL"
        " SELECT account, collector_guid, collected_at, paid FROM hearsay_bounties FORCE INDEX (by_collector)"
        " WHERE collector_guid IN (?) AND collected_at >= ? AND account IS NULL AND paid > 0",
        accounts, first_day, guids, first_day));
    FOR_EACH (row, payments) {
        uint32_t guid = (uint32_t)row_uint(row, 1);
        uint64_t account = row_text(row, 0) ? row_uint(row, 0) : hunter_account(hunters, guid);
        *paid_on_day(batch, hunters, account, guid, row_time(row, 2)) += row_int(row, 3);
    }
    return 0;
}

int64_t hunters_credit(struct batch *batch, struct hunters *hunters, const struct character *hunter,
                       int64_t at, int64_t copper)
{
    int64_t *today = paid_on_day(batch, hunters, hunter_account(hunters, hunter->guid), hunter->guid, at);
    int64_t paid = MIN(copper, MAX(batch->settings->bounty_daily_cap - *today, 0));
    *today += paid;

    struct haul *haul = map_ensure(batch->arena, &hunters->by_persona, KEY(persona_of(hunter)), sizeof *haul);
    if (!haul->hunter)
        LIST_ADD(batch->arena, hunters->hauls, haul);
    *haul = (struct haul){hunter, haul->bounties + 1, haul->paid + paid, MAX(haul->last_at, at)};
    return paid;
}

int hunters_store(struct batch *batch, const struct hunters *hunters)
{
    struct bulk rows = bulk_new(
        batch->db, batch->arena,
        "INSERT INTO hearsay_hunters (persona, name, bounties, paid, last_at) VALUES ? ON DUPLICATE KEY UPDATE"
        " name = VALUES(name), bounties = bounties + VALUES(bounties), paid = paid + VALUES(paid),"
        " last_at = GREATEST(last_at, VALUES(last_at))");
    FOR_EACH (item, hunters->hauls) {
        const struct haul *haul = *item;
        bulk_add(&rows, persona_of(haul->hunter), haul->hunter->name, haul->bounties, haul->paid,
                 db_time(haul->last_at));
    }
    return bulk_finish(&rows);
}
