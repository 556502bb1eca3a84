#include "handlers/city/atlas.h"

#include "core/embedded.h"
#include "handlers/city/baseline_store.h"
#include "knowledge/world/capitals.h"

static const struct city *with_key(struct arena *arena, city_list cities, const char *key)
{
    FOR_EACH (city, cities)
        if (text_equal(text_key(arena, city->name), key))
            return city;
    return NULL;
}

/* A baseline of such a name may be older than our box, and keeps its own. */
static int add_towns(struct arena *arena, city_list *cities)
{
    for (char *rest = arena_strdup(arena, embedded_text("handlers/city/towns.txt")); rest;) {
        char *box = strsep(&rest, "\n"), *name = strsep(&box, "=");
        struct city town;
        if (*name == '#' || !box || with_key(arena, *cities, text_key(arena, name)))
            continue;
        TRY(city_parse(arena, text_trim(name), text_trim(box), &town));
        LIST_ADD(arena, *cities, town);
    }
    return 0;
}

int atlas_list(struct db *db, struct arena *arena, const struct settings *settings, city_list *cities)
{
    *cities = (city_list){0};
    for (const struct capital *capital = capitals; capital->name; capital++) {
        struct city city;
        TRY(city_parse(arena, capital->name, capital->box, &city));
        LIST_ADD(arena, *cities, city);
    }
    FOR_EACH (entry, settings->entries) {
        const char *name = after_prefix(entry->name, "cities.");
        struct city own;
        if (!name)
            continue;
        TRY(city_define(arena, name, entry->value, &own));
        city_put(arena, cities, own);
    }

    city_list stored;
    TRY(baseline_store_cities(db, arena, &stored));
    FOR_EACH (city, stored)
        if (!with_key(arena, *cities, text_key(arena, city->name)))
            LIST_ADD(arena, *cities, *city);
    return add_towns(arena, cities);
}

int atlas_find(struct arena *arena, city_list cities, const char *name, const struct city **city)
{
    *city = with_key(arena, cities, text_key(arena, name));
    if (*city)
        return 0;

    /* A key keeps all that is not ASCII, such as a no-break space that was pasted with the name. */
    const char *letters = city_letters(arena, name);
    struct text names = {.arena = arena};
    FOR_EACH (known, cities) {
        /* The game itself says "The Exodar" and "Stormwind City". */
        const char *its = city_letters(arena, known->name);
        if (*its && (text_equal(letters, its) || text_equal(letters, arena_printf(arena, "the%s", its)) ||
                     text_equal(letters, arena_printf(arena, "%scity", its)))) {
            *city = known;
            return 0;
        }
        text_addf(&names, "%s%s", names.length ? ", " : "", known->name);
    }
    return errorf(-ESRCH, "no city is named '%s'; there are %s", name, text_string(&names));
}
