#include "knowledge/language/small_talk.h"

#include "core/text.h"
#include "knowledge/language/phrases.h"

/* Players punctuate as they please, so a phrase may run across any mark. */
static word_row typed_words(struct arena *arena, const char *line)
{
    return words_in(arena, plain_words(arena, line));
}

bool is_courtesy(const char *line)
{
    AUTO_ARENA struct arena arena = {0};
    word_row words = typed_words(&arena, line);
    return words.count &&
           (phrase_at(GREETINGS, words, 0) == words.count || phrase_at(THANKS, words, 0) == words.count ||
            phrase_at(FAREWELLS, words, 0) == words.count);
}

bool is_inquiring(struct arena *arena, const char *line)
{
    word_row words = typed_words(arena, line);
    return strchr(line, '?') || holds_phrase(SEEKING, words) || phrase_at(QUESTION_OPENERS, words, 0) ||
           phrase_at(QUESTION_OPENERS, words, 1); /* the first word may be a name */
}

bool is_reminiscing(struct arena *arena, const char *line)
{
    return holds_phrase(RECOLLECTING, typed_words(arena, line));
}

const char *small_talk_topic(struct arena *arena, const char *line)
{
    enum { LONGEST_COURTESY = 5 }; /* words; in a longer line the courtesy is not the point */
    word_row words = typed_words(arena, line),
             if_short = words.count <= LONGEST_COURTESY ? words : (word_row){0};
    if (holds_phrase(ASKING_WHO, if_short))
        return "self";
    if (holds_phrase(ASKING_HOW, if_short))
        return "wellbeing";
    if (words.count && (strchr(line, '?') || phrase_at(QUESTION_OPENERS, words, 0)))
        return "wonder";
    if (holds_phrase(THANKS, if_short))
        return "thanks";
    if (holds_phrase(FAREWELLS, if_short))
        return "farewell";
    return !words.count || phrase_at(GREETINGS, if_short, 0) ? "greeting" : "remark";
}
