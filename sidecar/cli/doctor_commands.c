#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"
#include "sidecar/doctor/doctor.h"

#include <stdio.h>

static const char *const state_names[] = {[FINDING_PASSED] = "ok",
                                          [FINDING_ADVICE] = "advice",
                                          [FINDING_SKIPPED] = "skipped",
                                          [FINDING_BLOCKED] = "skipped",
                                          [FINDING_FAILED] = "failed"};

/* One line that each check overwrites. NULL takes it away. */
static void show_progress(const char *check)
{
    if (progress_is_visible())
        fprintf(stderr, "\033[K%s%s\r", check ? "checking: " : "", check ? check : "");
}

static void print_fixes(finding_list findings, enum finding_state state, const char *label)
{
    FOR_EACH (finding, findings)
        if (finding->state == state)
            printf("\n%s: %s\n  %s\n  Fix: %s\n", label, finding->check, finding->detail, finding->fix);
}

static int doctor(struct invocation *call)
{
    static const struct column columns[] = {
        {"CHECK", "check", AS_IS}, {"STATE", "state", AS_STATE}, {"DETAIL", "detail", AS_IS}, {0}};
    finding_list findings = doctor_examine(call->arena, cli_option(call, "config"), show_progress);
    show_progress(NULL);

    int counts[COUNT_OF(state_names)] = {0};
    AUTO_JSON json_t *list = json_array();
    FOR_EACH (finding, findings) {
        counts[finding->state]++;
        if (!call->json && finding->state == FINDING_BLOCKED)
            continue;
        json_array_append_new(list, json_pack("{s:s, s:b, s:s, s:s, s:s?}", "check", finding->check, "ok",
                                              finding->state != FINDING_FAILED, "state",
                                              state_names[finding->state], "detail",
                                              !call->json && finding->fix ? "see below" : finding->detail,
                                              "fix", finding->fix));
    }
    call->unhappy = counts[FINDING_FAILED] > 0;
    print_list(call, list, columns, "");
    if (call->json)
        return 0;

    /* Failures come last, where the eye is. */
    print_fixes(findings, FINDING_ADVICE, toned(call->arena, TONE_NOTABLE, "Advice"));
    print_fixes(findings, FINDING_FAILED, toned(call->arena, TONE_BAD, "FAILED"));
    printf("\n%d failed, %d with advice, %d ok, %d skipped.\n", counts[FINDING_FAILED],
           counts[FINDING_ADVICE], counts[FINDING_PASSED], counts[FINDING_SKIPPED] + counts[FINDING_BLOCKED]);
    return 0;
}

const struct cli_command doctor_commands[] = {
    {"doctor", "", "Check the whole chain, and print the fix for each failure.", NULL, NEEDS_NOTHING, doctor,
     .about = "Check the whole chain, and print the fixes", .section = "Setting up",
     .examples = EXAMPLES({"", "Find out why nothing happens in the game"},
                          {"--config /etc/hearsay/ptr.conf --json", "Check a further realm from a script"})},
    {0},
};
