#include "pool/common/plan.h"

bool plan_is_sound(const pb_plan *plan)
{
    if (!plan || plan->may_lose >= plan->n_slots || !plan->n_stages || !plan->laps ||
        plan->n_stages > UINT32_MAX / plan->laps)
        return false;
    bool is_sound = plan_behaviour(plan, 0) != NULL;
    for (size_t i = 0; i < plan->n_setup; i++) {
        const pb_step *step = plan->setup[i];
        is_sound &= step->kind == SETUP_STEP(PARTY) || step->kind == SETUP_STEP(LEVEL) ||
                    (step->kind == SETUP_STEP(TELEPORT) && point_is_in_world(step->to));
    }
    for (size_t i = 0; i < plan->n_stages; i++) {
        const pb_task *task = plan->stages[i]->task;
        is_sound &=
            task && (task->kind == TASK(REST) || plan->stages[i]->goes_home || point_is_in_world(task->at));
    }
    return is_sound;
}

uint32_t plan_task_count(const pb_plan *plan)
{
    return (uint32_t)plan->n_stages * plan->laps;
}

const pb_behaviour *plan_behaviour(const pb_plan *plan, uint32_t class_id)
{
    const pb_behaviour *usual = NULL;
    for (size_t i = 0; i < plan->n_styles; i++) {
        const pb_style *style = plan->styles[i];
        if (style->class_id == class_id && style->behaviour)
            return style->behaviour;
        if (!style->class_id && style->behaviour)
            usual = style->behaviour;
    }
    return usual;
}
