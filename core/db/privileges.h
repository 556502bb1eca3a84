/* What the database user may do. It is tried with EXPLAIN, which changes nothing and, unlike SHOW GRANTS,
 * is right about roles and wildcards. */
#pragma once

#include "core/db/db.h"

/* 0 if all of `privileges`, as in "INSERT, UPDATE", are held or there is no such table. -EACCES if not.
 * SELECT is always tried; CREATE and ALTER cannot be. */
MUST_CHECK int privileges_try(struct db *db, const char *table, const char *privileges);

/* The GRANT that gives them to this connection's account. A NULL table is the whole database. */
MUST_CHECK int privileges_grant(struct db *db, struct arena *arena, const char *table, const char *privileges,
                                const char **statement);
