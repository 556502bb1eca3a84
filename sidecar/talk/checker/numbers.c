/* Numbers are compared by value and unit, however they are written. */
#include "core/text.h"
#include "sidecar/talk/checker/checks.h"

#include <ctype.h>
#include <math.h>

struct number {
    size_t count;     /* of words; 0 if there is no number */
    double value;     /* NAN for "dozens" or a foreign digit, which only the same word matches */
    const char *unit; /* may be NULL */
};

/* A language that is not shipped is read by the English lists, where "ten" and "s" would be other words. */
static const char *meaning_here(enum glossed kind, const struct word *word)
{
    return language_now()->is_shipped ? meaning_of(kind, word) : NULL;
}

static bool value_of(const char *meaning, double *value)
{
    *value = text_equal(meaning, "dozen")                  ? 12
             : meaning && isdigit((unsigned char)*meaning) ? strtod(meaning, NULL)
                                                           : NAN;
    return meaning && !IS_ONE_OF(meaning, "and", "level");
}

/* "Two hundred and forty-five" is one number, and "two three" is two. */
static struct number spelled_at(word_row row, size_t start)
{
    struct number number = {0};
    double thousands = 0, room = INFINITY, value;
    for (size_t at = start; at < row.count && (at == start || row.items[at].gap <= GAP_SPACE); at++) {
        const char *meaning = meaning_here(NUMBER_WORDS, &row.items[at]);
        if (number.count && room >= 100 && text_equal(meaning, "and"))
            continue;
        if (!value_of(meaning, &value))
            break;
        if (value >= 1000) {
            thousands += MAX(number.value, 1) * value;
            number.value = 0;
        } else if (value == 100 || text_equal(meaning, "dozen")) {
            number.value = MAX(number.value, 1) * value;
        } else if (value < room || !number.count) {
            number.value += value;
        } else {
            break;
        }
        room = value >= 100 ? value : value >= 20 ? 10 : 0;
        number.count = at - start + 1;
    }
    number.value += thousands;
    return number;
}

static struct number number_at(word_row row, size_t at)
{
    const struct word *word = &row.items[at];
    struct number number = {0};
    if (word->is_number)
        number = (struct number){
            .count = 1, .value = isdigit((unsigned char)*word->plain) ? strtod(word->plain, NULL) : NAN};
    else
        number = spelled_at(row, at);
    if (number.count)
        number.unit = meaning_here(UNIT_WORDS, word_after(row, at + number.count - 1));
    return number;
}

static bool is_pronoun(word_row row, size_t at, struct number number)
{
    const struct word *next = word_after(row, at);
    return number.count == 1 && !row.items[at].is_number && number.value == 1 &&
           !(is_in(next, COUNTED_THINGS) && (language_now()->is_stemmed || next->plain == next->stem)) &&
           !(at && text_equal(meaning_here(NUMBER_WORDS, &row.items[at - 1]), "level"));
}

static bool is_given(const struct checking *checking, size_t start, struct number wanted)
{
    if (isnan(wanted.value))
        return row_holds(checking->given, &checking->line.items[start], wanted.count);
    for (size_t at = 0; at < checking->given.count;) {
        struct number number = number_at(checking->given, at);
        if (number.count && number.value == wanted.value &&
            (!wanted.unit || text_equal(wanted.unit, number.unit)))
            return true;
        at += MAX(number.count, 1U);
    }
    return false;
}

size_t given_number_at(const struct checking *checking, size_t at)
{
    struct number number = number_at(checking->line, at);
    return number.count && !is_pronoun(checking->line, at, number) && is_given(checking, at, number)
               ? number.count
               : 0;
}

const char *check_numbers(const struct checking *checking)
{
    for (size_t at = 0; at < checking->line.count;) {
        struct number number = number_at(checking->line, at);
        if (number.count && !checking->is_idiom[at] && !is_pronoun(checking->line, at, number) &&
            !is_given(checking, at, number))
            return objection_to(checking, "holds the number", at, number.count + (number.unit != NULL));
        at += MAX(number.count, 1U);
    }
    return NULL;
}
