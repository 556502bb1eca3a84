#include "sidecar/talk/checker/checker.h"

#include "core/text.h"
#include "knowledge/answers/orders.h"
#include "sidecar/talk/checker/checks.h"

#include <ctype.h>

/* "Stay close." is speech, since playerbots wants its orders bare and in lower case. */
static const char *check_order(const struct checking *checking)
{
    bool is_sentence = checking->line.count > 1 && isupper((unsigned char)*checking->text) &&
                       strchr(".!?", checking->text[strlen(checking->text) - 1]);
    return !is_sentence && line_kind_of(checking->text, (string_list){0}) == LINE_ORDER
               ? objection_to(checking, "is the bot order", 0, checking->line.count)
               : NULL;
}

static const char *check_links(const struct checking *checking)
{
    if (CONTAINS(checking->text, "://", "www.", "|H"))
        return "holds a link";
    for (size_t at = 1; at < checking->line.count; at++) {
        const struct word *word = &checking->line.items[at];
        bool follows_dot = word->start[-1] == '.' && word[-1].start + word[-1].length + 1 == word->start;
        if (follows_dot && IS_ONE_OF(word->plain, "com", "net", "org", "gg", "io", "ru", "de", "eu", "uk",
                                     "tv", "info", "ly"))
            return objection_to(checking, "holds the link", at - 1, 2);
    }
    return NULL;
}

static const char *check_first_row(const struct checking *checking)
{
    word_row name = words_in(checking->arena, checking->grounds->first_row);
    size_t article = name.count > 1 && strings_have(english()->the, name.items[0].plain);
    if (!name.count || row_holds(checking->line, name.items + article, name.count - article))
        return NULL;
    return arena_printf(checking->arena, "leaves out \"%s\"", checking->grounds->first_row);
}

const char *check_phrases(const struct checking *checking, enum phrase_kind kind, const char *fault)
{
    for (size_t at = 0; at < checking->line.count; at++) {
        size_t count = phrase_at(kind, checking->line, at);
        if (count && !row_holds(checking->given, &checking->line.items[at], count))
            return objection_to(checking, fault, at, count);
    }
    return NULL;
}

static const char *check_assistant_talk(const struct checking *checking)
{
    return check_phrases(checking, ASSISTANT_TALK, "steps out of character with");
}

static const char *check_claims(const struct checking *checking)
{
    for (size_t at = 0; checking->grounds->is_remark && at < checking->line.count; at++) {
        size_t count = phrase_at(CLAIMS, checking->line, at);
        if (count)
            return objection_to(checking, "adds to the answer with", at, count);
    }
    return NULL;
}

const bool *mark_idioms(struct arena *arena, word_row line)
{
    bool *is_idiom = arena_alloc(arena, line.count);
    for (size_t at = 0; at < line.count; at++)
        memset(is_idiom + at, true, phrase_at(IDIOMS, line, at));
    return is_idiom;
}

const char *checker_objection(struct arena *arena, const struct lexicon *lexicon,
                              const struct grounds *grounds, const char *text)
{
    enum { ENGLISH = 1, SHIPPED = 2, ANY_OTHER = 4, KNOWN = ENGLISH | SHIPPED, ALL = KNOWN | ANY_OTHER };
    static const struct {
        const char *(*check)(const struct checking *checking);
        unsigned languages;
    } checks[] = {
        {check_order, ALL},
        {check_links, ALL},
        {check_recitation, ALL},
        {check_assistant_talk, KNOWN},
        {check_first_row, ALL},
        {check_numbers, ALL},
        {check_world_names, ENGLISH | ANY_OTHER},
        {check_capitals, ENGLISH},
        {check_naming, SHIPPED},
        {check_directions, KNOWN},
        {check_negation, ENGLISH},
        {check_claims, ENGLISH},
        {check_language, KNOWN},
        {check_not_english, ANY_OTHER},
    };
    unsigned language = language_now() == english()  ? ENGLISH
                        : language_now()->is_shipped ? SHIPPED
                                                     : ANY_OTHER;
    AUTO_ARENA struct arena scratch = {0};
    struct checking checking = {.arena = &scratch,
                                .lexicon = lexicon,
                                .grounds = grounds,
                                .text = text,
                                .line = words_in(&scratch, text),
                                .given = words_in(&scratch, grounds->given)};
    if (!checking.line.count)
        return "says nothing";
    checking.is_idiom = mark_idioms(&scratch, checking.line);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        const char *objection = checks[i].languages & language ? checks[i].check(&checking) : NULL;
        if (objection)
            return arena_strdup(arena, objection);
    }
    return NULL;
}
