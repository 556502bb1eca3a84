/* The game's databases, their server, and our tables. */
#include "pipeline/schema.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/feed/views.h"

#include <mysqld_error.h>

enum { PATIENCE_SECONDS = 10 };

enum { CHARACTERS, WORLD, LOGIN };

static const struct kind {
    const char *name, *game_key;
    const char *table, *column; /* which only this kind has */
    const struct setting *setting;
} kinds[] = {
    [CHARACTERS] = {"characters", "CharacterDatabaseInfo", "characters", "guid",
                    SETTING_NAMED(realm, characters_database)},
    [WORLD] = {"world", "WorldDatabaseInfo", "creature_template", "entry",
               SETTING_NAMED(realm, world_database)},
    [LOGIN] = {"login", "LoginDatabaseInfo", "account", "username", SETTING_NAMED(realm, login_database)},
};

static bool server_said(struct exam *exam, int number)
{
    return strstr(error_message(), words(exam, "database error %d:", number));
}

static const char *fix_by_copying(struct exam *exam, const struct kind *kind)
{
    return words(exam, "set realm.%s (%s) to the game's %s", kind->setting->key,
                 place_of(exam, kind->setting), kind->game_key);
}

static struct finding unopened(struct exam *exam, const struct kind *kind, int outcome)
{
    const char *fix = fix_by_copying(exam, kind);
    if (outcome == -ENOTCONN)
        fix = words(exam, "run `sudo systemctl start mysql` on the database's machine, or %s", fix);
    else if (server_said(exam, ER_DBACCESS_DENIED_ERROR))
        fix = words(exam, "%s, or give that user the GRANTs that %s prints", fix,
                    own_command(exam, "init --print-grants"));
    if (kind == &kinds[CHARACTERS])
        exam->server_is_unusable = outcome == -ENOTCONN || server_said(exam, ER_ACCESS_DENIED_ERROR) ||
                                   server_said(exam, ER_PLUGIN_IS_NOT_LOADED);
    return failed(exam, fix, "%s", error_message());
}

static struct finding open_kind(struct exam *exam, const struct kind *kind,
                                const struct connection *connection, struct db **db)
{
    if (exam->server_is_unusable &&
        connection_has_same_account(connection, &exam->settings.realm_characters_database))
        return blocked_by(exam, CHECK_characters_database);
    int r = db_open(connection, PATIENCE_SECONDS, db);
    if (r < 0)
        return unopened(exam, kind, r);

    const char *shown = connection_describe(exam->arena, connection);
    int fits = db_has_column(*db, kind->table, kind->column);
    if (fits > 0 || fits == -EACCES) /* a table that may not be read is for the check of the grants */
        return passed(exam, "%s", shown);

    const char *lack = words(exam, "it has no table `%s`", kind->table), *what = lack;
    for (const struct kind *other = kinds; fits == 0 && other < kinds + COUNT_OF(kinds); other++)
        if (db_has_column(*db, other->table, other->column) > 0)
            what = words(exam, "it is a %s database", other->name);
    /* The feed does without the game's tables, so the checks that follow still mean something. */
    if (fits == 0 && what == lack && kind == &kinds[CHARACTERS] &&
        db_has_column(*db, "hearsay_control", "name") > 0)
        return passed(exam, "%s, which has hearsay's tables but not the game's", shown);
    db_close(db);
    return fits < 0 ? database_trouble(exam)
                    : failed(exam, fix_by_copying(exam, kind), "%s is not the game's %s database: %s", shown,
                             kind->name, what);
}

struct finding check_characters_database(struct exam *exam)
{
    const struct connection *connection = &exam->settings.realm_characters_database;
    if (!connection->database)
        return failed(exam, words(exam, "%s, or set AC_CHARACTER_DATABASE_INFO", fix_by_sudo(exam, "init")),
                      "no characters database is configured");
    return open_kind(exam, &kinds[CHARACTERS], connection, &exam->characters);
}

struct finding check_world_database(struct exam *exam)
{
    const struct connection *connection = &exam->settings.realm_world_database;
    if (!connection->database)
        return skipped(exam, "realm.world_database is not set; cities and questions about the world need it");
    return open_kind(exam, &kinds[WORLD], connection, &exam->world);
}

struct finding check_login_database(struct exam *exam)
{
    const struct connection *connection = &exam->settings.realm_login_database;
    if (!connection->database)
        return skipped(exam, "realm.login_database is not set");
    AUTO_DB struct db *db = NULL;
    return open_kind(exam, &kinds[LOGIN], connection, &db);
}

struct finding judge_server_version(struct exam *exam, const char *version)
{
    const char *oldest = strstr(version, "MariaDB") ? "10.6" : "8.0.21";
    if (strverscmp(version, oldest) < 0)
        return failed(exam, "upgrade the server to MySQL 8.4", "%s is older than %s", version, oldest);
    return passed(exam, "%s", version);
}

struct finding check_server_version(struct exam *exam)
{
    struct rows rows;
    if (db_query(exam->characters, exam->arena, &rows, "SELECT VERSION()") < 0)
        return database_trouble(exam);
    return judge_server_version(exam, row_text(rows.items, 0));
}

struct finding check_binlog_format(struct exam *exam)
{
    struct rows rows;
    if (db_query(exam->characters, exam->arena, &rows,
                 "SHOW GLOBAL VARIABLES WHERE Variable_name IN ('binlog_format', 'log_bin')") < 0)
        return database_trouble(exam);
    const char *format = "ROW"; /* all that is left, once a server has dropped the variable */
    bool is_logging = false;
    FOR_EACH (row, rows) {
        if (text_equal(row_text(row, 0), "log_bin"))
            is_logging = text_equal(row_text(row, 1), "ON");
        else
            format = row_text(row, 1);
    }
    if (!text_equal(format, "STATEMENT"))
        return passed(exam, "%s", format);
    return finding_of(
        exam, is_logging ? FINDING_FAILED : FINDING_ADVICE,
        "run `SET GLOBAL binlog_format = 'ROW';`, put binlog_format = ROW in my.cnf, and restart hearsay",
        "binlog_format is STATEMENT, so the server refuses the sidecar's writes%s",
        is_logging ? "" : " once its binary log is on");
}

struct finding check_schema(struct exam *exam)
{
    int version;
    if (schema_version(exam->characters, &version) < 0)
        return database_trouble(exam);
    const char *migrate = own_command(exam, "migrate");
    if (version == 0)
        return failed(exam, words(exam, "run %s", migrate), "this database has no hearsay tables yet");
    int is_behind = schema_is_behind(exam->characters);
    if (is_behind < 0 && is_behind != -EPROTO)
        return database_trouble(exam);
    if (is_behind)
        return failed(exam,
                      is_behind > 0 ? words(exam, "stop the sidecar, run %s, and start it again", migrate)
                                    : "install the newer hearsay that migrated this database",
                      "%.*s", (int)strcspn(error_message(), ";"), error_message());

    int r = feed_status(exam->characters, &exam->settings, (struct tally){0}, &exam->status);

    schema_table_list ours = schema_tables();
    FOR_EACH (table, ours)
        if (r >= 0 && !table->owner)
            r = db_query_int(exam->characters, &(int64_t){0}, "SELECT 1 FROM ? LIMIT 0",
                             db_name(table->name));
    if (r == -ENOENT)
        return failed(
            exam,
            words(exam,
                  "stop the sidecar, run `DELETE FROM hearsay_control WHERE name = 'schema';` and then %s",
                  migrate),
            "%s", error_message());
    return r < 0 ? database_trouble(exam) : passed(exam, "version %d", version);
}
