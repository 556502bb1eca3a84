#include "knowledge/people/voice.h"

#include "pipeline/command.h"

const char *voice_line(struct arena *arena, struct identity speaker, const char *topic, struct choice choice,
                       const struct slot *slots)
{
    const char *own = arena_printf(arena, "voice.%s.%s", speaker.traits[VOICE]->key, topic);
    return line_for(arena, topic_named(own) ? own : arena_printf(arena, "voice.plain.%s", topic), choice,
                    slots);
}

const char *voice_around(struct arena *arena, struct identity speaker, const char *topic,
                         struct choice choice, struct slot slot)
{
    const char *line =
        voice_line(arena, speaker, topic, choice, SLOTS({slot.name, line_sentence(arena, slot.value)}));
    return strlen(line) <= LONGEST_LINE ? line : slot.value;
}
