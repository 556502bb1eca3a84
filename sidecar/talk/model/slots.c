#include "sidecar/talk/model/slots.h"

#include "core/clock.h"

#define ALL_SLOTS "model:slots"
#define AMBIENT_SLOT "model:ambient"
#define PLAYERS_WAITING "model:waiting"

#define GRACE SECOND
#define NOTICE_LIFETIME (2 * SECOND)

bool model_slots_take(struct model_slots *slots, bool for_player, int64_t duration, struct slot_lease *lease)
{
    int64_t limit = slots->count;
    if (!for_player) {
        if (model_slots_wanted_elsewhere(slots))
            return false;
        lease->ambient = expiring_take(slots->expiring, AMBIENT_SLOT, 1, duration + GRACE);
        if (!lease->ambient)
            return false;
        limit = MAX(slots->count - 1, 1); /* the last free slot is kept for players */
    }
    lease->slot = expiring_take(slots->expiring, ALL_SLOTS, limit, duration + GRACE);
    if (!lease->slot)
        model_slots_give_back(slots, lease);
    return lease->slot != 0;
}

void model_slots_give_back(struct model_slots *slots, struct slot_lease *lease)
{
    expiring_give_back(slots->expiring, ALL_SLOTS, lease->slot);
    expiring_give_back(slots->expiring, AMBIENT_SLOT, lease->ambient);
    *lease = (struct slot_lease){0};
}

static bool notice_is_younger_than(const struct model_slots *slots, int64_t age)
{
    return slots->notice && clock_monotonic() - slots->notice_given < age;
}

void model_slots_say_player_waits(struct model_slots *slots, bool waits)
{
    bool is_known = waits ? notice_is_younger_than(slots, NOTICE_LIFETIME / 2) : !slots->notice;
    if (is_known || !expiring_is_shared(slots->expiring))
        return;
    uint64_t old = slots->notice;
    slots->notice = waits ? expiring_take(slots->expiring, PLAYERS_WAITING, INT64_MAX, NOTICE_LIFETIME) : 0;
    slots->notice_given = clock_monotonic();
    expiring_give_back(slots->expiring, PLAYERS_WAITING, old);
}

bool model_slots_wanted_elsewhere(struct model_slots *slots)
{
    int64_t own = notice_is_younger_than(slots, NOTICE_LIFETIME);
    return expiring_is_shared(slots->expiring) && expiring_count(slots->expiring, PLAYERS_WAITING) > own;
}
