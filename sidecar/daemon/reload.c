#include "sidecar/daemon/reload.h"

#include "knowledge/language/texts.h"
#include "knowledge/world/locale.h"
#include "knowledge/world/peoples.h"
#include "pipeline/schema.h"
#include "pipeline/settings/load.h"
#include "pool/pool.h"
#include "sidecar/talk/dialogue.h"

static int check_settings(const struct settings *settings)
{
    TRY(dialogue_check_settings(settings));
    return pool_check_settings(settings);
}

int reloader_open(const char *path, const struct settings *first, struct reloader *reloader)
{
    *reloader = (struct reloader){.path = path, .settings = *first};
    reloader->world_cache = world_cache_new(&reloader->settings);
    TRY(check_settings(first));
    return gate_from_settings(&reloader->arena, first, &reloader->gate);
}

void reloader_close(struct reloader *reloader)
{
    world_cache_free(&reloader->world_cache);
    arena_reset(&reloader->arena);
}

static bool is_same_connection(const struct connection *a, const struct connection *b)
{
    return connection_has_same_account(a, b) && connection_has_same_database(a, b) && a->tls == b->tls;
}

static int try_database(const struct connection *connection)
{
    enum { PATIENCE_SECONDS = 5 };
    AUTO_DB struct db *db = NULL;
    if (!connection->database)
        return errorf(-ENOENT, "realm.characters_database is no longer set");
    TRY(db_open(connection, PATIENCE_SECONDS, &db));
    return schema_require(db);
}

int reloader_reload(struct reloader *reloader)
{
    AUTO_ARENA struct arena arena = {0};
    struct settings fresh;
    struct gate gate;
    TRY(settings_reload(&arena, reloader->path, &reloader->settings, &fresh));
    TRY(check_settings(&fresh));
    TRY(gate_from_settings(&arena, &fresh, &gate));
    bool has_moved =
        !is_same_connection(&fresh.realm_characters_database, &reloader->settings.realm_characters_database);
    if (has_moved)
        TRY(try_database(&fresh.realm_characters_database));
    world_cache_settle(reloader->world_cache); /* its thread reads the texts and the races */
    TRY(texts_load(fresh.text_folder, fresh.chat_style, fresh.text_language));

    world_cache_free(&reloader->world_cache);
    locales_drop();
    races_load(fresh.realm_data_dir);
    reloader->settings = fresh;
    reloader->gate = gate;
    reloader->world_cache = world_cache_new(&reloader->settings);
    arena_swap(&arena, &reloader->arena);
    return has_moved;
}
