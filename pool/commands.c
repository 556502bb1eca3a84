#include "core/units.h"
#include "pool/actions.h"
#include "pool/profile/plans.h"
#include "pool/simulation/simulation.h"
#include "pool/views.h"
#include "sidecar/cli/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

static int read_seed(const struct invocation *call, int64_t *seed)
{
    const char *text = call->options[OPTION_SEED];
    if (text && (!text_to_integer(text, seed) || *seed < 0))
        return errorf(-EINVAL, "--seed must be a whole number, 0 or above, not '%s'", text);
    return 0;
}

/* With no argument, the newest. */
static int read_match(const struct invocation *call, int64_t *match)
{
    *match = 0;
    if (call->argument_count)
        TRY(cli_number("MATCH", call->arguments[0], match));
    return pool_find_match(call->db, match);
}

static int start(struct invocation *call)
{
    uint32_t chance = 0;
    if (getentropy(&chance, sizeof chance) < 0)
        return errorf(-EIO, "cannot get random bytes: %s", strerror(errno));
    int64_t seed = chance, match;
    TRY(read_seed(call, &seed));
    const char *name;
    pb_plan *plan;
    TRY(plan_from_profile(call->db, call->arena, &call->settings, call->arguments[0], &name, &plan));
    bool is_running;
    TRY(pool_is_running(call->db, &is_running));
    if (!is_running)
        return errorf(-ENOENT,
                      "the pool is not running; set pool.enabled = on in hearsay.conf, and reload or start "
                      "the sidecar");
    TRY(pool_queue_match(call->db, name, plan, (uint64_t)seed, &match));
    AUTO_JSON json_t *result =
        json_pack("{s:I, s:s, s:I, s:I}", "match", (json_int_t)match, "profile",
                  text_plain(call->arena, name), "bots", (json_int_t)plan->n_slots, "seed", (json_int_t)seed);
    return print_result(call, result,
                        "Match %" PRId64 " is queued, for %s. `hearsay pool status` follows it.", match,
                        count_words(call->arena, (int64_t)plan->n_slots, "bot"));
}

static int stop(struct invocation *call)
{
    int64_t match = 0;
    if (call->argument_count)
        TRY(read_match(call, &match));
    AUTO_JSON json_t *asked = NULL;
    bool is_running;
    TRY(pool_ask_stop(call->db, match, &asked));
    TRY(pool_is_running(call->db, &is_running));
    AUTO_JSON json_t *result = json_pack("{s:O}", "stopping", asked);
    if (!json_array_size(asked))
        return print_result(call, result, match ? "That match has ended already." : "No match is under way.");
    return print_result(call, result, "Stopping match %s. %s",
                        member_words(call->arena, result, "stopping", AS_IS),
                        is_running ? "The bots go back to their own AI."
                                   : "No coordinator is running, so the script lets the bots go by itself, "
                                     "after pool.abandon_after.");
}

static int status(struct invocation *call)
{
    static const struct heading workers[] = {
        {"WORKER", "identity", AS_IS},     {"BOTS", "bots", AS_IS},
        {"CAPACITY", "capacity", AS_IS},   {"LATENCY MS", "latency_ms", AS_IS},
        {"SILENT MS", "silent_ms", AS_IS}, {0},
    };
    static const struct heading matches[] = {
        {"MATCH", "id", AS_IS},
        {"PROFILE", "profile", AS_IS},
        {"STARTED (UTC)", "created_at", AS_TIME},
        {"BOTS", "bots", AS_IS},
        {"TASKS DONE", "tasks_done", AS_IS},
        {"OF", "tasks", AS_IS},
        {"STATE", "state", AS_STATE},
        {"NOTE", "reason", AS_IS},
        {0},
    };
    static const struct heading leases[] = {
        {"BOT", "name", AS_IS},
        {"GUID", "bot", AS_IS},
        {"MATCH", "match", AS_IS},
        {"STATE", "state", AS_STATE},
        {"WORKER", "worker", AS_IS},
        {"EPOCH", "epoch", AS_IS},
        {"TASKS DONE", "tasks_done", AS_IS},
        {0},
    };
    struct view view;
    TRY(cli_view(call, 10, &view));
    AUTO_JSON json_t *pool = NULL;
    TRY(pool_status(call->db, view, &pool));
    bool is_running = json_is_true(json_object_get(pool, "running"));
    if (!is_running)
        print_result(call, pool, "The pool is not running. It needs a sidecar with pool.enabled = on.");
    else if (json_is_string(json_object_get(pool, "paused")))
        print_result(call, pool, "The pool is paused: %s.", member_words(call->arena, pool, "paused", AS_IS));
    else
        print_result(call, pool, "The pool is running.");
    if (call->json)
        return 0;
    putchar('\n');
    if (is_running) {
        print_list(call, json_object_get(pool, "workers"), workers, "No worker is connected.");
        putchar('\n');
    }
    print_list(call, json_object_get(pool, "matches"), matches,
               "No match yet. Try `hearsay pool start patrol`.");
    putchar('\n');
    return print_list(call, json_object_get(pool, "leases"), leases, "No bot is leased.");
}

