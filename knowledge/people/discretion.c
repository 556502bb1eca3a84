#include "knowledge/people/discretion.h"

/* A secret goes to nobody new: at most back to whoever confided it, with nobody else listening. */
static bool keeps_confidence(bool is_secret, uint64_t confided_by, struct audience audience)
{
    return !is_secret || (audience.alone && audience.alone == confided_by);
}

struct sayable may_say(struct arena *arena, const struct settings *settings, belief_list beliefs,
                       uint64_t speaker, struct audience audience)
{
    struct sayable sayable = {.speaker = speaker};
    double floor = (double)settings->rumor_floor_percent / 100;
    FOR_EACH (belief, beliefs) {
        const struct fact *fact = &belief->fact;
        uint64_t whisperer = fact->kind == FACT_WHISPER ? fact->story.doer.persona : 0;
        if (belief->holder == speaker && belief->confidence >= floor &&
            keeps_confidence(fact->secret, whisperer, audience))
            LIST_ADD(arena, sayable.beliefs, belief);
    }
    return sayable;
}

recollections may_recall(struct arena *arena, memory_list memories, uint64_t speaker,
                         struct audience audience)
{
    recollections allowed = {0};
    FOR_EACH (memory, memories) {
        bool is_secret =
            memory->kind == MEMORY_WHISPER || (memory->kind == MEMORY_PARTY && !audience.is_party);
        if (memory->holder == speaker && keeps_confidence(is_secret, memory->human, audience))
            LIST_ADD(arena, allowed, memory);
    }
    return allowed;
}
