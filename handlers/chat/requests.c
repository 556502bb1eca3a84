#include "handlers/chat/requests.h"

#include "knowledge/answers/conversation.h"
#include "knowledge/language/plain.h"
#include "knowledge/world/peoples.h"

static void strike_out(struct arena *arena, char *words, const char *text)
{
    const char *phrase = plain_words(arena, text);
    for (const char *at; *phrase && (at = find_phrase(words, phrase));)
        memset(words + (at - words), ' ', strlen(phrase));
}

static const char *bare(struct arena *arena, const struct event *line, const char *text)
{
    char *words = plain_words(arena, text);
    FOR_EACH (hearer, line->near)
        strike_out(arena, words, hearer->name);
    string_list courtesies = line_phrases(arena, "request.courtesy");
    FOR_EACH (courtesy, courtesies)
        strike_out(arena, words, *courtesy);
    return plain_words(arena, words);
}

const char *request_in(struct arena *arena, const struct event *line)
{
    static const char *const orders[] = {"wait", "follow", "buff", "attack", "retreat"};
    const char *asked = bare(arena, line, spoken_words(arena, line->text));
    for (size_t i = 0; i < COUNT_OF(orders) && *asked; i++) {
        string_list phrases = line_phrases(arena, arena_printf(arena, "request.%s", orders[i]));
        FOR_EACH (phrase, phrases)
            if (text_equal(asked, bare(arena, line, *phrase)))
                return orders[i];
    }
    return NULL;
}

bool would_obey(const struct event *line, const struct character *bot, const char *request)
{
    /* These have no buff to cast on another. */
    if (text_equal(request, "buff") && IS_ONE_OF(class_name(bot->class_id), "hunter", "rogue", "shaman"))
        return false;
    return is_companion(line, bot) || text_equal(event_text(line, "channel"), "party");
}
