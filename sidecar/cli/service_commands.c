#include "pipeline/schema.h"
#include "sidecar/cli/output.h"
#include "sidecar/daemon/run.h"
#include "sidecar/install/grants.h"
#include "sidecar/install/migrate.h"

#include <inttypes.h>

static int migrate(struct invocation *call)
{
    int before;
    TRY(schema_version(call->db, &before));
    if (before < schema_latest()) {
        TRY(grants_require_our_tables(call->db));
        TRY(migrate_alone(call->db));
    }
    TRY(schema_require(call->db));

    AUTO_JSON json_t *result = json_pack("{s:i, s:i}", "from", before, "to", schema_latest());
    if (before == schema_latest())
        return print_result(call, result, "The schema is up to date, at version %d.", before);
    return print_result(call, result, "Migrated the schema from version %d to %d.", before, schema_latest());
}

static int run(struct invocation *call)
{
    AUTO_RELOADER struct reloader reloader;
    TRY(reloader_open(call->options[OPTION_CONFIG], &call->settings, &reloader));
    struct feed feed = {
        .settings = &reloader.settings, .handlers = handler_registry, .world_cache = reloader.world_cache};
    TRY(call->options[OPTION_ONCE] ? run_once(&feed) : run_forever(&feed, &reloader));
    AUTO_JSON json_t *result =
        json_pack("{s:I, s:I, s:I}", "done", (json_int_t)feed.counts.done, "failed",
                  (json_int_t)feed.counts.failed, "splits", (json_int_t)feed.counts.splits);
    return print_result(call, result, "Events: %" PRId64 " done, %" PRId64 " failed.", feed.counts.done,
                        feed.counts.failed);
}

const struct cli_command service_commands[] = {
    {"migrate", "", "Create or upgrade hearsay's tables in the characters database.", 0, NEEDS_DATABASE,
     migrate},
    {"run", "", "Handle the feed until stopped.", TAKES(ONCE), NEEDS_CONNECTION_SETTING, run},
    {0},
};
