#include "core/clock.h"
#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"
#include "sidecar/talk/trial.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_AT_ONCE = 4, USUAL_LINES = 12, MOST_LINES = 10000 };

/* What "in conversation" means: a player reads the reply and types the next line. */
enum { SECONDS_A_TURN = 20 };

/* A smaller gain is not worth the longer wait for each line, or the memory. */
static const double worthwhile_gain = 1.15;

static json_t *rounded(double value)
{
    return json_real(round(value * 100) / 100);
}

static int64_t slots_for(const struct trial_result trials[MOST_AT_ONCE])
{
    size_t best = 0;
    for (size_t i = 1; i < MOST_AT_ONCE; i++)
        if (trials[i].lines_a_second >= trials[best].lines_a_second * worthwhile_gain)
            best = i;
    return (int64_t)best + 1;
}

static json_t *bench_summary(const struct invocation *call, const struct trial_result trials[MOST_AT_ONCE],
                             int64_t load_time)
{
    json_t *levels = json_array();
    int64_t lines = 0, rejected = 0, slots = slots_for(trials);
    const char *objection = NULL;
    for (int i = 0; i < MOST_AT_ONCE; i++) {
        const struct trial_result *trial = &trials[i];
        json_array_append_new(levels, json_pack("{s:i, s:I, s:o, s:o, s:I}", "at_once", i + 1, "lines",
                                                (json_int_t)trial->lines, "lines_a_second",
                                                rounded(trial->lines_a_second), "median_seconds",
                                                rounded(trial->median_seconds), "rejected",
                                                (json_int_t)trial->rejected));
        lines += trial->lines;
        rejected += trial->rejected;
        objection = trial->last_objection ? trial->last_objection : objection;
    }
    return json_pack(
        "{s:s, s:o, s:o, s:o, s:s?, s:I, s:I}", "model", text_plain(call->arena, call->settings.model_name),
        "load_seconds", rounded((double)load_time / (double)SECOND), "levels", levels, "rejected_share",
        rounded((double)rejected / (double)lines), "last_objection", objection, "slots", (json_int_t)slots,
        "bots_in_conversation", (json_int_t)(trials[slots - 1].lines_a_second * SECONDS_A_TURN));
}

static void print_summary(struct invocation *call, const json_t *summary)
{
    static const struct column columns[] = {{"AT ONCE", "at_once", AS_IS},
                                            {"LINES", "lines", AS_IS},
                                            {"LINES A SECOND", "lines_a_second", AS_IS},
                                            {"MEDIAN SECONDS", "median_seconds", AS_IS},
                                            {"REJECTED", "rejected", AS_IS},
                                            {0}};
    struct arena *arena = call->arena;
    printf("%s, ready after %s s\n\n", member_words(arena, summary, "model", AS_IS),
           member_words(arena, summary, "load_seconds", AS_IS));
    print_list(call, json_object_get(summary, "levels"), columns, "");
    printf("\nThe checker rejects %s of its lines; a template is said in their place.\n",
           member_words(arena, summary, "rejected_share", AS_PERCENT));
    if (json_is_string(json_object_get(summary, "last_objection")))
        printf("The last one: %s\n", member_words(arena, summary, "last_objection", AS_IS));
    printf("Set model.slots = %" PRId64 ".%s\n", member_number(summary, "slots"),
           member_number(summary, "slots") == 1
               ? " A second call gains nothing; with Ollama, is OLLAMA_NUM_PARALLEL set to 2?"
               : "");
    printf("That keeps about %" PRId64 " bots in conversation, each answering once in %d s.\n",
           member_number(summary, "bots_in_conversation"), SECONDS_A_TURN);
}

static int bench(struct invocation *call)
{
    int64_t lines = USUAL_LINES, load_time;
    TRY(cli_option_number(call, "limit", &lines));
    if (lines < MOST_AT_ONCE || lines > MOST_LINES)
        return errorf(-EINVAL, "--limit is the lines for each round, from %d to %d", MOST_AT_ONCE,
                      MOST_LINES);
    if (!*call->settings.model_url)
        return errorf(-ENOENT, "no model is configured; set model.url and model.name");

    struct trial_result trials[MOST_AT_ONCE];
    TRY(trial_warm_up(&call->settings, &load_time));
    for (int i = 0; i < MOST_AT_ONCE; i++) {
        if (isatty(STDERR_FILENO))
            fprintf(stderr, "%" PRId64 " lines, %d at once...\n", lines, i + 1);
        TRY(trial_run(call->arena, &call->settings, i + 1, lines, &trials[i]));
    }
    AUTO_JSON json_t *summary = bench_summary(call, trials, load_time);
    if (call->json)
        print_json(summary);
    else
        print_summary(call, summary);
    return 0;
}

const struct cli_command model_commands[] = {
    {"model bench", "", "Measure your model: its speed, what the checker rejects, and the slots to set.",
     PARAMS(LIMIT_OPTION), NEEDS_SETTINGS, bench, .about = "The language model", .section = "Setting up",
     .examples = EXAMPLES({"", "Find the value for model.slots"},
                          {"--limit 40", "Measure for longer, for steadier figures"})},
    {0},
};
