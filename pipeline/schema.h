/* The migrations: the shared line in sql/, and a line for each handler that has a folder `migrations`. Each
 * line counts from 1 by itself. The schema's version is the number of the last shared one applied. */
#pragma once

#include "core/db/db.h"

int schema_latest(void);

struct schema_table {
    const char *name;
    const char *owner;           /* the handler that alone uses it, or NULL */
    bool is_altered, was_a_view; /* by some migration */
    bool is_from_after_views;    /* no schema that has it has a view */
};

typedef LIST_OF(struct schema_table) schema_table_list;

/* Read off the migrations, so a new table needs no line anywhere else. */
schema_table_list schema_tables(void);

/* 0 if nothing has been applied. */
MUST_CHECK int schema_version(struct db *db, int *version);

/* 1 if any line needs migrating, with a message that says so. -EPROTO if one is newer than this program. */
MUST_CHECK int schema_is_behind(struct db *db);

/* Fails, with what to do about it, unless the schema is the one that this program was built for. */
MUST_CHECK int schema_require(struct db *db);

/* Applies what is missing, up to version `last`; the handlers' lines come after the latest. The caller holds
 * the leader's lock. DDL cannot be rolled back, so every statement of a migration must be safe to run twice.
 * An ALTER TABLE is: one that finds its column or key there has run before, and is passed over. */
MUST_CHECK int schema_migrate(struct db *db, int last);
