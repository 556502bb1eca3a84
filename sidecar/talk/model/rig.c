#include "sidecar/talk/model/rig.h"

#include "core/clock.h"
#include "core/error.h"

int rig_open(struct arena *arena, const struct settings *settings, int64_t slots, struct rig *rig)
{
    *rig = (struct rig){.arena = arena, .settings = *settings};
    rig->settings.model_slots = slots;
    TRY(expiring_open("", &rig->expiring));
    TRY(scheduler_open(&rig->settings, rig->expiring, &rig->scheduler));
    scheduler_hush(rig->scheduler);
    return 0;
}

void rig_close(struct rig *rig)
{
    scheduler_close(&rig->scheduler);
    expiring_close(&rig->expiring);
}

static void note_end(struct model_call *model_call)
{
    ((struct rig *)model_call->owner)->ended++;
    model_call->owner = NULL;
}

void rig_submit(struct rig *rig, struct model_call *model_call, int64_t patience)
{
    model_call->arena = rig->arena;
    model_call->player = (uint64_t)++rig->submitted;
    model_call->deadline = clock_monotonic() + patience;
    model_call->on_end = note_end;
    model_call->owner = rig;
    scheduler_submit(rig->scheduler, model_call);
}

bool rig_is_running(const struct model_call *model_call)
{
    return model_call->owner;
}
