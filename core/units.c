#include "core/units.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Tables of these run from the largest unit to the smallest, whose size is 1. */
struct unit {
    int64_t size;
    const char *symbol, *abbreviation, *word;
};

static const struct unit time_units[] = {
    {DAY, "d", "day", "day"},       {HOUR, "h", "hr", "hour"},        {MINUTE, "m", "min", "minute"},
    {SECOND, "s", "sec", "second"}, {1, "ms", "msec", "millisecond"}, {0},
};

static const struct unit coins[] = {
    {GOLD, "g", "gp", "gold"}, {SILVER, "s", "sp", "silver"}, {1, "c", "cp", "copper"}, {0}};

static bool spells(const char *text, size_t length, const char *name)
{
    size_t name_length = strlen(name);
    bool plural = name_length > 2 && length == name_length + 1 && tolower(text[name_length]) == 's';
    return (length == name_length || plural) && strncasecmp(text, name, name_length) == 0;
}

static const struct unit *read_unit(const char **cursor, const struct unit *units)
{
    const char *name = *cursor;
    while (isalpha((unsigned char)**cursor))
        ++*cursor;
    size_t length = (size_t)(*cursor - name);
    for (const struct unit *unit = units; unit->size; unit++)
        if (spells(name, length, unit->symbol) || spells(name, length, unit->abbreviation) ||
            spells(name, length, unit->word))
            return unit;
    return NULL;
}

static bool parse_amount(const char *text, const struct unit *units, int64_t *amount)
{
    double total = 0;
    bool bare_zero = strcmp(text, "0") == 0;
    while (!bare_zero) {
        char *end;
        double number = strtod(text, &end);
        if (end == text || end != text + strspn(text, "0123456789."))
            return false;
        text = end + strspn(end, " \t");
        const struct unit *unit = read_unit(&text, units);
        if (!unit)
            return false;
        total += number * (double)unit->size;
        text += strspn(text, " \t");
        if (!*text)
            break;
    }
    *amount = llround(fmin(total, 1e18));
    return true;
}

int duration_parse(const char *text, int64_t *milliseconds)
{
    if (!parse_amount(text, time_units, milliseconds))
        return errorf(-EBADMSG, "'%s' is not a duration with a unit, such as 250ms, 30s, 5m, 2h or 7d", text);
    return 0;
}

int money_parse(const char *text, int64_t *copper)
{
    if (!parse_amount(text, coins, copper))
        return errorf(-EBADMSG, "'%s' is not an amount of money with a unit, such as 5c, 1g 50s or 100g",
                      text);
    return 0;
}

const char *count_words(struct arena *arena, int64_t count, const char *noun)
{
    return arena_printf(arena, "%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

int64_t duration_in_largest_unit(int64_t milliseconds, const char **unit_word)
{
    const struct unit *unit = time_units;
    while (unit->size > SECOND && milliseconds < unit->size)
        unit++;
    *unit_word = unit->word;
    return milliseconds / unit->size;
}

const char *duration_words(struct arena *arena, int64_t milliseconds)
{
    const char *unit;
    int64_t count = duration_in_largest_unit(milliseconds, &unit);
    return count_words(arena, count, unit);
}

const char *money_words(struct arena *arena, int64_t copper)
{
    struct text words = {.arena = arena};
    for (const struct unit *coin = coins; coin->size; coin++) {
        if (copper >= coin->size)
            text_addf(&words, "%s%" PRId64 "%s", words.length ? " " : "", copper / coin->size, coin->symbol);
        copper %= coin->size;
    }
    return words.length ? text_string(&words) : "0c";
}

int64_t money_as_said(int64_t copper)
{
    return copper < SILVER ? copper : copper / SILVER * SILVER;
}
