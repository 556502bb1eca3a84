#include "handlers/bounty/views.h"
#include "sidecar/cli/output.h"

static int list(struct invocation *call)
{
    static const struct heading headings[] = {
        {"ENTRY", "entry", AS_IS},
        {"CREATURE", "creature", AS_IS},
        {"LEVEL", "level", AS_IS},
        {"GRADE", "grade", AS_IS},
        {"WHERE", "place", AS_IS},
        {"REWARD", "copper", AS_MONEY},
        {"STATE", "state", AS_STATE},
        {"COLLECTED BY", "collected_by", AS_IS},
        {0},
    };
    bool all = call->options[OPTION_ALL];
    AUTO_CATALOG struct catalog bounties = {0};
    TRY(bounty_list(call->db, all, WHOLE_VIEW, &bounties));
    return print_catalog(call, &bounties, headings, all ? "No bounties yet." : "No open bounties.");
}

static int show(struct invocation *call)
{
    static const struct heading headings[] = {
        {"CREATURE", "creature", AS_IS},
        {"POSTED (UTC)", "posted_at", AS_TIME},
        {"AFTER A KILL BY", "first_killer", AS_IS},
        {"REWARD", "copper", AS_MONEY},
        {"EXPIRES", "expires_at", AS_TIME},
        {"STATE", "state", AS_STATE},
        {"COLLECTED", "collected_at", AS_TIME},
        {"BY", "collected_by", AS_IS},
        {"PAID", "paid", AS_MONEY},
        {0},
    };
    AUTO_CATALOG struct catalog bounties = {0};
    TRY(bounty_history(call->db, cli_phrase(call), &bounties));
    return print_catalog(call, &bounties, headings, "");
}

static int hunters(struct invocation *call)
{
    static const struct heading headings[] = {
        {"HUNTER", "name", AS_IS},
        {"BOUNTIES", "bounties", AS_IS},
        {"PAID", "paid", AS_MONEY},
        {"LAST (UTC)", "last_at", AS_TIME},
        {0},
    };
    struct view view;
    AUTO_JSON json_t *rows = NULL;
    TRY(cli_view(call, 20, &view));
    TRY(bounty_hunters(call->db, view, &rows));
    return print_list(call, rows, headings, "No bounty has been collected yet.");
}

const struct cli_command bounty_commands[] = {
    {"bounty list", "", "List the open bounties, or with --all the past ones too.", TAKES(ALL), NEEDS_SCHEMA,
     list},
    {"bounty show", "CREATURE...", "Show every bounty on a creature, by entry or name.", 0, NEEDS_SCHEMA,
     show},
    {"bounty hunters", "", "List who has collected the most.", TAKES(LIMIT), NEEDS_SCHEMA, hunters},
    {0},
};
