#include "core/process/service.h"
#include "core/units.h"
#include "sidecar/cli/output.h"
#include "sidecar/feed/views.h"

#include <stdio.h>

static const struct heading headings[] = {
    {"ID", "id", AS_IS},          {"WHEN (UTC)", "when", AS_TIME},
    {"KIND", "kind", AS_IS},      {"WHO", "who", AS_IS},
    {"WHAT", "what", AS_IS},      {"WHERE", "where", AS_IS},
    {"STATE", "state", AS_STATE}, {0},
};

static int read_filter(const struct invocation *call, int64_t usual_limit, struct feed_filter *filter)
{
    const char *state = call->options[OPTION_STATE], *kind = call->options[OPTION_KIND];
    *filter = (struct feed_filter){.state = state, .kind = kind ? text_plain(call->arena, kind) : NULL};
    if (state && !text_equal(state, "pending") && !text_equal(state, "done") && !text_equal(state, "failed"))
        return errorf(-EINVAL, "--state is pending, done or failed, not '%s'", state);
    return cli_view(call, usual_limit, &filter->view);
}

static int print_events(struct invocation *call, struct feed_filter filter)
{
    AUTO_CATALOG struct catalog events = {0};
    TRY(feed_list(call->db, filter, &events));
    return print_catalog(call, &events, headings, "No events.");
}

static int list(struct invocation *call)
{
    struct feed_filter filter;
    TRY(read_filter(call, call->options[OPTION_ALL] ? INT64_MAX : 1000, &filter));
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
        TRY(feed_list(call->db, filter, &catalog));
        TRY(catalog_whole(&catalog, &events));
        for (size_t i = 0; i < json_array_size(events); i++) {
            int64_t id = member_number(json_array_get(events, i), "id");
            if (printed[id % LOOK_BACK] < id)
                print_row(json_array_get(events, i), headings);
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
    if (!call->options[OPTION_FOLLOW])
        return print_events(call, filter);
    return call->json ? errorf(-EINVAL, "--follow never ends, so it cannot print one JSON value")
                      : follow(call, filter);
}

static int retry(struct invocation *call)
{
    if ((call->argument_count > 0) == (call->options[OPTION_ALL] != NULL))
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

const struct cli_command feed_commands[] = {
    {"feed tail", "", "Show the last 20 events.", TAKES(FOLLOW) | TAKES(KIND) | TAKES(LIMIT), NEEDS_SCHEMA,
     tail},
    {"feed list", "", "List the last 1000 events that match.",
     TAKES(ALL) | TAKES(STATE) | TAKES(KIND) | TAKES(LIMIT), NEEDS_SCHEMA, list},
    {"feed retry", "[ID...]", "Set failed events back to pending.", TAKES(ALL), NEEDS_SCHEMA, retry},
    {0},
};
