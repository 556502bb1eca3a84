#include "pipeline/cli/output.h"
#include "pipeline/schema.h"
#include "sidecar/cli/cli.h"
#include "sidecar/daemon/run.h"
#include "sidecar/install/grants.h"
#include "sidecar/install/migrate.h"

#include <inttypes.h>

static int migrate(struct invocation *call)
{
    int before;
    TRY(schema_version(call->db, &before));
    int is_behind = schema_is_behind(call->db);
    TRY(is_behind);
    if (is_behind) {
        TRY(grants_require_our_tables(call->db));
        TRY(migrate_alone(call->db));
    }
    TRY(schema_require(call->db));

    AUTO_JSON json_t *result = json_pack("{s:i, s:i}", "from", before, "to", schema_latest());
    if (before == schema_latest() && is_behind)
        return print_result(call, result, "Migrated the handlers' own tables.");
    if (before == schema_latest())
        return print_result(call, result, "The schema is up to date, at version %d.", before);
    return print_result(call, result, "Migrated the schema from version %d to %d.", before, schema_latest());
}

static int run(struct invocation *call)
{
    AUTO_RELOADER struct reloader reloader;
    TRY(reloader_open(cli_option(call, "config"), &call->settings, &reloader));
    struct feed feed = {.settings = &reloader.settings, .world_cache = reloader.world_cache};
    TRY(cli_option(call, "once") ? run_once(&feed) : run_forever(&feed, &reloader));
    AUTO_JSON json_t *result =
        json_pack("{s:I, s:I, s:I}", "done", (json_int_t)feed.counts.done, "failed",
                  (json_int_t)feed.counts.failed, "splits", (json_int_t)feed.counts.splits);
    return print_result(call, result, "Events: %" PRId64 " done, %" PRId64 " failed.", feed.counts.done,
                        feed.counts.failed);
}

const struct cli_command service_commands[] = {
    {"migrate", "", "Create or upgrade hearsay's tables in the characters database.", NULL, NEEDS_DATABASE,
     migrate, .about = "Create or upgrade the tables, and nothing else", .section = "Setting up",
     .examples = EXAMPLES({"", "Bring the tables up to date while the service is stopped"})},
    {"run", "", "Handle the feed until stopped.",
     PARAMS({"once", PARAM_SWITCH, NULL, "drain the feed, run each job once and exit"}),
     NEEDS_CONNECTION_SETTING, run, .about = "Handle events until stopped; this is the service",
     .section = "Running",
     .examples = EXAMPLES({"", "Run in the foreground, until Ctrl-C"},
                          {"--once", "Catch up with the backlog and exit"})},
    {0},
};
