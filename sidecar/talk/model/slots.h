/* The model's slots, as pools of struct expiring, so that all sidecars on one Redis count them together. */
#pragma once

#include "core/expiring/expiring.h"

struct model_slots {
    struct expiring *expiring;
    int64_t count;
    uint64_t notice; /* a token that tells other sidecars that a player waits here */
    int64_t notice_given;
};

/* The tokens that one call holds; zeroed, none. */
struct slot_lease {
    uint64_t slot, ambient;
};

/* Unless it is given back, the slot frees itself soon after `duration`. */
bool model_slots_take(struct model_slots *slots, bool for_player, int64_t duration, struct slot_lease *lease);
void model_slots_give_back(struct model_slots *slots, struct slot_lease *lease);

/* Call this several times a second while a player waits, since the notice to other sidecars expires. */
void model_slots_say_player_waits(struct model_slots *slots, bool waits);
bool model_slots_wanted_elsewhere(struct model_slots *slots);
