#include "core/clock.h"
#include "core/units.h"
#include "pipeline/cli/output.h"
#include "pipeline/faults.h"
#include "sidecar/cli/cli.h"
#include "sidecar/reports/status.h"

#include <inttypes.h>
#include <stdio.h>

static const char *seconds_words(struct arena *arena, const json_t *object, const char *key)
{
    return duration_words(arena, MAX(member_number(object, key), 0) * SECOND);
}

static void print_sidecar(struct arena *arena, const json_t *sidecar)
{
    const char *age = seconds_words(arena, sidecar, "silent_seconds");
    if (json_is_true(json_object_get(sidecar, "running")))
        printf("sidecar    %s, last heartbeat %s ago\n", toned(arena, TONE_GOOD, "running"), age);
    else if (member_number(sidecar, "silent_seconds") > 0)
        printf("sidecar    %s, last heard from %s ago\n", toned(arena, TONE_BAD, "NOT RUNNING"), age);
    else /* none has ever run */
        printf("sidecar    %s\n", toned(arena, TONE_BAD, "NOT RUNNING"));
}

static void print_script(struct arena *arena, const json_t *status, const struct settings *settings)
{
    const json_t *script = json_object_get(status, "script");
    if (json_is_null(script)) {
        printf("script     %s: is it in the game's script folder, and is the game up?\n",
               toned(arena, TONE_BAD, "NEVER HEARD FROM"));
        return;
    }
    printf("script     %s%s, last heartbeat %s ago, %s online\n",
           member_number(script, "silent_seconds") > SILENT_SECONDS ? toned(arena, TONE_BAD, "SILENT: ") : "",
           member_words(arena, script, "version", AS_IS), seconds_words(arena, script, "silent_seconds"),
           count_words(arena, member_number(script, "humans"), "human"));
    printf("  engine   %s\n", member_words(arena, script, "abilities", AS_IS));
    printf("  counts   %s\n", member_words(arena, script, "counters", AS_IS));

    const char *fault = clock_fault(arena, settings, status);
    if (fault)
        printf("  %s  %s\n", toned(arena, TONE_NOTABLE, "WARNING"), fault);
}

static void print_counts(struct arena *arena, const json_t *status)
{
    const json_t *events = json_object_get(status, "events");
    printf("events     pending %" PRId64 ", done %" PRId64 ", failed %" PRId64 "\n",
           member_number(events, "pending"), member_number(events, "done"), member_number(events, "failed"));
    if (member_number(events, "pending"))
        printf("  lag      %s\n", seconds_words(arena, events, "lag_seconds"));
    if (member_number(events, "failed"))
        printf("  %s   `hearsay feed list --state failed` says why\n", toned(arena, TONE_BAD, "failed"));
    printf("commands   %s\n", member_words(arena, status, "commands", AS_IS));
    char *counts = arena_strdup(arena, member_words(arena, status, "mechanics", AS_IS));
    for (char *bar = counts; (bar = strchr(bar, '_'));)
        *bar = ' ';
    printf("realm      %s\n", counts);
    const json_t *faults = json_object_get(status, "faults");
    for (size_t i = 0; i < json_array_size(faults); i++)
        printf("%-10s %s %s\n", i ? "" : "handlers", toned(arena, TONE_BAD, "FAILING"),
               fault_words(arena, json_array_get(faults, i)));
}

static void print_dialogue(struct arena *arena, const json_t *dialogue)
{
    const json_t *model = json_object_get(dialogue, "model"), *humans = json_object_get(dialogue, "humans");
    if (json_is_null(model))
        puts("model      none in use; bots speak from templates");
    else if (json_is_null(json_object_get(model, "outage")))
        printf("model      %s\n", member_words(arena, model, "name", AS_IS));
    else
        printf("model      %s, so bots speak from templates: %s\n", toned(arena, TONE_BAD, "DOWN"),
               member_words(arena, model, "outage", AS_IS));
    printf("lines      in the last hour: %s\n", member_words(arena, dialogue, "lines", AS_IS));
    if (!json_array_size(humans))
        puts("scenes     none, since the script reports no human online");
    for (size_t i = 0; i < json_array_size(humans); i++) {
        const json_t *human = json_array_get(humans, i);
        printf("%-10s %s waits on %s: %s\n", i ? "" : "scenes", member_words(arena, human, "name", AS_IS),
               member_words(arena, human, "gate", AS_IS), member_words(arena, human, "reason", AS_IS));
    }
}

static void print_rest(struct arena *arena, const json_t *status)
{
    const json_t *redis = json_at(status, "redis.ok"), *quiet = json_object_get(status, "quiet");
    if (redis)
        printf("redis      %s\n", json_is_true(redis)
                                      ? toned(arena, TONE_GOOD, "answers")
                                      : toned(arena, TONE_BAD, "DOWN; `hearsay doctor` says why"));
    for (size_t i = 0; i < json_array_size(quiet); i++)
        printf("%-10s %s\n", i ? "" : "quiet", member_words(arena, json_array_get(quiet, i), "words", AS_IS));
}

static int status(struct invocation *call)
{
    AUTO_JSON json_t *status = NULL, *probes = status_probes(&call->settings, WHOLE_VIEW);
    TRY(realm_status(call->db, &call->settings, WHOLE_VIEW, (struct tally){0}, probes, &status));
    print_result(call, status, "database   %s, schema %" PRId64,
                 connection_describe(call->arena, &call->settings.realm_characters_database),
                 member_number(status, "schema"));
    if (!call->json) {
        print_sidecar(call->arena, json_object_get(status, "sidecar"));
        print_script(call->arena, status, &call->settings);
        print_counts(call->arena, status);
        printf("zones      %s\n", member_words(call->arena, json_object_get(status, "zones"), "note", AS_IS));
        print_dialogue(call->arena, json_object_get(status, "dialogue"));
        print_rest(call->arena, status);
    }
    return 0;
}

const struct cli_command status_commands[] = {
    {"status", "", "Show the health of the script, the feed and the sidecar.", NULL, NEEDS_SCHEMA, status,
     .about = "The health of the script, the feed and the sidecar", .section = "Running",
     .examples = EXAMPLES({"", "See whether the game and the sidecar have met"},
                          {"--json", "The same for a monitoring script"})},
    {0},
};
