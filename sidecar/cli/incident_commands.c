#include "handlers/wipe/views.h"
#include "sidecar/cli/output.h"

#include <stdio.h>

static const struct heading incident_headings[] = {
    {"ID", "id", AS_IS},           {"OPENED (UTC)", "opened_at", AS_TIME},
    {"SECONDS", "seconds", AS_IS}, {"STATE", "state", AS_STATE},
    {"WHERE", "place", AS_IS},     {"KILLERS", "killers", AS_IS},
    {"VICTIMS", "victims", AS_IS}, {0},
};

static int list(struct invocation *call)
{
    AUTO_CATALOG struct catalog incidents = {0};
    TRY(incident_list(call->db, WHOLE_VIEW, &incidents));
    return print_catalog(call, &incidents, incident_headings, "No incidents.");
}

static void print_report(struct arena *arena, const json_t *report)
{
    const char *reader = member_words(arena, report, "reader", AS_IS);
    const char *body = json_string_value(json_object_get(report, "body"));
    if (!body) {
        printf("\nNo report to %s, who had one shortly before.\n", reader);
        return;
    }
    printf("\nTo %s: %s\n\n", reader, member_words(arena, report, "subject", AS_IS));
    print_quoted(arena, body);
}

static int show(struct invocation *call)
{
    static const struct heading death_headings[] = {
        {"WHEN (UTC)", "happened_at", AS_TIME},
        {"VICTIM", "victim", AS_IS},
        {"BOT", "bot", AS_IS},
        {"CAUSE", "cause", AS_IS},
        {"KILLER", "killer", AS_IS},
        {0},
    };
    int64_t id;
    AUTO_JSON json_t *incident = NULL;
    TRY(cli_number("an incident's id", call->arguments[0], &id));
    TRY(incident_show(call->db, id, &incident));
    print_with_list(call, incident, incident_headings, "deaths", death_headings, "No deaths on record.");
    const json_t *reports = json_object_get(incident, "reports");
    for (size_t i = 0; !call->json && i < json_array_size(reports); i++)
        print_report(call->arena, json_array_get(reports, i));
    return 0;
}

const struct cli_command incident_commands[] = {
    {"incident list", "", "List the wipes.", 0, NEEDS_SCHEMA, list},
    {"incident show", "ID", "Show a wipe's deaths and reports.", 0, NEEDS_SCHEMA, show},
    {0},
};
