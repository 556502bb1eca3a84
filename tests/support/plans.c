#include "tests/support/plans.h"

#include "tests/support/support.h"

pb_plan *walking_plan(uint32_t first_guid, size_t bots, size_t walks)
{
    pb_plan *plan = PB_NEW(&test_arena, plan__plan);
    plan->slots = arena_alloc(&test_arena, bots * sizeof(pb_slot *));
    for (; plan->n_slots < bots; plan->n_slots++) {
        pb_slot *slot = plan->slots[plan->n_slots] = PB_NEW(&test_arena, plan__slot);
        slot->label = "a walker";
        slot->n_candidates = 1;
        slot->candidates = ARENA_NEW(&test_arena, uint32_t);
        slot->candidates[0] = first_guid + (uint32_t)plan->n_slots;
    }
    plan->stages = arena_alloc(&test_arena, walks * sizeof(pb_stage *));
    for (; plan->n_stages < walks; plan->n_stages++) {
        pb_stage *stage = plan->stages[plan->n_stages] = PB_NEW(&test_arena, plan__stage);
        stage->task = PB_NEW(&test_arena, communication__task);
        stage->task->kind = TASK(WALK);
        stage->task->at = point_new(&test_arena, 50.0 * (double)(plan->n_stages + 1), 0, 0);
        stage->task->limit_ms = MINUTE;
    }
    plan->n_styles = plan->laps = 1;
    plan->styles = ARENA_NEW(&test_arena, pb_style *);
    plan->styles[0] = PB_NEW(&test_arena, plan__style);
    plan->styles[0]->behaviour = PB_NEW(&test_arena, communication__behaviour);
    return plan;
}
