/* What hearsay's database user must be allowed, and no more. Nothing is needed in the login database. */
#pragma once

#include "core/db/db.h"
#include "pipeline/grant.h"

grant_list grants_needed(struct arena *arena);

/* Fails, with the fix, if this user of the characters database lacks a grant on one of our tables, as after
 * an upgrade that adds or alters some. */
MUST_CHECK int grants_require_our_tables(struct db *db);

#define GRANTS_PASSWORD_PLACEHOLDER "CHOOSE_A_PASSWORD"

/* CREATE USER and the GRANTs, one statement or comment a line. `account` is NAME or NAME@HOST. The databases
 * are asked which of the game's tables exist, since a GRANT on a missing one fails. */
MUST_CHECK int grants_script(struct arena *arena, const struct connection *characters,
                             const struct connection *world, const char *account, const char **script);
