#include "sidecar/install/grants.h"

#include "core/db/privileges.h"
#include "pipeline/handler.h"
#include "pipeline/schema.h"

#include <ctype.h>

enum { LONGEST_USER_NAME = 32, PATIENCE_SECONDS = 10 };

static const char *const game_tables_read[] = {
    "characters",
    "character_queststatus",
    "character_queststatus_rewarded",
    "group_member",
    "guild",
    "guild_member",
    "character_homebind",
    "character_inventory",
    "character_pet",
    "character_skills",
    "item_instance",
};

/* CREATE is also what lets a table be granted before it exists. DROP is only for the one that starts as a
 * view, which the game never touches: this user cannot take a table from under the game. */
static const char *privileges_on(struct arena *arena, const struct schema_table *table)
{
    return arena_printf(arena, "SELECT, INSERT, UPDATE, DELETE, CREATE%s%s",
                        table->is_altered ? ", ALTER" : "", table->was_a_view ? ", CREATE VIEW, DROP" : "");
}

grant_list grants_needed(struct arena *arena)
{
    grant_list grants = {0};
    schema_table_list ours = schema_tables();
    FOR_EACH (table, ours)
        LIST_ADD(arena, grants,
                 (struct grant){GRANT_IN_CHARACTERS, GRANT_OUR_TABLE, table->name,
                                privileges_on(arena, table), "hearsay's own tables"});
    for (size_t i = 0; i < COUNT_OF(game_tables_read); i++)
        LIST_ADD(arena, grants,
                 (struct grant){GRANT_IN_CHARACTERS, GRANT_GAME_TABLE, game_tables_read[i], "SELECT",
                                "names, parties, guilds, quest logs, and what bots have"});
    LIST_ADD(arena, grants,
             (struct grant){GRANT_IN_CHARACTERS, GRANT_WHOLE_DATABASE, NULL, "CREATE TEMPORARY TABLES",
                            "replays"});
    LIST_ADD(
        arena, grants,
        (struct grant){GRANT_IN_WORLD, GRANT_WHOLE_DATABASE, NULL, "SELECT", "answers and city snapshots"});
    FOR_EACH_HANDLER (handler, built_in_handlers())
        if ((*handler)->add_grants)
            (*handler)->add_grants(arena, &grants);
    return grants;
}

/* 0, -ENOENT, or -EACCES, which hides whether it exists. */
static int try_reading(struct db *db, const char *table)
{
    int64_t nothing;
    return db_query_int(db, &nothing, "SELECT 1 FROM ? LIMIT 0", db_name(table));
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

/* Tries the grants by statements that change nothing. A missing privilege is refused before a missing table
 * is noticed. */
static bool lacks_grant(struct db *db, const struct schema_table *table, bool must_alter)
{
    struct db_value name = db_name(table->name);
    return db_exec(db, "DELETE FROM ? LIMIT 0", name) == -EACCES ||
           (must_alter && table->is_altered &&
            db_exec(db, "ALTER TABLE ? DROP KEY hearsay_no_such_key", name) == -EACCES);
}

int grants_require_our_tables(struct db *db)
{
    AUTO_ARENA struct arena arena = {0};
    bool must_alter = schema_is_behind(db) != 0;
    struct text missing = {.arena = &arena};
    schema_table_list ours = schema_tables();
    FOR_EACH (table, ours) {
        const char *grant;
        if (!lacks_grant(db, table, must_alter))
            continue;
        TRY(privileges_grant(db, &arena, table->name, privileges_on(&arena, table), &grant));
        text_addf(&missing, " %s", grant);
    }
    if (!missing.length)
        return 0;
    return errorf(
        -EACCES,
        "nothing was changed: the database user lacks grants that this version needs. As the database's "
        "root, run the output of `hearsay init --print-grants`, or just these, and try again:%s",
        text_string(&missing));
}

static bool is_made_of(const char *text, const char *punctuation)
{
    for (const char *c = text; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(punctuation, *c))
            return false;
    return *text;
}

/* Our host as the server sees it, which behind Docker's published port is not the address that we dialled. */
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
