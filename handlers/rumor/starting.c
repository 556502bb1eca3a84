#include "handlers/rumor/starting.h"

#include "knowledge/answers/conversation.h"

static const char *after_marks(const char *text)
{
    for (size_t mark; (mark = STARTS_WITH(text, " ", ",", ":", "，", "："));)
        text += mark;
    return text;
}

/* What follows one of the topic's openings, or NULL. */
static char *after_opening(struct arena *arena, const char *said, const char *topic)
{
    string_list openings = line_phrases(arena, topic);
    FOR_EACH (opening, openings) {
        size_t length = strlen(*opening);
        if (strlen(said) <= length ||
            !text_equal(text_fold(arena, arena_copy(arena, said, length)), text_fold(arena, *opening)))
            continue;
        const char *rest = after_marks(said + length);
        if (rest > said + length || starts_with_ideograph(*opening))
            return arena_strdup(arena, rest);
    }
    return NULL;
}

const char *rumor_in(struct arena *arena, const struct settings *settings, const struct event *line)
{
    enum { FEWEST_WORDS = 3 };
    if (!is_conversation(settings, line) || !line->near.count ||
        !IS_ONE_OF(event_text(line, "channel"), "say", "yell"))
        return NULL;
    const char *said = spoken_words(arena, line->text);
    size_t first_word = strcspn(said, " ,:");
    bool is_addressed = said[first_word] == ',';
    FOR_EACH (bot, line->near)
        is_addressed |=
            text_equal(text_fold(arena, bot->name), text_fold(arena, arena_copy(arena, said, first_word)));
    if (is_addressed)
        said = after_marks(said + first_word);

    char *rumor = after_opening(arena, said, "request.rumor");
    char *about_someone = after_opening(arena, said, "request.rumor.named");
    word_row words = words_in(arena, about_someone);
    if (!rumor && words.count && (words.items->is_capitalised || words.items->is_ideographic))
        rumor = about_someone;
    char *mark = !rumor ? NULL : strstr(rumor, "？") ? strstr(rumor, "？") : strchrnul(rumor, '?');
    if (!rumor || words_in(arena, mark).count)
        return NULL;
    *mark = '\0';
    return words_in(arena, rumor).count >= FEWEST_WORDS ? text_trim(rumor) : NULL;
}
