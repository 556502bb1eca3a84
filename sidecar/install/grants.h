/* What hearsay's database user must be allowed, and no more. Nothing is needed in the login database. */
#pragma once

#include "core/db/db.h"
#include "pipeline/settings/settings.h"

enum grant_database { GRANT_IN_CHARACTERS, GRANT_IN_WORLD };

enum grant_object {
    GRANT_OUR_TABLE,
    GRANT_GAME_TABLE, /* which a realm of another version may lack */
    GRANT_WHOLE_DATABASE
};

struct grant {
    enum grant_database database;
    enum grant_object object;
    const char *table;      /* NULL for the whole database */
    const char *privileges; /* as in a GRANT: "SELECT, INSERT" */
    const char *purpose;
};

typedef LIST_OF(struct grant) grant_list;

grant_list grants_needed(struct arena *arena);

/* Fails, with the fix, if this user of the characters database lacks a grant on one of our tables, as after
 * an upgrade that adds or alters some. */
MUST_CHECK int grants_require_our_tables(struct db *db);

#define GRANTS_PASSWORD_PLACEHOLDER "CHOOSE_A_PASSWORD"

/* CREATE USER and the GRANTs, one statement or comment a line. `account` is NAME or NAME@HOST. The databases
 * are asked which of the game's tables exist, since a GRANT on a missing one fails. */
MUST_CHECK int grants_script(struct arena *arena, const struct connection *characters,
                             const struct connection *world, const char *account, const char **script);
