#include "sidecar/dialogue/model/rig.h"

#include "core/clock.h"
#include "core/error.h"

int rig_open(struct arena *arena, const struct settings *settings, int64_t slots, struct rig *rig)
{
    *rig = (struct rig){.arena = arena, .settings = *settings};
    rig->settings.model_slots = slots;
    TRY(hot_open("", &rig->hot));
    TRY(scheduler_open(&rig->settings, rig->hot, &rig->scheduler));
    scheduler_hush(rig->scheduler);
    return 0;
}

void rig_close(struct rig *rig)
{
    scheduler_close(&rig->scheduler);
    hot_close(&rig->hot);
}

static void note_end(struct errand *errand)
{
    ((struct rig *)errand->owner)->ended++;
    errand->owner = NULL;
}

void rig_submit(struct rig *rig, struct errand *errand, int64_t patience)
{
    errand->arena = rig->arena;
    errand->player = (uint64_t)++rig->submitted;
    errand->deadline = clock_monotonic() + patience;
    errand->on_end = note_end;
    errand->owner = rig;
    scheduler_submit(rig->scheduler, errand);
}

bool rig_is_running(const struct errand *errand)
{
    return errand->owner;
}
