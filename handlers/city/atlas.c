#include "handlers/city/atlas.h"

#include "handlers/city/shelf.h"

/* Estimated from where each city's NPCs stand. A height keeps out what lies above or below. */
static const struct {
    const char *name, *box;
} shipped[] = {
    {"Stormwind", "map 0, x -9100..-7950, y 200..1450"},
    {"Ironforge", "map 0, x -5100..-4550, y -1350..-800, z 470..560"},
    {"Darnassus", "map 1, x 9550..10250, y 2100..2750"},
    {"Exodar", "map 530, x -4320..-3600, y -12000..-11280, z -300..100"},
    {"Orgrimmar", "map 1, x 1400..2200, y -4900..-4050"},
    {"Thunder Bluff", "map 1, x -1500..-900, y -330..330, z 90..300"},
    {"Undercity", "map 0, x 1230..1880, y 0..480, z -150..30"},
    {"Silvermoon", "map 530, x 9400..10100, y -7620..-7000"},
    {"Shattrath", "map 530, x -2350..-1550, y 5100..5850"},
    {"Dalaran", "map 571, x 5550..6050, y 350..950, z 550..999"},
};

static const struct city *with_key(struct arena *arena, city_list cities, const char *key)
{
    FOR_EACH (city, cities)
        if (text_equal(text_key(arena, city->name), key))
            return city;
    return NULL;
}

int atlas_list(struct db *db, struct arena *arena, const struct settings *settings, city_list *cities)
{
    *cities = (city_list){0};
    for (size_t i = 0; i < COUNT_OF(shipped); i++) {
        struct city city;
        TRY(city_parse(arena, shipped[i].name, shipped[i].box, &city));
        LIST_ADD(arena, *cities, city);
    }
    FOR_EACH (own, settings->cities)
        city_put(arena, cities, *own);

    city_list stored;
    TRY(shelf_cities(db, arena, &stored));
    FOR_EACH (city, stored)
        if (!with_key(arena, *cities, text_key(arena, city->name)))
            LIST_ADD(arena, *cities, *city);
    return 0;
}

int atlas_find(struct arena *arena, city_list cities, const char *name, const struct city **city)
{
    const char *key = text_key(arena, name);
    *city = with_key(arena, cities, key);
    if (*city)
        return 0;

    struct text names = {.arena = arena};
    FOR_EACH (known, cities) {
        /* The game itself says "The Exodar" and "Stormwind City". */
        const char *known_key = text_key(arena, known->name);
        if (text_equal(key, arena_printf(arena, "the%s", known_key)) ||
            text_equal(key, arena_printf(arena, "%scity", known_key))) {
            *city = known;
            return 0;
        }
        text_addf(&names, "%s%s", names.length ? ", " : "", known->name);
    }
    return errorf(-ESRCH, "no city is named '%s'; there are %s", name, text_string(&names));
}
