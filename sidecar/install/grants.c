#include "sidecar/install/grants.h"

#include "core/embedded.h"
#include "handlers/city/attachments.h"

#include <ctype.h>

enum { LONGEST_USER_NAME = 32, PATIENCE_SECONDS = 10 };

static const char *const game_tables_read[] = {
    "characters", "character_queststatus", "character_queststatus_rewarded", "group_member",
    "guild",      "guild_member",
};

/* CREATE is also what lets a table be granted before it exists. Without DROP this user cannot take a table
 * from under the game. */
#define ON_OUR_TABLES "SELECT, INSERT, UPDATE, DELETE, CREATE"
#define ON_OUR_VIEWS "SELECT, CREATE, CREATE VIEW, DROP"

/* The name of ours that follows `words` on a migration's line, or NULL. */
static const char *name_after(struct arena *arena, const char *line, const char *words)
{
    const char *found = strstr(line, words), *name = found ? strstr(found, "hearsay_") : NULL;
    return name ? arena_copy(arena, name, strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")) : NULL;
}

static void add_from_line(struct arena *arena, const char *line, grant_list *grants)
{
    static const char purpose[] = "hearsay's own tables";
    const char *table = name_after(arena, line, "CREATE TABLE "), *view = name_after(arena, line, " VIEW ");
    const char *altered = name_after(arena, line, "ALTER TABLE ");
    if (table)
        LIST_ADD(arena, *grants,
                 (struct grant){GRANT_IN_CHARACTERS, GRANT_OUR_TABLE, table, ON_OUR_TABLES, purpose});
    if (view)
        LIST_ADD(arena, *grants,
                 (struct grant){GRANT_IN_CHARACTERS, GRANT_OUR_VIEW, view, ON_OUR_VIEWS, purpose});
    FOR_EACH (grant, *grants)
        if (text_equal(grant->table, altered))
            grant->privileges = ON_OUR_TABLES ", ALTER";
}

static void add_restored(struct arena *arena, const char *table, grant_list *grants)
{
    LIST_ADD(
        arena, *grants,
        (struct grant){GRANT_IN_WORLD, GRANT_GAME_TABLE, table, "INSERT", "only for `hearsay city restore`"});
}

grant_list grants_needed(struct arena *arena)
{
    grant_list grants = {0};
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        char *rest =
            strncmp(file->path, "sql/", strlen("sql/")) == 0 ? arena_strdup(arena, file->text) : NULL;
        for (char *line; (line = strsep(&rest, "\n"));)
            if (strncmp(text_trim(line), "--", 2) != 0)
                add_from_line(arena, line, &grants);
    }
    for (size_t i = 0; i < COUNT_OF(game_tables_read); i++)
        LIST_ADD(arena, grants,
                 (struct grant){GRANT_IN_CHARACTERS, GRANT_GAME_TABLE, game_tables_read[i], "SELECT",
                                "names, parties, guilds and quest logs"});
    LIST_ADD(
        arena, grants,
        (struct grant){GRANT_IN_WORLD, GRANT_WHOLE_DATABASE, NULL, "SELECT", "answers and city snapshots"});
    add_restored(arena, "creature", &grants);
    for (const struct attachment *attachment = attachments; attachment->table; attachment++)
        add_restored(arena, attachment->table, &grants);
    add_restored(arena, WAYPOINT_TABLE, &grants);
    return grants;
}

/* 0, -ENOENT, or -EACCES, which hides whether it exists. */
static int try_reading(struct db *db, const char *table)
{
    int64_t nothing;
    return db_query_int(db, &nothing, "SELECT 1 FROM ? LIMIT 0", db_name(table));
}

int grants_require_our_tables(struct db *db)
{
    AUTO_ARENA struct arena arena = {0};
    grant_list grants = grants_needed(&arena);
    FOR_EACH (grant, grants)
        if (grant->object == GRANT_OUR_TABLE && try_reading(db, grant->table) == -EACCES)
            return errorf(-EACCES,
                          "the database user has no grant on %s, which this version needs; run the output of "
                          "`hearsay init --print-grants` as the database's root, then try again",
                          grant->table);
    return 0;
}

