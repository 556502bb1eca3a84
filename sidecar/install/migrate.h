#pragma once

#include "core/db/db.h"

/* Brings the tables up to date under the leader's lock, since DDL that waits behind an open batch would make
 * the game's INSERTs wait behind it. The lock lasts as long as the connection. */
MUST_CHECK int migrate_alone(struct db *db);
