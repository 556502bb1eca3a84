#include "knowledge/world/peoples.h"

#include "core/error.h"
#include "core/log.h"
#include "core/text.h"
#include "knowledge/world/dbc.h"
#include "pipeline/event.h"

struct spelling {
    const char *name, *alias;
};

enum { IDS = LAST_RACE_OR_CLASS + 1 };

struct race {
    struct spelling spelling;
    enum faction faction;
    uint32_t faction_template;
};

static const struct race stock_races[IDS] = {
    [1] = {{"human", NULL}, ALLIANCE, 1},      [2] = {{"orc", NULL}, HORDE, 2},
    [3] = {{"dwarf", NULL}, ALLIANCE, 3},      [4] = {{"night elf", NULL}, ALLIANCE, 4},
    [5] = {{"undead", "forsaken"}, HORDE, 5},  [6] = {{"tauren", NULL}, HORDE, 6},
    [7] = {{"gnome", NULL}, ALLIANCE, 115},    [8] = {{"troll", NULL}, HORDE, 116},
    [10] = {{"blood elf", NULL}, HORDE, 1610}, [11] = {{"draenei", NULL}, ALLIANCE, 1629},
};

static const struct race *races = stock_races;

static const struct spelling classes[IDS] = {
    [1] = {"warrior", NULL}, [2] = {"paladin", NULL},      [3] = {"hunter", NULL}, [4] = {"rogue", NULL},
    [5] = {"priest", NULL},  [6] = {"death knight", "dk"}, [7] = {"shaman", NULL}, [8] = {"mage", NULL},
    [9] = {"warlock", NULL}, [11] = {"druid", NULL},
};

/* The stock file also has races that only NPCs are of. Those count as well: the game goes by the record,
 * should a character be of one. */
static int read_races(struct arena *arena, const char *data_dir, const struct race **table)
{
    enum { ID, TEMPLATE = 2, TEAM = 7, NAME = 14, FIELDS = 69, TEAM_HORDE = 1, TEAM_ALLIANCE = 7 };
    AUTO_ARENA struct arena scratch = {0};
    struct dbc dbc;
    TRY(dbc_read_if_there(&scratch, data_dir, "ChrRaces", FIELDS, &dbc));

    struct race *read = memcpy(arena_alloc(arena, sizeof stock_races), stock_races, sizeof stock_races);
    for (uint32_t record = 0; record < dbc.count; record++) {
        uint32_t id = dbc_uint(&dbc, record, ID), team = dbc_uint(&dbc, record, TEAM);
        if (id < 1 || id >= IDS || stock_races[id].spelling.name)
            continue;
        const char *name;
        TRY(dbc_name(&scratch, &dbc, record, NAME, &name));
        name = text_fold(&scratch, text_trim(text_plain(&scratch, name)));
        read[id] = (struct race){{*name ? arena_strdup(arena, name) : NULL, NULL},
                                 team == TEAM_ALLIANCE ? ALLIANCE
                                 : team == TEAM_HORDE  ? HORDE
                                                       : NO_FACTION,
                                 dbc_uint(&dbc, record, TEMPLATE)};
    }
    *table = read;
    return 0;
}

int races_check_file(const char *data_dir)
{
    AUTO_ARENA struct arena arena = {0};
    const struct race *table;
    return read_races(&arena, data_dir, &table);
}

void races_load(const char *data_dir)
{
    static struct arena in_use;
    AUTO_ARENA struct arena arena = {0};
    if (read_races(&arena, data_dir, &races) < 0)
        log_warning("%s; a race that a module adds may have no name or side", error_message());
    else
        arena_swap(&arena, &in_use);
}

static size_t place_of(int id)
{
    return id > 0 && id < IDS ? (size_t)id : 0;
}

static struct spelling race_spelling(int race)
{
    return races[place_of(race)].spelling;
}

static struct spelling class_spelling(int class_id)
{
    return classes[place_of(class_id)];
}

const char *race_name(int race)
{
    const char *name = race_spelling(race).name;
    return name ? name : "stranger";
}

const char *class_name(int class_id)
{
    const char *name = class_spelling(class_id).name;
    return name ? name : "adventurer";
}

static int parse(struct spelling (*spelling_of)(int), const char *what, const char *text, int *id)
{
    int64_t number;
    if (text_to_integer(text, &number) && number >= 1 && number <= LAST_RACE_OR_CLASS) {
        *id = (int)number;
        return 0;
    }
    AUTO_ARENA struct arena arena = {0};
    struct text names = {.arena = &arena};
    const char *key = text_key(&arena, text);
    for (*id = 1; *id < IDS; ++*id) {
        struct spelling known = spelling_of(*id);
        if (!known.name)
            continue;
        if (text_equal(key, text_key(&arena, known.name)) || text_equal(key, known.alias))
            return 0;
        text_addf(&names, ", %s", known.name);
    }
    return errorf(-EINVAL, "'%s' is no %s; give an id from 1 to %d, or one of:%s", text, what,
                  LAST_RACE_OR_CLASS, text_string(&names) + 1);
}

int race_parse(const char *text, int *race)
{
    return parse(race_spelling, "race", text, race);
}

int class_parse(const char *text, int *class_id)
{
    return parse(class_spelling, "class", text, class_id);
}

enum faction faction_of(int race)
{
    return races[place_of(race)].faction;
}

uint32_t faction_template_of(int race)
{
    return races[place_of(race)].faction_template;
}

bool same_faction(uint64_t persona, uint64_t other)
{
    return faction_of(race_of_persona(persona)) == faction_of(race_of_persona(other));
}
