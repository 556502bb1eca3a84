/* Numbers are compared by value and unit, however they are written. */
#include "core/text.h"
#include "sidecar/talk/checker/checks.h"

#include <ctype.h>
#include <math.h>

enum unit { NO_UNIT, GOLD, SILVER, COPPER, YARDS, OTHER_LENGTH };

struct number {
    size_t count; /* of words; 0 if there is no number */
    double value; /* NAN for "dozens" or a foreign digit, which only the same word matches */
    enum unit unit;
};

struct meaning {
    const char *words; /* each between spaces */
    double value;
};

static bool look_up(const struct meaning *meanings, size_t count, const struct word *word, double *value)
{
    size_t length = strlen(word->plain);
    for (size_t i = 0; i < count; i++)
        for (const char *at = meanings[i].words; (at = strstr(at, word->plain)); at++)
            if (at[-1] == ' ' && at[length] == ' ') {
                *value = meanings[i].value;
                return true;
            }
    return false;
}

/* "First" and "second" are missing: they seldom count anything. */
static bool value_of(const struct word *word, double *value)
{
    static const struct meaning numbers[] = {{" zero ", 0},
                                             {" one ", 1},
                                             {" two twice ", 2},
                                             {" three third thrice ", 3},
                                             {" four fourth ", 4},
                                             {" five fifth ", 5},
                                             {" six sixth ", 6},
                                             {" seven seventh ", 7},
                                             {" eight eighth ", 8},
                                             {" nine ninth ", 9},
                                             {" ten tenth ", 10},
                                             {" eleven eleventh ", 11},
                                             {" twelve twelfth dozen ", 12},
                                             {" thirteen thirteenth ", 13},
                                             {" fourteen fourteenth ", 14},
                                             {" fifteen fifteenth ", 15},
                                             {" sixteen sixteenth ", 16},
                                             {" seventeen seventeenth ", 17},
                                             {" eighteen eighteenth ", 18},
                                             {" nineteen nineteenth ", 19},
                                             {" twenty twentieth ", 20},
                                             {" thirty thirtieth ", 30},
                                             {" forty fortieth ", 40},
                                             {" fifty fiftieth ", 50},
                                             {" sixty sixtieth ", 60},
                                             {" seventy seventieth ", 70},
                                             {" eighty eightieth ", 80},
                                             {" ninety ninetieth ", 90},
                                             {" hundred hundredth ", 100},
                                             {" thousand thousandth ", 1e3},
                                             {" million ", 1e6},
                                             {" billion ", 1e9},
                                             {" dozens hundreds thousands millions ", NAN}};
    return word && look_up(numbers, COUNT_OF(numbers), word, value);
}

static enum unit unit_of(const struct word *word)
{
    static const struct meaning units[] = {
        {" g gold ", GOLD},
        {" s silver silvers ", SILVER},
        {" c copper coppers ", COPPER},
        {" yard yards yd yds ", YARDS},
        {" mile miles league leagues feet meters metres paces steps ", OTHER_LENGTH}};
    double unit = NO_UNIT;
    return word && look_up(units, COUNT_OF(units), word, &unit) ? (enum unit)unit : NO_UNIT;
}

/* "Two hundred and forty-five" is one number, and "two three" is two. */
static struct number spelled_at(word_row row, size_t start)
{
    struct number number = {0};
    double thousands = 0, room = INFINITY, value;
    for (size_t at = start; at < row.count && (at == start || row.items[at].gap <= GAP_SPACE); at++) {
        if (number.count && room >= 100 && text_equal(row.items[at].plain, "and"))
            continue;
        if (!value_of(&row.items[at], &value))
            break;
        if (value >= 1000) {
            thousands += MAX(number.value, 1) * value;
            number.value = 0;
        } else if (value == 100 || text_equal(row.items[at].plain, "dozen")) {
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

static struct number number_at(const struct checking *checking, word_row row, size_t at)
{
    const struct word *word = &row.items[at];
    struct number number = {0};
    if (word->is_number)
        number = (struct number){
            .count = 1, .value = isdigit((unsigned char)*word->plain) ? strtod(word->plain, NULL) : NAN};
    else if (checking->is_english)
        number = spelled_at(row, at);
    if (number.count && checking->is_english)
        number.unit = unit_of(word_after(row, at + number.count - 1));
    return number;
}

static bool is_pronoun(word_row row, size_t at, struct number number)
{
    const struct word *next = word_after(row, at);
    return number.count == 1 && text_equal(row.items[at].plain, "one") &&
           !(next && set_has(COUNTED_THINGS, next->key) && next->plain == next->stem) &&
           !(at && text_equal(row.items[at - 1].plain, "level"));
}

static bool is_given(const struct checking *checking, size_t start, struct number wanted)
{
    if (isnan(wanted.value))
        return row_holds(checking->given, &checking->line.items[start], wanted.count);
    for (size_t at = 0; at < checking->given.count;) {
        struct number number = number_at(checking, checking->given, at);
        if (number.count && number.value == wanted.value && (!wanted.unit || wanted.unit == number.unit))
            return true;
        at += MAX(number.count, 1U);
    }
    return false;
}

size_t given_number_at(const struct checking *checking, size_t at)
{
    struct number number = number_at(checking, checking->line, at);
    return number.count && !is_pronoun(checking->line, at, number) && is_given(checking, at, number)
               ? number.count
               : 0;
}

const char *check_numbers(const struct checking *checking)
{
    for (size_t at = 0; at < checking->line.count;) {
        struct number number = number_at(checking, checking->line, at);
        if (number.count && !checking->is_idiom[at] && !is_pronoun(checking->line, at, number) &&
            !is_given(checking, at, number))
            return objection_to(checking, "holds the number", at, number.count + (number.unit != NO_UNIT));
        at += MAX(number.count, 1U);
    }
    return NULL;
}
