#include "handlers/grudge/views.h"
#include "knowledge/people/characters.h"
#include "sidecar/cli/output.h"

static int print_grudges(struct invocation *call, const struct catalog *grudges)
{
    static const struct heading headings[] = {
        {"KILLER", "killer", AS_IS},    {"VICTIM", "victim", AS_IS},
        {"KILLS", "kills", AS_IS},      {"RANK", "rank", AS_IS},
        {"AVENGED", "avenged", AS_IS},  {"LAST KILL (UTC)", "last_at", AS_TIME},
        {"WHERE", "last_place", AS_IS}, {0},
    };
    return print_catalog(call, grudges, headings, "No grudges.");
}

static int list(struct invocation *call)
{
    AUTO_CATALOG struct catalog grudges = {0};
    TRY(grudge_list(call->db, &grudges));
    return print_grudges(call, &grudges);
}

static int ladder(struct invocation *call)
{
    struct view view;
    AUTO_CATALOG struct catalog grudges = {0};
    TRY(cli_view(call, 20, &view));
    TRY(grudge_ladder(call->db, view, &grudges));
    return print_grudges(call, &grudges);
}

static int show(struct invocation *call)
{
    struct character who;
    TRY(character_named(call->db, call->arena, call->arguments[0], &who));
    AUTO_CATALOG struct catalog grudges = {0};
    TRY(grudges_of(call->db, persona_of(&who), WHOLE_VIEW, &grudges));
    return print_grudges(call, &grudges);
}

const struct cli_command grudge_commands[] = {
    {"grudge list", "", "List who keeps killing whom.", 0, NEEDS_SCHEMA, list},
    {"grudge ladder", "", "List the worst grudges.", TAKES(LIMIT), NEEDS_SCHEMA, ladder},
    {"grudge show", "NAME", "Show a character's grudges, in both directions.", 0, NEEDS_SCHEMA, show},
    {0},
};
