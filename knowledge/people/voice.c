#include "knowledge/people/voice.h"

#include "knowledge/language/small_talk.h"
#include "knowledge/world/names.h"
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

const char *small_talk_topic(struct arena *arena, const char *line)
{
    enum { LONGEST_COURTESY = 5 }; /* words; in a longer line the courtesy is not the point */
    static const char *const questions[] = {"self", "wellbeing"}, *const courtesies[] = {"thanks",
                                                                                         "farewell"};
    const char *words = plain_words(arena, line);
    bool is_short = text_words(words) <= LONGEST_COURTESY;
    for (size_t i = 0; i < COUNT_OF(questions); i++)
        if (is_short && has_phrase(questions[i], words))
            return questions[i];
    if (*words && (strchr(line, '?') || starts_with_phrase("asking", words)))
        return "wonder";
    for (size_t i = 0; i < COUNT_OF(courtesies); i++)
        if (is_short && has_phrase(courtesies[i], words))
            return courtesies[i];
    return !*words || (is_short && starts_with_phrase("greeting", words)) ? "greeting" : "remark";
}
