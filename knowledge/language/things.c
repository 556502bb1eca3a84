#include "knowledge/language/things.h"

#include "core/string_list.h"

static const char *const kind_names[THING_KINDS + 1] = {
    "place",   "dungeon",    "creature", "item",   "quest",   "character", "goods",
    "service", "profession", "class",    "number", "earlier", "nickname"};

const char *thing_kind_name(enum thing_kind kind)
{
    return kind_names[__builtin_ctz(kind)];
}

enum thing_kind thing_kind_named(const char *name)
{
    int place = strings_index(kind_names, name);
    return place < 0 ? 0 : 1 << place;
}

bool things_have(thing_list things, enum thing_kind kind, uint32_t id)
{
    FOR_EACH (thing, things)
        if (thing->kind == kind && thing->id == id)
            return true;
    return false;
}

const struct thing *first_thing(thing_list things, unsigned kinds)
{
    FOR_EACH (thing, things)
        if (thing->kind & kinds)
            return thing;
    return NULL;
}
