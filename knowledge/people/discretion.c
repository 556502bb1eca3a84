#include "knowledge/people/discretion.h"

bool keeps_confidence(bool is_secret, uint64_t confided_by, struct company audience)
{
    return !is_secret || (audience.alone && audience.alone == confided_by);
}

recollections may_recall(struct arena *arena, memory_list memories, uint64_t speaker, struct company audience)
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
