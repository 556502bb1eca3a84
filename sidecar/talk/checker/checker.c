#include "sidecar/talk/checker/checker.h"

#include "core/text.h"
#include "knowledge/answers/orders.h"
#include "sidecar/talk/checker/checks.h"

#include <ctype.h>

bool checker_knows(const char *language)
{
    AUTO_ARENA struct arena arena = {0};
    word_row words = words_in(&arena, language);
    if (!words.count)
        return true;
    FOR_EACH (word, words)
        if (text_equal(word->plain, "english"))
            return true;
    return IS_ONE_OF(words.items[0].plain, "en", "eng", "enus", "engb");
}

/* "Stay close." is speech, since playerbots wants its orders bare and in lower case. */
static const char *check_order(const struct trial *trial)
{
    bool is_sentence = trial->line.count > 1 && isupper((unsigned char)*trial->text) &&
                       strchr(".!?", trial->text[strlen(trial->text) - 1]);
    return !is_sentence && line_kind_of(trial->text, (string_list){0}) == LINE_ORDER
               ? objection_to(trial, "is the bot order", 0, trial->line.count)
               : NULL;
}

static const char *check_links(const struct trial *trial)
{
    if (CONTAINS(trial->text, "://", "www.", "|H"))
        return "holds a link";
    for (size_t at = 1; at < trial->line.count; at++) {
        const struct word *word = &trial->line.items[at];
        bool follows_dot = word->start[-1] == '.' && word[-1].start + word[-1].length + 1 == word->start;
        if (follows_dot && IS_ONE_OF(word->plain, "com", "net", "org", "gg", "io", "ru", "de", "eu", "uk",
                                     "tv", "info", "ly"))
            return objection_to(trial, "holds the link", at - 1, 2);
    }
    return NULL;
}

static const char *check_first_row(const struct trial *trial)
{
    word_row name = words_in(trial->arena, trial->grounds->first_row);
    size_t article = name.count > 1 && text_equal(name.items[0].plain, "the");
    if (!name.count || row_holds(trial->line, name.items + article, name.count - article))
        return NULL;
    return arena_printf(trial->arena, "leaves out \"%s\"", trial->grounds->first_row);
}

const char *check_phrases(const struct trial *trial, enum phrase_kind kind, const char *fault)
{
    for (size_t at = 0; at < trial->line.count; at++) {
        size_t count = phrase_at(kind, trial->line, at);
        if (count && !row_holds(trial->given, &trial->line.items[at], count))
            return objection_to(trial, fault, at, count);
    }
    return NULL;
}

static const char *check_assistant_talk(const struct trial *trial)
{
    return check_phrases(trial, ASSISTANT_TALK, "steps out of character with");
}

static const bool *mark_idioms(struct arena *arena, word_row line)
{
    bool *is_idiom = arena_alloc(arena, line.count);
    for (size_t at = 0; at < line.count; at++)
        memset(is_idiom + at, true, phrase_at(IDIOMS, line, at));
    return is_idiom;
}

const char *checker_objection(struct arena *arena, const struct lexicon *lexicon,
                              const struct grounds *grounds, const char *text)
{
    static const struct {
        const char *(*check)(const struct trial *trial);
        bool needs_english;
    } checks[] = {
        {check_order, false},         {check_links, false},     {check_recitation, false},
        {check_assistant_talk, true}, {check_first_row, false}, {check_numbers, false},
        {check_world_names, false},   {check_capitals, true},   {check_directions, true},
        {check_negation, true},
    };
    AUTO_ARENA struct arena scratch = {0};
    struct trial trial = {.arena = &scratch,
                          .lexicon = lexicon,
                          .grounds = grounds,
                          .text = text,
                          .line = words_in(&scratch, text),
                          .given = words_in(&scratch, grounds->given),
                          .is_english = checker_knows(grounds->language)};
    if (!trial.line.count)
        return "says nothing";
    trial.is_idiom = mark_idioms(&scratch, trial.line);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const char *objection = trial.is_english || !checks[i].needs_english ? checks[i].check(&trial) : NULL;
        if (objection)
            return arena_strdup(arena, objection);
    }
    return NULL;
}
