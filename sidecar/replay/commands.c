/* `hearsay replay`. */
#include "core/log.h"
#include "core/units.h"
#include "pipeline/cli/output.h"
#include "pipeline/control.h"
#include "pipeline/faults.h"
#include "sidecar/cli/cli.h"
#include "sidecar/replay/replay.h"
#include "sidecar/replay/shadow.h"
#include "sidecar/replay/transcript.h"

#define FURTHEST_BACK (3650 * DAY)

/* Leaves the instant as it is if the option was not given. */
static int read_instant(const struct invocation *call, const char *option, int64_t now, int64_t *instant)
{
    const char *text = cli_option(call, option);
    int64_t ago;
    if (!text)
        return 0;
    *instant = duration_parse(text, &ago) >= 0 ? now - ago : clock_from_datetime(text);
    if (*instant < now - FURTHEST_BACK || *instant > now + DAY)
        return errorf(
            -EINVAL,
            "--%s takes a duration such as 3h, or a time in UTC such as '2026-01-31 20:15:00', within"
            " the last %s; not '%s'",
            option, duration_words(call->arena, FURTHEST_BACK), text);
    return 0;
}

/* The lines would be short of that handler's, with nothing to show it. */
static int report_faults(struct invocation *call, struct db *shadow)
{
    AUTO_JSON json_t *faults = NULL;
    TRY(faults_list(shadow, &call->settings, &faults));
    for (size_t i = 0; i < json_array_size(faults); i++)
        log_warning("a handler failed in the replay: %s",
                    fault_words(call->arena, json_array_get(faults, i)));
    call->unhappy = json_array_size(faults) > 0;
    return 0;
}

/* Inside a transaction of the live connection, so that all is from one moment. */
static int prepare(struct invocation *call, struct recording *recording, struct db **shadow, json_t **read)
{
    int64_t now;
    TRY(control_now(call->db, &now));
    int64_t since = NEVER, until = now + MINUTE; /* the game's clock may be ahead */
    TRY(read_instant(call, "since", now, &since));
    TRY(read_instant(call, "until", now, &until));
    if (since > until)
        return errorf(-EINVAL, "--since must be earlier than --until, and than now");
    TRY(recording_load(call->db, call->arena, &call->settings, since, until, recording));
    if (recording->end == NEVER)
        return 0;
    if (cli_option(call, "diff"))
        TRY(transcript_load(call->db, since, until, read));
    return shadow_open(&call->settings, call->db, recording->start, shadow);
}

static int print_comparison(const struct invocation *call, json_t *read, json_t *replayed)
{
    AUTO_JSON json_t *lines = transcript_compare(read, replayed);
    return print_list(call, lines,
                      TABLE_COLUMNS({"WHEN (UTC)", "at", AS_TIME}, {"CHANGE", "change"}, {"KIND", "kind"},
                                    {"BY", "speaker"}, {"FOR", "target"}, {"WAS", "was"},
                                    {"WOULD BE", "text"}),
                      "Nothing was said, and nothing would have been.");
}

static int replay(struct invocation *call)
{
    if (!cli_option(call, "since"))
        return errorf(-EINVAL, "say how far back to start, as in `hearsay replay --since 3h`");
    int64_t stride = 15 * SECOND;
    const char *step = cli_option(call, "step");
    if (step && (duration_parse(step, &stride) < 0 || stride < SECOND || stride > 30 * SECOND))
        return errorf(-EINVAL, "--step takes a duration from 1s to 30s, not '%s'", step);
    /* So that no line is stale by the time that its cause is handled. */
    stride = MIN(stride, call->settings.feed_speech_expiry / 2);
    /* The slots and cooldowns there are the live sidecar's. */
    call->settings.redis_url = "";

    struct recording recording;
    AUTO_DB struct db *shadow = NULL;
    AUTO_JSON json_t *read = NULL, *lines = NULL;
    TRY(db_begin_consistent(call->db));
    TRY(db_end(call->db, prepare(call, &recording, &shadow, &read)));
    if (!shadow) {
        lines = json_array();
        return print_list(call, lines, TABLE_COLUMNS({"", "at"}), "Nothing happened in that time.");
    }
    TRY(replay_run(&call->settings, shadow, &recording, stride));
    TRY(report_faults(call, shadow));
    TRY(transcript_load(shadow, recording.start, recording.end + REPLAY_AFTERMATH, &lines));
    if (read)
        return print_comparison(call, read, lines);
    return print_list(call, lines,
                      TABLE_COLUMNS({"WHEN (UTC)", "at", AS_TIME}, {"KIND", "kind"}, {"BY", "speaker"},
                                    {"FOR", "target"}, {"TEXT", "text"}),
                      "Nothing would have been said.");
}

const struct cli_command replay_commands[] = {
    {"replay", "", "Play past events again, and show what players would have read. Nothing is changed.",
     PARAMS(
         {"since", PARAM_TEXT, "DURATION", "start this long ago, or at this time in UTC"},
         {"until", PARAM_TEXT, "DURATION", "end this long ago, or at this time in UTC"},
         {"set", PARAM_TEXT, "KEY=VALUE", "use this setting instead; may be given several times"},
         {"step", PARAM_TEXT, "DURATION", "move the clock by this much, not 15s; less is truer and slower"},
         {"diff", PARAM_SWITCH, NULL, "put each line beside what was said"}),
     NEEDS_SCHEMA, replay, .about = "Try other settings on what has happened", .section = "Running",
     .examples = EXAMPLES({"--since 3h", "Show what the last three hours would sound like now"},
                          {"--since 3h --set chat.style=player --diff", "See what another style changes"})},
    {0},
};
