/* A wording may not say less than its template. */
#include "knowledge/language/dictionary.h"
#include "sidecar/talk/checker/checks.h"

/* The template of a raid's report does not list everyone either. */
static const char *victim_left_out(struct arena *arena, const struct request *request, word_row worded)
{
    word_row template = words_in(arena, request->command.text);
    FOR_EACH (victim, request->victims) {
        word_row name = words_in(arena, *victim);
        if (name.count && row_holds(template, name.items, name.count) &&
            !row_holds(worded, name.items, name.count))
            return *victim;
    }
    return NULL;
}

static bool is_name(const struct word *word)
{
    return word->is_capitalised && !set_has(SMALL_WORDS, word->hash) &&
           !set_has(HARMLESS_CAPITALS, word->key) && (word->gap != GAP_SENTENCE || !is_ordinary(word));
}

static bool is_same(const struct word *a, const struct word *b)
{
    return text_equal(a->stem, b->stem) && a->is_capitalised == b->is_capitalised;
}

/* The longest run of words from capital to capital, with a name among them, that the grounds have too. */
static size_t given_name_at(const struct checking *checking, size_t at)
{
    size_t longest = 0;
    FOR_EACH (start, checking->given) {
        if (!start->is_capitalised || (start->gap == GAP_SENTENCE && !is_name(start)))
            continue;
        const struct word *own = &checking->line.items[at], *given = start;
        bool has_name = false;
        for (size_t count = 1; own && given && is_same(own, given); count++) {
            has_name |= is_name(given);
            longest = has_name && given->is_capitalised ? MAX(longest, count) : longest;
            own = ahead(checking->line, own, 1);
            given = ahead(checking->given, given, 1);
        }
    }
    return longest;
}

/* Without the 's of "Hogger's". */
static const char *bare_name(struct arena *arena, const struct word *words, size_t count)
{
    const char *name = as_written(arena, words, count);
    return ends_in(name, "'s") ? arena_copy(arena, name, strlen(name) - 2) : name;
}

string_list facts_shared(struct arena *arena, const struct request *request, const char *given)
{
    struct checking checking = {.line = words_in(arena, request->command.text),
                                .given = words_in(arena, given)};
    string_list facts = {0};
    for (size_t at = 0, count; at < checking.line.count; at += MAX(count, 1U)) {
        count = given_name_at(&checking, at);
        count = count ? count : given_number_at(&checking, at);
        const char *fact = count ? bare_name(arena, &checking.line.items[at], count) : NULL;
        if (fact && !text_equal(fact, request->listener.name) &&
            !text_equal(fact, request->cast.items[0].name) && !strings_have(facts, fact))
            LIST_ADD(arena, facts, fact);
    }
    return facts;
}

bool says_more_than_its_occasion(const struct request *request)
{
    AUTO_ARENA struct arena arena = {0};
    const char *given =
        arena_printf(&arena, "%s\n%s\n%s\n%s", request->occasion, request->place ? request->place : "",
                     request->listener.name, request->cast.items[0].name);
    struct checking checking = {.arena = &arena,
                                .grounds = &(struct grounds){0},
                                .line = words_in(&arena, request->command.text),
                                .given = words_in(&arena, given)};
    checking.is_idiom = mark_idioms(&arena, checking.line);
    FOR_EACH (word, checking.line)
        if (plays(word, "second")) /* which check_numbers passes over */
            return true;
    return (request->gist && !strstr(given, request->gist)) || check_numbers(&checking) ||
           check_capitals(&checking);
}

/* A number may be written in any way. A name may not, since the script finds a link's place by it. */
static bool holds_fact(struct arena *arena, const char *wording, const char *fact)
{
    struct checking checking = {.line = words_in(arena, fact), .given = words_in(arena, wording)};
    if (given_number_at(&checking, 0) == checking.line.count)
        return true;
    return strstr(wording, fact) && row_holds(checking.given, checking.line.items, checking.line.count);
}

const char *omission_in(struct arena *arena, const struct request *request, string_list facts,
                        const char *wording)
{
    FOR_EACH (fact, facts)
        if (!holds_fact(arena, wording, *fact))
            return *fact;
    return victim_left_out(arena, request, words_in(arena, wording));
}
