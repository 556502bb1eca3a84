#include "knowledge/world/locale.h"

#include "core/clock.h"
#include "core/log.h"
#include "knowledge/language/glossary.h"
#include "knowledge/language/phrasebook.h"
#include "knowledge/world/dbc.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t next_try[MOST_LANGUAGES];

const char *english_name_for(struct arena *arena, const char *local)
{
    SPEAKING(realm_language());
    const struct thing *nickname =
        is_like_english(language_now())
            ? NULL
            : first_thing(names_exactly(arena, &phrasebook()->terms, local), THING_NICKNAME);
    return nickname ? arena_strdup(arena, nickname->name) : local;
}

/* The game keeps another client's files in a folder of that name, and the first client's in dbc/ itself. */
static int add_dbc(struct glossary *glossary, const char *data_dir, const char *client, struct dbc_names file)
{
    static const char *const slots[] = {"enUS", "koKR", "frFR", "deDE", "zhCN",
                                        "zhTW", "esES", "esMX", "ruRU", NULL};
    AUTO_ARENA struct arena scratch = {0};
    struct dbc_names apart = file, within = file;
    apart.name = arena_printf(&scratch, "%s/%s", client, file.name);
    within.field += (uint32_t)MAX(strings_index(slots, client), 0);
    within.is_one_language = true;
    file.is_one_language = true;
    dbc_name_list locals = {0}, names = {0};
    TRY(dbc_pick_names(&scratch, data_dir, apart, NULL, &locals));
    if (!locals.count)
        TRY(dbc_pick_names(&scratch, data_dir, within, NULL, &locals));
    if (locals.count)
        TRY(dbc_pick_names(&scratch, data_dir, file, NULL, &names));
    struct map by_id = {0};
    FOR_EACH (name, names)
        map_put(&scratch, &by_id, KEY(name->id), (void *)name->name);
    FOR_EACH (local, locals) {
        const char *name = map_get(&by_id, KEY(local->id));
        glossary_add(glossary, THING_PLACE, name ? name : english_name_for(&scratch, local->name),
                     local->name);
    }
    return 0;
}

/* A damaged file or a table of another layout costs only its own names. */
static int unless_passing(int outcome)
{
    if (outcome >= 0 || outcome == -ENOTCONN || outcome == -EAGAIN)
        return outcome;
    log_warning("some names stay in English: %s", error_message());
    return 0;
}

struct loading {
    struct glossary *glossary;
    enum thing_kind kind;
};

static void take_translation(void *context, const struct row *row)
{
    const struct loading *loading = context;
    glossary_add(loading->glossary, loading->kind, row_text(row, 0), row_text(row, 1));
}

static int add_tables(struct glossary *glossary, struct db *db, const char *client)
{
    static const struct {
        enum thing_kind kind;
        const char *table, *id, *local_id, *column, *local_column;
    } sources[] = {{THING_CREATURE, "creature_template", "entry", "entry", "name", "Name"},
                   {THING_ITEM, "item_template", "entry", "ID", "name", "Name"},
                   {THING_QUEST, "quest_template", "ID", "ID", "LogTitle", "Title"},
                   {THING_CREATURE, "gameobject_template", "entry", "entry", "name", "name"},
                   {THING_CREATURE, "creature_template", "entry", "entry", "subname", "Title"},
                   {THING_CREATURE, "quest_template", "ID", "ID", "LogDescription", "Objectives"}};
    AUTO_ARENA struct arena scratch = {0};
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        TRY(unless_passing(world_scan(
            db, take_translation, (&(struct loading){glossary, sources[i].kind}),
            "SELECT t.?, l.? FROM ? t JOIN ? l ON l.? = t.? WHERE l.locale = ? ORDER BY t.?",
            db_name(sources[i].column), db_name(sources[i].local_column), db_name(sources[i].table),
            db_name(arena_printf(&scratch, "%s_locale", sources[i].table)), db_name(sources[i].local_id),
            db_name(sources[i].id), client, db_name(sources[i].id))));
    return 0;
}

/* Among namesakes a place comes first, and a spell last. */
static int fill(struct glossary *glossary, const struct settings *settings, const struct language *language)
{
    const char *data_dir = settings->realm_data_dir;
    AUTO_DB struct db *db = NULL;
    if (settings->realm_world_database.database)
        TRY(world_connect(settings, &db));
    FOR_EACH (client, language->clients) {
        TRY(unless_passing(add_dbc(glossary, data_dir, *client, (struct dbc_names){"AreaTable", 36, 11})));
        TRY(unless_passing(add_dbc(glossary, data_dir, *client, (struct dbc_names){"Map", 66, 5})));
        TRY(db ? add_tables(glossary, db, *client) : 0);
        TRY(unless_passing(add_dbc(glossary, data_dir, *client, (struct dbc_names){"Achievement", 62, 4})));
        TRY(unless_passing(add_dbc(glossary, data_dir, *client, SPELL_NAMES)));
        if (glossary->entries.count)
            break;
    }
    return 0;
}

void locale_load(const struct settings *settings, const struct language *language)
{
    if (is_like_english(language) || has_glossary(language))
        return;
    pthread_mutex_lock(&lock);
    if (!has_glossary(language) && clock_monotonic() >= next_try[language->index]) {
        AUTO_GLOSSARY struct glossary glossary = {0};
        if (fill(&glossary, settings, language) >= 0)
            glossary_use(language, &glossary);
        else if (!next_try[language->index])
            log_warning("names are not in %s for now: %s", language->name, error_message());
        next_try[language->index] = clock_monotonic() + MINUTE;
    }
    pthread_mutex_unlock(&lock);
}

void locales_drop(void)
{
    glossaries_drop();
    memset(next_try, 0, sizeof next_try);
}

static void add_local_name(struct arena *arena, struct names *names, const struct name *name)
{
    struct thing thing = name->thing;
    if (name->role == SORT) {
        string_list words = beast_words(thing.npc->family);
        FOR_EACH (word, words)
            names_add(arena, names, *word, SORT, thing);
        return;
    }
    const char *text = name->role == TITLE ? thing.npc->title : thing.name, *local = local_name(text);
    if (local != text)
        names_add(arena, names, local, name->role, thing);
    if (local != text && thing.kind == THING_DUNGEON && strchr(local, ':'))
        names_add(arena, names, strchr(local, ':'), OWN_NAME, thing);
}

/* The index is made when first wanted, and again if the glossary has come since. */
const struct names *world_local_names(const struct world *world)
{
    const struct language *language = language_now();
    if (!world || is_like_english(language))
        return NULL;
    pthread_mutex_lock(&lock);
    struct local_names *local = &world->local_names[language->index];
    if (!local->names || local->has_glossary != has_glossary(language)) {
        local->has_glossary = has_glossary(language);
        local->names = ARENA_NEW(&local->arena, struct names);
        local->names->language = language;
        FOR_EACH (name, world->names.all)
            add_local_name(&local->arena, local->names, *name);
    }
    const struct names *names = local->names;
    pthread_mutex_unlock(&lock);
    return names;
}
