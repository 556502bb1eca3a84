/* The migrations in sql/. The schema's version is the number of the last one applied. */
#pragma once

#include "core/db.h"

int schema_latest(void);

/* 0 if nothing has been applied. */
MUST_CHECK int schema_version(struct db *db, int *version);

/* Fails, with what to do about it, unless the schema is the one that this program was built for. */
MUST_CHECK int schema_require(struct db *db);

/* Applies what is missing, up to version `last`. The caller holds the leader's lock. DDL cannot be rolled
 * back, so every statement of a migration must be safe to run twice. */
MUST_CHECK int schema_migrate(struct db *db, int last);
