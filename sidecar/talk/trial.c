#include "sidecar/talk/trial.h"

#include "core/clock.h"
#include "sidecar/talk/judgement.h"
#include "sidecar/talk/model/rig.h"

/* A large model on a slow disk takes minutes to load. */
#define LOAD_PATIENCE (10 * MINUTE)

struct sample_call {
    struct model_call model_call;
    struct request request;
    struct prompt prompt;
};

int trial_warm_up(const struct settings *settings, int64_t *milliseconds)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_RIG struct rig rig;
    struct model_call model_call = {.kind = CALL_WARM};
    TRY(rig_open(&arena, settings, 1, &rig));
    rig_submit(&rig, &model_call, LOAD_PATIENCE);
    while (!rig.ended)
        scheduler_run(rig.scheduler, SECOND);
    *milliseconds = model_call.took;
    return model_call.end == CALL_DONE ? 0 : errorf(-EIO, "%s", model_call.fault);
}

static char *sample_line(struct arena *arena, uint64_t number)
{
    string_list lines = speeches_of(arena, language_file(language_now(), "prompts/samples.txt"));
    return arena_strdup(arena, lines.items[1 + number % (lines.count - 1)]);
}

/* Each sample has another speaker, as on a realm, so only the fixed rules can come from the server's cache.
 */
static void prepare(struct arena *arena, const struct settings *settings, uint64_t number,
                    struct sample_call *call)
{
    static const struct character listener = {
        .guid = 1, .name = "Wren", .race = 3, .class_id = 3, .level = 34};
    char *sample = sample_line(arena, number);
    struct character speaker = {
        .guid = (uint32_t)number + 2, .name = "Borin", .race = 3, .class_id = 1, .level = 35};
    struct request *request = &call->request;
    *request = (struct request){
        .purpose = PURPOSE_TALK, .listener = listener, .place = "Thistledown Vale", .command.text = ""};
    request->heard = text_trim(strsep(&sample, "|"));
    const char *row = text_trim(sample);
    if (*row) {
        request->purpose = PURPOSE_ANSWER;
        request->command.text = row;
        LIST_ADD(arena, request->rows, row);
    }
    LIST_ADD(arena, request->cast, speaker);
    call->prompt = prompt_for(arena, settings, request, &(struct background){identity_of(&speaker)});
    call->model_call = call_for(&call->prompt);
}

static int by_time_taken(const void *left, const void *right)
{
    return COMPARE(((const struct sample_call *)left)->model_call.took,
                   ((const struct sample_call *)right)->model_call.took);
}

static int tally(struct arena *arena, const struct settings *settings, struct sample_call *calls,
                 struct trial_result *trial)
{
    const struct lexicon *lexicon = lexicon_new(arena, NULL);
    for (struct sample_call *call = calls; call < calls + trial->lines; call++) {
        if (call->model_call.end != CALL_DONE && call->model_call.end != CALL_UNUSABLE)
            return errorf(-EIO, "%s", call->model_call.fault);
        struct wording wording =
            judge_reply(&call->model_call, settings, lexicon, &call->request, &call->prompt);
        trial->rejected += !wording.by_model;
        trial->last_objection = wording.by_model ? trial->last_objection : wording.outcome;
    }
    qsort(calls, (size_t)trial->lines, sizeof *calls, by_time_taken);
    int64_t median = calls[trial->lines / 2].model_call.took;
    trial->median_seconds = (double)median / (double)SECOND;
    return 0;
}

int trial_run(struct arena *arena, const struct settings *settings, int64_t at_once, int64_t lines,
              struct trial_result *trial)
{
    AUTO_RIG struct rig rig;
    TRY(rig_open(arena, settings, at_once, &rig));
    struct sample_call *calls = arena_alloc(arena, (size_t)lines * sizeof *calls);
    for (int64_t i = 0; i < lines; i++)
        prepare(arena, settings, (uint64_t)(at_once * lines + i), &calls[i]);

    int64_t started_at = clock_monotonic();
    for (; rig.ended < lines; scheduler_run(rig.scheduler, rig.ended < lines ? SECOND : 0))
        while (rig.submitted < lines && rig.submitted - rig.ended < at_once)
            rig_submit(&rig, &calls[rig.submitted].model_call, LOAD_PATIENCE);
    int64_t took = MAX(clock_monotonic() - started_at, 1);
    *trial = (struct trial_result){.lines = lines, .lines_a_second = (double)(lines * SECOND) / (double)took};
    return tally(arena, settings, calls, trial);
}
