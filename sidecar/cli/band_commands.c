#include "handlers/band/views.h"
#include "sidecar/cli/output.h"

static const struct heading band_headings[] = {
    {"ID", "id", AS_IS},
    {"BAND", "name", AS_IS},
    {"SITTINGS", "sittings", AS_IS},
    {"FIRST SEEN (UTC)", "first_seen", AS_TIME},
    {"LAST SEEN", "last_seen", AS_TIME},
    {"KILLS", "kills", AS_IS},
    {"WIPES", "wipes", AS_IS},
    {"MEMBERS", "members", AS_IS},
    {0},
};

static int list(struct invocation *call)
{
    AUTO_CATALOG struct catalog bands = {0};
    TRY(band_roll(call->db, WHOLE_VIEW, &bands));
    return print_catalog(call, &bands, band_headings, "No bands yet.");
}

static int show(struct invocation *call)
{
    static const struct heading deed_headings[] = {
        {"WHEN (UTC)", "happened_at", AS_TIME}, {"DEED", "text", AS_IS}, {0}};
    AUTO_JSON json_t *band = NULL;
    TRY(band_show(call->db, cli_phrase(call), &band));
    return print_with_list(call, band, band_headings, "deeds", deed_headings, "No kills or wipes yet.");
}

const struct cli_command band_commands[] = {
    {"band list", "", "List the parties that keep coming back together.", 0, NEEDS_SCHEMA, list},
    {"band show", "BAND...", "Show a band's history, by id or name.", 0, NEEDS_SCHEMA, show},
    {0},
};
