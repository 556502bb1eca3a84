/* Whether the database user has the grants that hearsay needs. */
#include "core/db/privileges.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/install/grants.h"
#include "sidecar/install/paths.h"

/* These stand for the whole of the world database. */
static const char *const world_tables[] = {"creature", "creature_template", "item_template",
                                           "quest_template"};

static struct db *database_of(const struct exam *exam, const struct grant *grant)
{
    return grant->database == GRANT_IN_WORLD ? exam->world : exam->characters;
}

static int try_needed(struct exam *exam, const struct grant *grant)
{
    if (grant->table)
        return privileges_try(database_of(exam, grant), grant->table, grant->privileges);
    /* Only a replay needs temporary tables, and it names the grant itself. */
    if (grant->database == GRANT_IN_CHARACTERS)
        return 0;
    for (size_t i = 0; i < COUNT_OF(world_tables); i++)
        TRY(privileges_try(database_of(exam, grant), world_tables[i], grant->privileges));
    return 0;
}

static bool is_only_for_restoring(const struct grant *grant)
{
    return grant->database == GRANT_IN_WORLD && grant->table;
}

static struct finding lacking(struct exam *exam, const struct grant *grant, int count)
{
    struct rows rows;
    const char *statement;
    struct db *db = database_of(exam, grant);
    if (db_query(db, exam->arena, &rows, "SELECT CURRENT_USER(), DATABASE()") < 0 ||
        privileges_grant(db, exam->arena, grant->table, grant->privileges, &statement) < 0)
        return database_trouble(exam);
    const char *account = row_text(rows.items, 0);
    const char *object = words(exam, "`%s`.%s", row_text(rows.items, 1), grant->table ? grant->table : "*");
    const char *fix = count > 1 ? words(exam, "as the database's root, run the GRANTs that %s prints",
                                        own_command(exam, words(exam, "init --print-grants --user %s",
                                                                shell_word(exam->arena, account))))
                                : words(exam, "as the database's root, run: %s", statement);
    return finding_of(exam, is_only_for_restoring(grant) ? FINDING_ADVICE : FINDING_FAILED, fix,
                      "%s lacks a grant on %s (%s)%s", account, object, grant->purpose,
                      count > 1 ? words(exam, ", and %d more", count - 1) : "");
}

struct finding check_grants(struct exam *exam)
{
    grant_list grants = grants_needed(exam->arena);
    const struct grant *first = NULL; /* those for restoring come last */
    int count = 0;
    FOR_EACH (grant, grants) {
        int r = database_of(exam, grant) ? try_needed(exam, grant) : 0;
        if (r < 0 && r != -EACCES)
            return database_trouble(exam);
        count += r < 0;
        first = r < 0 && !first ? grant : first;
    }
    return first ? lacking(exam, first, count)
                 : passed(exam, "the user may read and write what hearsay needs");
}
