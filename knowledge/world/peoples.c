#include "knowledge/world/peoples.h"

#include "core/error.h"
#include "core/event.h"
#include "core/text.h"

struct spelling {
    const char *name, *alias;
};

enum { NAMED_IDS = 12 };

static const struct spelling races[NAMED_IDS] = {
    [1] = {"human", NULL},        [2] = {"orc", NULL},      [3] = {"dwarf", NULL}, [4] = {"night elf", NULL},
    [5] = {"undead", "forsaken"}, [6] = {"tauren", NULL},   [7] = {"gnome", NULL}, [8] = {"troll", NULL},
    [10] = {"blood elf", NULL},   [11] = {"draenei", NULL},
};

static const struct spelling classes[NAMED_IDS] = {
    [1] = {"warrior", NULL}, [2] = {"paladin", NULL},      [3] = {"hunter", NULL}, [4] = {"rogue", NULL},
    [5] = {"priest", NULL},  [6] = {"death knight", "dk"}, [7] = {"shaman", NULL}, [8] = {"mage", NULL},
    [9] = {"warlock", NULL}, [11] = {"druid", NULL},
};

static const char *name_in(const struct spelling *table, int id, const char *otherwise)
{
    return id > 0 && id < NAMED_IDS && table[id].name ? table[id].name : otherwise;
}

const char *race_name(int race)
{
    return name_in(races, race, "stranger");
}

const char *class_name(int class_id)
{
    return name_in(classes, class_id, "adventurer");
}

static int parse(const struct spelling *table, const char *what, const char *text, int *id)
{
    int64_t number;
    if (text_to_integer(text, &number) && number >= 1 && number <= LAST_RACE_OR_CLASS) {
        *id = (int)number;
        return 0;
    }
    AUTO_ARENA struct arena arena = {0};
    struct text names = {.arena = &arena};
    const char *key = text_key(&arena, text);
    for (*id = 1; *id < NAMED_IDS; ++*id) {
        const struct spelling *known = &table[*id];
        if (!known->name)
            continue;
        if (text_equal(key, text_key(&arena, known->name)) || text_equal(key, known->alias))
            return 0;
        text_addf(&names, ", %s", known->name);
    }
    return errorf(-EINVAL, "'%s' is no %s; give an id from 1 to %d, or one of:%s", text, what,
                  LAST_RACE_OR_CLASS, text_string(&names) + 1);
}

int race_parse(const char *text, int *race)
{
    return parse(races, "race", text, race);
}

int class_parse(const char *text, int *class_id)
{
    return parse(classes, "class", text, class_id);
}

enum faction faction_of(int race)
{
    enum { ALLIANCE_MASK = 1101, HORDE_MASK = 690 };
    unsigned bit = race >= 1 && race <= LAST_RACE_OR_CLASS ? 1U << (race - 1) : 0;
    if (bit & ALLIANCE_MASK)
        return ALLIANCE;
    return bit & HORDE_MASK ? HORDE : NO_FACTION;
}

bool same_faction(uint64_t persona, uint64_t other)
{
    return faction_of(race_of_persona(persona)) == faction_of(race_of_persona(other));
}
