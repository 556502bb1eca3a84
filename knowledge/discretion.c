#include "knowledge/discretion.h"

/* A secret goes to nobody new: at most back to whoever whispered it, with nobody else listening. */
static bool keeps_confidence(const struct fact *fact, struct audience audience)
{
    return !fact->secret ||
           (fact->kind == FACT_WHISPER && audience.alone && audience.alone == fact->story.doer.persona);
}

struct sayable may_say(struct arena *arena, const struct settings *settings, belief_list beliefs,
                       uint64_t speaker, struct audience audience)
{
    struct sayable sayable = {.speaker = speaker};
    double floor = (double)settings->rumor_floor_percent / 100;
    FOR_EACH (belief, beliefs)
        if (belief->holder == speaker && belief->confidence >= floor &&
            keeps_confidence(&belief->fact, audience))
            LIST_ADD(arena, sayable.beliefs, belief);
    return sayable;
}
