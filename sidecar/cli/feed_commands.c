#include "core/process/service.h"
#include "core/units.h"
#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"
#include "sidecar/feed/views.h"

#include <stdio.h>

static const struct column columns[] = {
    {"ID", "id", AS_IS},          {"WHEN (UTC)", "when", AS_TIME},
    {"KIND", "kind", AS_IS},      {"WHO", "who", AS_IS},
    {"WHAT", "what", AS_IS},      {"WHERE", "where", AS_IS},
    {"STATE", "state", AS_STATE}, {0},
};

static int read_filter(const struct invocation *call, int64_t usual_limit, struct feed_filter *filter)
{
    const char *state = cli_option(call, "state"), *kind = cli_option(call, "kind");
    *filter = (struct feed_filter){.state = state, .kind = kind ? text_plain(call->arena, kind) : NULL};
    if (state && !IS_ONE_OF(state, "pending", "done", "failed"))
        return errorf(-EINVAL, "--state is pending, done or failed, not '%s'", state);
    return cli_view(call, usual_limit, &filter->view);
}

static int print_events(struct invocation *call, struct feed_filter filter)
{
    AUTO_CATALOG struct catalog events = {0};
    TRY(feed_list(call->db, &call->settings, filter, &events));
    return print_catalog(call, &events, columns, "No events.");
}

static int list(struct invocation *call)
{
    struct feed_filter filter;
    TRY(read_filter(call, cli_option(call, "all") ? INT64_MAX : 1000, &filter));
    return print_events(call, filter);
}

/* Ids commit out of order, so each look goes a little way back and skips what it has printed. */
static int follow(struct invocation *call, struct feed_filter filter)
{
    enum { LOOK_BACK = 256 };
    int64_t printed[LOOK_BACK] = {0};
    service_start();
    for (int64_t pause = 0; service_wait(pause) && fflush(stdout) == 0; pause = 500) {
        AUTO_JSON json_t *events = NULL;
        AUTO_CATALOG struct catalog catalog = {0};
        TRY(feed_list(call->db, &call->settings, filter, &catalog));
        TRY(catalog_whole(&catalog, &events));
        for (size_t i = 0; i < json_array_size(events); i++) {
            int64_t id = member_number(json_array_get(events, i), "id");
            if (printed[id % LOOK_BACK] < id)
                print_row(json_array_get(events, i), columns);
            printed[id % LOOK_BACK] = MAX(printed[id % LOOK_BACK], id);
            filter.after_id = MAX(filter.after_id, pause == 0 && i == 0 ? id - 1 : id - LOOK_BACK);
        }
        filter.view = WHOLE_VIEW;
    }
    return 0;
}

static int tail(struct invocation *call)
{
    struct feed_filter filter;
    TRY(read_filter(call, 20, &filter));
    if (!cli_option(call, "follow"))
        return print_events(call, filter);
    return call->json ? errorf(-EINVAL, "--follow never ends, so it cannot print one JSON value")
                      : follow(call, filter);
}

static int retry(struct invocation *call)
{
    if ((call->argument_count > 0) == (cli_option(call, "all") != NULL))
        return errorf(-EINVAL, "give either the ids of failed events or --all");
    id_list ids = {0};
    for (size_t i = 0; i < call->argument_count; i++) {
        int64_t id;
        TRY(cli_number("an event's id", call->arguments[i], &id));
        LIST_ADD(call->arena, ids, (uint64_t)id);
    }
    int retried = feed_retry(call->db, ids);
    TRY(retried);
    AUTO_JSON json_t *result = json_pack("{s:i}", "retried", retried);
    return print_result(call, result, "Set %s back to pending.",
                        count_words(call->arena, retried, "failed event"));
}

#define KIND_OPTION                                            \
    {                                                          \
        "kind", PARAM_TEXT, "KIND", "only events of this kind" \
    }

const struct cli_command feed_commands[] = {
    {"feed tail", "", "Show the last 20 events.",
     PARAMS({"follow", PARAM_SWITCH, NULL, "keep printing events as they arrive"}, KIND_OPTION, LIMIT_OPTION),
     NEEDS_SCHEMA, tail, .about = "Events from the game", .section = "Running",
     .examples = EXAMPLES({"--follow", "Watch events arrive"},
                          {"--kind death --limit 5", "Show the last five deaths"})},
    {"feed list", "", "List the last 1000 events that match.",
     PARAMS(ALL_OPTION, {"state", PARAM_TEXT, "STATE", "only events that are pending, done or failed"},
            KIND_OPTION, LIMIT_OPTION),
     NEEDS_SCHEMA, list,
     .examples = EXAMPLES({"--state failed", "Show the events that were set aside, and why"})},
    {"feed retry", "[ID...]", "Set failed events back to pending.", PARAMS(ALL_OPTION), NEEDS_SCHEMA, retry,
     .examples = EXAMPLES({"1041 1042", "Try two events again"}, {"--all", "Try every failed event again"})},
    {0},
};
