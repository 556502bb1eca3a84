/* Whether a line is in the right language. In one other than English, that also catches names: nothing passes
 * but the words that we know. */
#include "core/text.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/phrasebook.h"
#include "sidecar/talk/checker/checks.h"

static bool is_given(const struct checking *checking, size_t at, size_t count)
{
    return row_holds(checking->given, &checking->line.items[at], count);
}

static bool is_known(const struct checking *checking, size_t at)
{
    const struct word *word = &checking->line.items[at];
    return word->is_number || is_given(checking, at, 1) ||
           (language_now() == english()
                ? is_ordinary(word) || is_in(word, SLANG) || is_in(word, HARMLESS_CAPITALS)
                : is_in_vocabulary(word));
}

/* The English word list is whole, and so a few coined words can be let through there. */
const char *check_language(const struct checking *checking)
{
    size_t unknown = 0, first = 0;
    for (size_t at = checking->line.count; at-- > 0;) {
        unknown += !is_known(checking, at);
        first = is_known(checking, at) ? first : at;
    }
    return unknown && (language_now() != english() || 2 * unknown >= checking->line.count)
               ? objection_to(checking,
                              arena_printf(checking->arena, "is not plain %s, with", language_now()->name),
                              first, 1)
               : NULL;
}

/* For a language that we have no lists of. A model reasons and apologises in English, whatever it is to
 * speak. */
const char *check_not_english(const struct checking *checking)
{
    enum { FEWEST_WORDS = 3 };
    size_t words = 0, ordinary = 0;
    FOR_EACH (word, checking->line) {
        bool is_name = word->is_capitalised && word->gap != GAP_SENTENCE && !is_in(word, SMALL_WORDS);
        words += !is_name;
        ordinary += !is_name && is_ordinary(word);
    }
    return words >= FEWEST_WORDS && 5 * ordinary > 4 * words ? "is in English" : NULL;
}

/* Where every noun has a capital, it takes two in a row: "Wirt Stein", "Zum Goldenen Löwen". */
static bool has_a_names_capital(const struct checking *checking, size_t at)
{
    const struct word *word = &checking->line.items[at];
    if (!word->is_capitalised || word->gap == GAP_SENTENCE || is_in(word, HARMLESS_CAPITALS) ||
        is_in(word, SMALL_WORDS) || is_in(word, SLANG))
        return false;
    return !language_now()->capitalises_nouns ||
           (word->gap == GAP_SPACE && word[-1].is_capitalised && !is_given(checking, at - 1, 1) &&
            (word[-1].gap != GAP_SENTENCE || is_in(word - 1, TITLES)));
}

/* With no capitals and no spaces, a made-up name shows as ideographs that form no word. */
static bool starts_loose_ideographs(word_row line, size_t at)
{
    enum { IN_A_ROW = 3 };
    size_t count = 0;
    for (const struct word *word = &line.items[at];
         word && word->is_ideographic && text_characters(word->stem) == 1 && !is_in(word, SMALL_WORDS);
         word = ahead(line, word, 1))
        count++;
    return count >= IN_A_ROW;
}

/* The nicknames have the places and the famous by their local names, which our own lines use too. */
static const char *check_nicknames(const struct checking *checking)
{
    name_matches matches = names_matching(
        checking->arena, &phrasebook()->terms, checking->line,
        memset(arena_alloc(checking->arena, checking->line.count), true, checking->line.count));
    FOR_EACH (match, matches) {
        const struct word *word = &checking->line.items[match->from];
        size_t count = match->to - match->from;
        if (match->name->thing.kind == THING_NICKNAME && !match->missing && !match->slip &&
            !(count == 1 && (is_in(word, COMMON_WORDS) || is_in(word, SMALL_WORDS) || is_in(word, SLANG) ||
                             is_in(word, HARMLESS_CAPITALS))) &&
            !is_given(checking, match->from, count))
            return objection_to(checking, "names", match->from, count);
    }
    return NULL;
}

const char *check_naming(const struct checking *checking)
{
    for (size_t at = 0; at < checking->line.count; at++)
        if (!checking->is_idiom[at] && !is_given(checking, at, 1) &&
            (has_a_names_capital(checking, at) || starts_loose_ideographs(checking->line, at)))
            return objection_to(checking, "names", at, 1);
    const char *objection = check_phrases(checking, NAMING, "brings somebody up with");
    return objection ? objection : check_nicknames(checking);
}
