#include "sidecar/install/migrate.h"

#include "pipeline/leader.h"
#include "pipeline/schema.h"

int migrate_alone(struct db *db)
{
    enum { LOCK_SECONDS = 5 };
    int locked = leader_lock(db, LOCK_SECONDS);
    TRY(locked);
    if (!locked)
        return errorf(-EBUSY, "a sidecar is running on this database; stop it, then try again");
    return schema_migrate(db, schema_latest());
}
