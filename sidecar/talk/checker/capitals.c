/* Names that show by their capitals or their company, whether or not the world has them. */
#include "knowledge/language/dictionary.h"
#include "sidecar/talk/checker/checks.h"

static bool is_harmless(const struct word *word)
{
    return set_has(HARMLESS_CAPITALS, word->key) || set_has(HARMLESS_CAPITALS, word->hash);
}

/* After a dash a model may start again with a capital. */
static bool may_open(const struct word *word)
{
    return word->gap == GAP_SENTENCE || (word->gap == GAP_CLAUSE && set_has(SMALL_WORDS, word->hash));
}

static bool is_shouted_throughout(word_row line, size_t at)
{
    while (line.items[at].gap < GAP_CLAUSE)
        at--;
    do {
        if (!line.items[at].is_capitalised && !line.items[at].is_number)
            return false;
    } while (++at < line.count && line.items[at].gap < GAP_CLAUSE);
    return true;
}

static bool looks_like_a_name(const struct checking *checking, size_t at)
{
    word_row line = checking->line;
    const struct word *word = &line.items[at], *next = word_after(line, at);
    if (checking->grounds->is_casual && set_has(SLANG, word->hash))
        return false;
    if (checking->grounds->is_casual && word->is_latin && !word->is_number && !is_ordinary(word))
        return !set_has(SLANG, word->key);
    if (!word->is_capitalised) /* "ask captain varrick" */
        return word->gap == GAP_SPACE && word->is_latin && !word->is_number &&
               set_has(TITLES, word[-1].hash) && !is_ordinary(word);
    if (may_open(word)) /* "Rose sells it" */
        return word->is_latin &&
               (!is_ordinary(word) || (next && set_has(DEEDS_OF_PEOPLE, next->hash) && is_also_a_name(word)));
    if (!word->is_shouted || !is_ordinary(word))
        return true;
    /* One word in capitals is stress and a whole clause is shouting, but "the BLACK TOWER" is a name. */
    if (set_has(SMALL_WORDS, word->hash) || is_shouted_throughout(line, at))
        return false;
    return next && next->is_shouted && !set_has(SMALL_WORDS, next->hash);
}

/* "Marshal Dughan" and "Innkeeper Farley" do not make a "Marshal Farley". */
static bool is_patched_together(const struct checking *checking, size_t at)
{
    const struct word *word = &checking->line.items[at], *next = word_after(checking->line, at);
    if (!next || !word->is_capitalised || !next->is_capitalised || next->opens_quote || word->is_shouted ||
        word->plain != word->stem || is_harmless(next) || set_has(SMALL_WORDS, next->hash) ||
        checking->is_idiom[at + 1])
        return false;
    bool starts_a_name = set_has(TITLES, word->hash) || !is_ordinary(word) ||
                         (!may_open(word) && !set_has(SMALL_WORDS, word->hash));
    return starts_a_name && word->is_latin && !row_holds(checking->given, word, 2);
}

const char *check_capitals(const struct checking *checking)
{
    for (size_t at = 0; at < checking->line.count; at++) {
        const struct word *word = &checking->line.items[at];
        bool is_unit = word->gap == GAP_NONE && word[-1].is_number;
        if (checking->is_idiom[at] || is_unit || is_harmless(word))
            continue;
        if (looks_like_a_name(checking, at) && !row_holds(checking->given, word, 1))
            return objection_to(checking, "names", at, 1);
        if (is_patched_together(checking, at))
            return objection_to(checking, "names", at, 2);
    }
    return NULL;
}