/* In a grant on a whole database _ and % are wildcards, unless MySQL's partial_revokes is on. */
static const char *quoted_name(struct arena *arena, const char *name, bool is_pattern)
{
    struct text quoted = {.arena = arena};
    for (; *name; name++)
        text_addf(&quoted, "%s%c",
                  *name == '`'                          ? "`"
                  : is_pattern && strchr("_%\\", *name) ? "\\"
                                                        : "",
                  *name);
    return arena_printf(arena, "`%s`", text_string(&quoted));
}

static bool is_made_of(const char *text, const char *punctuation)
{
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(punctuation, *c))
            return false;
    return *text;
}

/* As the server sees us, which behind Docker's published port is not the address that we dialled. */
static const char *our_host(struct arena *arena, struct db *db, const struct connection *connection)
{
    struct rows rows;
    if (connection->socket)
        return "localhost";
    if (db && db_query(db, arena, &rows, "SELECT SUBSTRING_INDEX(USER(), '@', -1)") > 0)
        return row_text(rows.items, 0);
    return text_equal(connection->host, "127.0.0.1") || text_equal(connection->host, "localhost")
               ? connection->host
               : "%";
}

static void add_grants(struct text *script, struct db *db, const char *database, enum grant_database which,
                       const char *account)
{
    struct arena *arena = script->arena;
    int64_t is_literal = 0;
    bool has_wildcards = !db || db_query_int(db, &is_literal, "SELECT @@partial_revokes") < 0 || !is_literal;
    const char *purpose = NULL;
    grant_list grants = grants_needed(arena);
    FOR_EACH (grant, grants) {
        if (grant->database != which)
            continue;
        if (!text_equal(purpose, grant->purpose))
            text_addf(script, "-- %s\n", purpose = grant->purpose);
        if (db && grant->object == GRANT_GAME_TABLE && try_reading(db, grant->table) == -ENOENT)
            text_addf(script, "-- (this realm has no %s)\n", grant->table);
        else
            text_addf(script, "GRANT %s ON %s.%s TO %s;\n", grant->privileges,
                      quoted_name(arena, database, !grant->table && has_wildcards),
                      grant->table ? quoted_name(arena, grant->table, false) : "*", account);
    }
}

int grants_script(struct arena *arena, const struct connection *characters, const struct connection *world,
                  const char *account, const char **script)
{
    char *given_host = arena_strdup(arena, account);
    const char *user = strsep(&given_host, "@");
    if (!is_made_of(user, "_-.") || strlen(user) > LONGEST_USER_NAME ||
        (given_host && !is_made_of(given_host, "_-.:%/")))
        return errorf(-EINVAL,
                      "--user takes NAME or NAME@HOST, with a name of at most %d letters, digits and _-.",
                      LONGEST_USER_NAME);

    struct text text = {.arena = arena};
    AUTO_DB struct db *characters_db = NULL;
    AUTO_DB struct db *world_db = NULL;
    if (db_open(characters, PATIENCE_SECONDS, &characters_db) < 0 ||
        (world->database && db_open(world, PATIENCE_SECONDS, &world_db) < 0))
        text_addf(&text,
                  "-- Not checked against the realm: %s\n"
                  "-- A GRANT on a table that the realm lacks fails; `mysql --force` carries on.\n",
                  text_plain(arena, error_message()));

    account = arena_printf(arena, "'%s'@'%s'", user,
                           given_host ? given_host : our_host(arena, characters_db, characters));
    text_addf(&text, "CREATE USER IF NOT EXISTS %s IDENTIFIED BY '" GRANTS_PASSWORD_PLACEHOLDER "';\n",
              account);
    add_grants(&text, characters_db, characters->database, GRANT_IN_CHARACTERS, account);
    if (world->database)
        add_grants(&text, world_db, world->database, GRANT_IN_WORLD, account);
    *script = text_string(&text);
    return 0;
}
