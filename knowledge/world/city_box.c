#include "knowledge/world/city_box.h"

#include "core/error.h"
#include "core/text.h"

#include <math.h>

enum { LONGEST_CITY_NAME = 60, LONGEST_BOX = 200 };

static bool parse_coordinate(char *text, double *value)
{
    char *end;
    text = text_trim(text);
    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

static bool parse_part(char *part, struct city *city)
{
    if (strncmp(part, "map", 3) == 0)
        return city->map < 0 && text_to_integer(part + 3, &city->map) && city->map >= 0;

    char *dots = strstr(part, "..");
    int axis = *part - 'x';
    if (!dots || axis < 0 || axis >= AXES || city->axes[axis].limited)
        return false;
    *dots = '\0';
    double one, other;
    if (!parse_coordinate(part + 1, &one) || !parse_coordinate(dots + 2, &other))
        return false;
    city->axes[axis].limited = true;
    city->axes[axis].least = fmin(one, other);
    city->axes[axis].most = fmax(one, other);
    return true;
}

static int refuse_name(void)
{
    return errorf(-EBADMSG, "a city's name has a letter or digit, and at most %d characters",
                  LONGEST_CITY_NAME);
}

int city_parse(struct arena *arena, const char *name, const char *box, struct city *city)
{
    *city = (struct city){.name = text_plain(arena, name), .box = text_plain(arena, box), .map = -1};
    if (!*text_key(arena, city->name) || text_characters(city->name) > LONGEST_CITY_NAME)
        return refuse_name();

    bool sound = strlen(city->box) <= LONGEST_BOX;
    for (char *rest = text_fold(arena, box); rest && sound;)
        sound = parse_part(text_trim(strsep(&rest, ",")), city);
    if (!sound || city->map < 0 || !city->axes[0].limited || !city->axes[1].limited)
        return errorf(-EBADMSG,
                      "the city %s needs a box like 'map 0, x -9550..-9380, y -50..150', "
                      "with ', z 40..90' if height matters; not '%s'",
                      city->name, city->box);
    return 0;
}

int city_define(struct arena *arena, const char *name, const char *box, struct city *city)
{
    for (const char *cursor = text_plain(arena, name); *cursor;) {
        int32_t character = text_next_character(&cursor);
        if (text_is_invisible(character))
            return errorf(-EBADMSG, "a city's name has the invisible character U+%04X; type the name again",
                          (unsigned)character);
    }
    return *city_letters(arena, name) ? city_parse(arena, name, box, city) : refuse_name();
}

const char *city_letters(struct arena *arena, const char *name)
{
    struct text letters = {.arena = arena};
    for (const char *cursor = text_fold(arena, name), *start = cursor; *cursor; start = cursor)
        if (text_is_alphanumeric(text_next_character(&cursor)))
            text_add_bytes(&letters, start, (size_t)(cursor - start));
    return text_string(&letters);
}

void city_put(struct arena *arena, city_list *cities, struct city city)
{
    const char *key = text_key(arena, city.name);
    FOR_EACH (known, *cities) {
        AUTO_ARENA struct arena scratch = {0};
        if (text_equal(text_key(&scratch, known->name), key)) {
            *known = city;
            return;
        }
    }
    LIST_ADD(arena, *cities, city);
}
