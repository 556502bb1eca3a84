/* The game finds a path over a short way only, so a long one has to be given as a route. */
#include "core/error.h"
#include "pool/profile/profile.h"

#include <math.h>

int profile_check_legs(const struct profile *profile)
{
    const pb_plan *plan = profile->plan;
    const pb_point *home = profile->teleport ? profile->teleport->to : NULL, *from = home;
    const char *whence = "the teleport";
    for (uint32_t lap = 0; lap < MIN(plan->laps, 2U); lap++) {
        for (size_t i = 0; i < plan->n_stages; i++) {
            const pb_stage *stage = plan->stages[i];
            if (stage->task->kind == TASK(REST))
                continue;
            const pb_point *to = stage->goes_home ? home : stage->task->at;
            if (from && to && point_distance(from, to) > LONGEST_LEG)
                return errorf(-EBADMSG,
                              "%s: %.0f yards from %s%s, and a leg is %d at most; add points between",
                              profile->stage_paths.items[i], ceil(point_distance(from, to)), whence,
                              lap ? " of the lap before" : "", LONGEST_LEG);
            from = to;
            whence = profile->stage_paths.items[i];
        }
    }
    return 0;
}