static int show_log(struct invocation *call)
{
    static const struct heading headings[] = {
        {"WHEN (UTC)", "created_at", AS_TIME}, {"BOT", "name", AS_IS},
        {"WORKER", "worker", AS_IS},           {"EPOCH", "epoch", AS_IS},
        {"VERSION", "version", AS_IS},         {"COMMAND", "command", AS_IS},
        {"OUTCOME", "outcome", AS_STATE},      {0},
    };
    int64_t match;
    struct view view;
    TRY(cli_view(call, call->options[OPTION_ALL] ? INT64_MAX : 100, &view));
    TRY(read_match(call, &match));
    AUTO_JSON json_t *commands = NULL;
    TRY(pool_log(call->db, match, view, &commands));
    return print_list(call, commands, headings, "No commands in that match.");
}

static int replay(struct invocation *call)
{
    static const struct heading headings[] = {
        {"ID", "id", AS_IS},
        {"BOT", "bot", AS_IS},
        {"WORKER", "worker", AS_IS},
        {"LOGGED", "logged", AS_IS},
        {"REPLAYED", "command", AS_IS},
        {"SAME", "same", AS_IS},
        {0},
    };
    int64_t match;
    TRY(read_match(call, &match));
    AUTO_JSON json_t *result = NULL;
    TRY(pool_replay(call->db, match, &result));
    int64_t differing = member_number(result, "differing");
    call->unhappy = differing > 0;
    if (!call->json && member_number(result, "replayed"))
        print_list(call, json_object_get(result, "commands"), headings, "");
    return print_result(call, result, "Replayed %s with seed %" PRId64 "; %" PRId64 " differ%s.%s",
                        count_words(call->arena, member_number(result, "replayed"), "command"),
                        member_number(result, "seed"), differing, differing == 1 ? "s" : "",
                        differing ? " Another kind of worker, or another version, may have decided them."
                                  : "");
}

static int stuck(struct invocation *call)
{
    static const struct heading headings[] = {
        {"MAP", "map", AS_IS},
        {"X", "x", AS_IS},
        {"Y", "y", AS_IS},
        {"Z", "z", AS_IS},
        {"TIMES", "times", AS_IS},
        {"BOTS", "bots", AS_IS},
        {"GAVE UP", "gave_up", AS_IS},
        {"LAST MATCH", "last_match", AS_IS},
        {"LAST (UTC)", "last_at", AS_TIME},
        {0},
    };
    struct view view;
    TRY(cli_view(call, 50, &view));
    AUTO_JSON json_t *places = NULL;
    TRY(pool_stuck(call->db, view, &places));
    return print_list(call, places, headings, "No bot has been stuck.");
}

static int run_simulation(struct invocation *call)
{
    struct simulation_request request = {
        .bots = 10, .seconds = 120, .has_faults = call->options[OPTION_FAULTS]};
    int64_t seed = 1;
    TRY(cli_option_number(call, OPTION_BOTS, &request.bots));
    TRY(cli_option_number(call, OPTION_SECONDS, &request.seconds));
    TRY(read_seed(call, &seed));
    request.seed = (uint64_t)seed;
    AUTO_JSON json_t *result = NULL;
    TRY(simulate(&request, &result));
    call->unhappy = member_number(result, "applied_twice") || member_number(result, "stale_accepted");
    if (call->json)
        return print_result(call, result, "%s", "");
    const char *key;
    json_t *value;
    json_object_foreach (result, key, value)
        printf("%-15s %s\n", key, member_words(call->arena, result, key, AS_IS));
    return 0;
}

const struct cli_command pool_commands[] = {
    {"pool start", "PROFILE", "Start a match from a profile: patrol, party, hunt, or a JSON file.",
     TAKES(SEED), NEEDS_SCHEMA, start},
    {"pool stop", "[MATCH]", "Stop a match, or all of them, and give the bots back.", 0, NEEDS_SCHEMA, stop},
    {"pool status", "", "Show the workers, the matches and the leased bots.", TAKES(LIMIT), NEEDS_SCHEMA,
     status},
    {"pool log", "[MATCH]", "Show a match's last commands, and the game's answers.",
     TAKES(LIMIT) | TAKES(ALL), NEEDS_SCHEMA, show_log},
    {"pool replay", "MATCH", "Decide a match's commands again from its seed and snapshots, and compare.", 0,
     NEEDS_SCHEMA, replay},
    {"pool stuck", "", "List the places where bots get stuck.", TAKES(LIMIT), NEEDS_SCHEMA, stuck},
    {"pool simulate", "", "Run the pool on a virtual clock, with no game and no database.",
     TAKES(BOTS) | TAKES(SECONDS) | TAKES(SEED) | TAKES(FAULTS), NEEDS_NOTHING, run_simulation},
    {0},
};
