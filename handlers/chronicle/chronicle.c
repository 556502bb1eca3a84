/* Keeps for good what concerns humans, and makes a weekly paper of it. */
#include "handlers/chronicle/keeping.h"
#include "handlers/chronicle/paper.h"
#include "handlers/chronicle/refiling.h"
#include "handlers/chronicle/views.h"
#include "handlers/chronicle/webhook.h"

static const struct lookup lookups[] = {
    {"chronicle", "List what the realm keeps for good, or one character's life.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"name", PARAM_CHARACTER, "[NAME]"},
            {"since", PARAM_NUMBER, "DAYS", "only the last so many days"},
            {"with", PARAM_TEXT, "NAME", "only what this character had a part in too"},
            {"zone", PARAM_NUMBER, "ID", "only in this zone"},
            {"humans", PARAM_SWITCH, NULL, "only what concerns a human"}),
     .usual_limit = 200, .run = list_entries,
     .columns = TABLE_COLUMNS({"WHEN (UTC)", "at", AS_TIME}, {"WHAT HAPPENED", "text"}),
     .if_empty = "Nothing is written yet.", .about = "What the realm keeps for good", .section = "Characters",
     .examples = EXAMPLES({"Ada --since 7", "Read Ada's week"})},
    {"chronicle life", "A character's levels, trophies, deaths and companions.", ON_SITE,
     PARAMS(CHARACTER_ARGUMENT), .run = show_life},
    {"chronicle humans", "The humans, and the latest of each.", ON_SITE, .run = list_humans},
    {"paper", "Print last week's paper, or that of the week of a date.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"date", PARAM_TEXT, "[DATE]"}), .run = show_paper, .print = print_paper,
     .about = "The weekly paper", .section = "Characters",
     .examples = EXAMPLES({"2026-01-31", "Read the paper of that week"})},
    {0},
};

HANDLER(
    chronicle,
    .tables = "hearsay_chronicle hearsay_chronicle_cast hearsay_chronicle_tallies hearsay_chronicle_posts",
    .on = HOOKS({"fact:*"}, {"level", .is_alone = may_be_a_first}, {"death"}), .store = keep_batch,
    .jobs = JOBS({"keep the past", HOUR, keep_the_past, .is_live_only = true},
                 {"deliver the paper", 10 * MINUTE, deliver_paper, .waits_for_backlog = true,
                  .is_live_only = true},
                 {"send to the webhook", SECOND / 2, webhook_send, .holds_no_locks = true}),
    .lookups = lookups, .erase = erase_entries,
    .persona_columns = PERSONA_COLUMNS({"hearsay_chronicle_cast", "persona", .is_erasable = true},
                                       {"hearsay_chronicle_tallies", "persona", .is_erasable = true},
                                       {"hearsay_chronicle_tallies", "other", .is_erasable = true}),
    .forget = disown_entries, .move = move_entries);
