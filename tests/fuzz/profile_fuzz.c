/* A profile, read and then cast from a few bots. */
#include "pool/common/protocol.h"
#include "pool/profile/casting.h"
#include "tests/fuzz/fuzz.h"

enum { MOST_BOTS = 10 };

static bot_list bots;

void fuzz_begin(void)
{
    static const char *const names[] = {"Brom", "Calla", "Wren", "Grub", "Ada", "Ysolde", "Tor", "Mab"};
    for (uint32_t i = 0; i < COUNT_OF(names); i++)
        LIST_ADD(&fuzz_arena, bots,
                 (struct saved_bot){.guid = i + 1,
                                    .class_id = i % 5 + 1,
                                    .level = 8 + i % 2,
                                    .race = i < 6 ? 1 : 2,
                                    .name = names[i],
                                    .at = *point_new(&fuzz_arena, i, 0, 0),
                                    .objection = i == 7 ? "is offline" : NULL});
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct profile profile;
    if (is_refusal(profile_read(arena, bytes, length, MOST_BOTS, &profile)))
        return;
    const pb_plan *plan = profile.plan;
    EXPECT(plan->n_slots >= 1 && plan->n_slots <= MOST_BOTS && plan->n_slots == profile.roles.count);
    for (size_t i = 0; i < plan->n_stages; i++)
        EXPECT(plan->stages[i]->task->limit_ms > plan->stages[i]->task->duration_ms);
    /* A hunt's points come from the database. */
    if (profile.hunt.task)
        return;
    EXPECT(plan_is_sound(plan));
    int level = cast_profile(arena, bots, (struct demands){0}, &profile);
    EXPECT(level >= 0 || level == -ESRCH);
    if (level < 0)
        return;
    plan = pb_copy(arena, plan);
    EXPECT(plan_is_sound(plan));
    for (size_t i = 0; i < plan->n_slots; i++) {
        EXPECT(plan->slots[i]->n_candidates && text_is_utf8(plan->slots[i]->label));
        for (size_t earlier = 0; earlier < i; earlier++)
            EXPECT(plan->slots[earlier]->candidates[0] != plan->slots[i]->candidates[0]);
    }
}
