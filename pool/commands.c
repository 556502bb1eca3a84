#include "core/token.h"
#include "core/units.h"
#include "pipeline/cli/output.h"
#include "pipeline/handler.h"
#include "pool/actions.h"
#include "pool/profile/plans.h"
#include "pool/simulation/simulation.h"
#include "pool/stories.h"
#include "pool/views.h"
#include "pool/wire/envelope.h"
#include "pool/worker/serve.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>

static int read_seed(const struct invocation *call, int64_t *seed)
{
    const char *text = cli_option(call, "seed");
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

static int replay(struct invocation *call)
{
    static const struct column columns[] = {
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
        print_list(call, json_object_get(result, "commands"), columns, "");
    return print_result(call, result, "Replayed %s with seed %" PRId64 "; %" PRId64 " differ%s.%s",
                        count_words(call->arena, member_number(result, "replayed"), "command"),
                        member_number(result, "seed"), differing, differing == 1 ? "s" : "",
                        differing ? " Another kind of worker, or another version, may have decided them."
                                  : "");
}

static int run_simulation(struct invocation *call)
{
    struct simulation_request request = {
        .bots = 10, .seconds = 120, .has_faults = cli_option(call, "faults")};
    int64_t seed = 1;
    TRY(cli_option_number(call, "bots", &request.bots));
    TRY(cli_option_number(call, "seconds", &request.seconds));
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

static int work(struct invocation *call)
{
    const char *where = call->arguments[0], *token_file = cli_option(call, "token-file");
    AUTO_WORKER struct worker worker = {.identity = call->arguments[1]};
    struct address address;
    if (address_parse(call->arena, where, &address) < 0)
        return errorf(-EINVAL, "%s%s", error_message(), address.path ? "" : "; a socket is unix:PATH");
    if (worker_identity_check(worker.identity) < 0)
        return -EINVAL;
    int64_t capacity = 0;
    TRY(cli_option_number(call, "capacity", &capacity));
    worker.capacity = (uint32_t)MIN(capacity, (int64_t)UINT32_MAX);
    if (token_file)
        TRY(token_read(call->arena, token_file, &worker.token));

    TRY(worker_serve(&worker, &address, where));
    AUTO_JSON json_t *result = json_pack("{s:s}", "stopped", worker.identity);
    return call->json ? print_result(call, result, "Stopped.") : 0;
}

static int print_status(const struct invocation *call, json_t *pool)
{
    static const struct column workers[] = {
        {"WORKER", "identity", AS_IS},     {"BOTS", "bots", AS_IS},
        {"CAPACITY", "capacity", AS_IS},   {"LATENCY MS", "latency_ms", AS_IS},
        {"SILENT MS", "silent_ms", AS_IS}, {0},
    };
    static const struct column matches[] = {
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
    static const struct column leases[] = {
        {"BOT", "name", AS_IS},
        {"GUID", "bot", AS_IS},
        {"MATCH", "match", AS_IS},
        {"STATE", "state", AS_STATE},
        {"WORKER", "worker", AS_IS},
        {"EPOCH", "epoch", AS_IS},
        {"TASKS DONE", "tasks_done", AS_IS},
        {0},
    };
    bool is_running = json_is_true(json_object_get(pool, "running"));
    if (!is_running)
        print_result(call, pool, "The pool is not running. It needs a sidecar with pool.enabled = on.");
    else if (json_is_string(json_object_get(pool, "paused")))
        print_result(call, pool, "The pool is paused: %s.", member_words(call->arena, pool, "paused", AS_IS));
    else
        print_result(call, pool, "The pool is running.");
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

static int get_status(const struct asking *asking, json_t **pool)
{
    return pool_status(asking->db, asking->view, pool);
}

static int get_log(const struct asking *asking, json_t **commands)
{
    int64_t match = given_number(asking->given, "id");
    TRY(pool_find_match(asking->db, &match));
    bool is_whole =
        given_text(asking->given, "all") && !given_text(asking->given, "limit") && !asking->view.is_public;
    return pool_log(asking->db, match, is_whole ? WHOLE_VIEW : asking->view, commands);
}

static int get_stuck(const struct asking *asking, json_t **places)
{
    return pool_stuck(asking->db, asking->view, places);
}

static const struct lookup lookups[] = {
    {"pool status", "Show the workers, the matches and the leased bots.", ON_COMMAND_LINE | ON_SITE,
     .usual_limit = 10, .run = get_status, .print = print_status,
     .examples = EXAMPLES({"", "See what a match is waiting for, or why it failed"})},
    {"pool log", "Show a match's last commands, and the game's answers.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"id", PARAM_NUMBER, "[MATCH]"}, ALL_OPTION), .usual_limit = 100, .run = get_log,
     .columns = TABLE_COLUMNS({"WHEN (UTC)", "created_at", AS_TIME}, {"BOT", "name"}, {"WORKER", "worker"},
                              {"EPOCH", "epoch"}, {"VERSION", "version"}, {"COMMAND", "command"},
                              {"OUTCOME", "outcome", AS_STATE}),
     .if_empty = "No commands in that match.",
     .examples =
         EXAMPLES({"", "Show the newest match's last commands"}, {"12 --all", "Show all of one match's"})},
    {"pool stuck", "List the places where bots get stuck.", ON_COMMAND_LINE | ON_SITE, .usual_limit = 50,
     .run = get_stuck,
     .columns = TABLE_COLUMNS({"MAP", "map"}, {"X", "x"}, {"Y", "y"}, {"Z", "z"}, {"TIMES", "times"},
                              {"BOTS", "bots"}, {"GAVE UP", "gave_up"}, {"LAST MATCH", "last_match"},
                              {"LAST (UTC)", "last_at", AS_TIME}),
     .if_empty = "No bot has been stuck.",
     .examples = EXAMPLES({"", "Find the places that a route should avoid"})},
    {0},
};

#define SEED_OPTION                                                      \
    {                                                                    \
        "seed", PARAM_TEXT, "K", "the number that all chance comes from" \
    }

static const struct cli_command commands[] = {
    {"pool start", "PROFILE", "Start a match from a profile: patrol, party, hunt, or a JSON file.",
     PARAMS(SEED_OPTION), NEEDS_SCHEMA, start, .about = "Tell bots what to do", .section = "The pool",
     .examples = EXAMPLES({"party", "Have five bots form a party and clear a camp"},
                          {"my-route.json --seed 7", "Run a profile of your own"})},
    {"pool stop", "[MATCH]", "Stop a match, or all of them, and give the bots back.", NULL, NEEDS_SCHEMA,
     stop, .examples = EXAMPLES({"", "Give every bot back to its own AI"}, {"12", "Stop one match"})},

    {"pool replay", "MATCH", "Decide a match's commands again from its seed and snapshots, and compare.",
     NULL, NEEDS_SCHEMA, replay,
     .examples = EXAMPLES({"12", "Check that its commands follow from its snapshots"})},

    {"pool simulate", "", "Run the pool on a virtual clock, with no game and no database.",
     PARAMS({"bots", PARAM_TEXT, "N", "simulate this many bots, instead of 10"},
            {"seconds", PARAM_TEXT, "S", "simulate this many seconds, instead of 120"}, SEED_OPTION,
            {"faults", PARAM_SWITCH, NULL, "add kills, freezes, delays, duplicates and partitions"}),
     NEEDS_NOTHING, run_simulation,
     .examples = EXAMPLES(
         {"--bots 40 --seconds 600 --seed 7 --faults", "Try the fencing against ten minutes of faults"})},
    {"worker", "ADDRESS IDENTITY",
     "Decide for the bots that the coordinator at ADDRESS hands out, until stopped.",
     PARAMS({"capacity", PARAM_TEXT, "N", "take at most this many bots, instead of pool.worker_bots"},
            {"token-file", PARAM_TEXT, "FILE", "the file with the coordinator's token, which TCP needs"}),
     NEEDS_NOTHING, work, .about = "Decide what leased bots do next", .section = "The pool",
     .examples = EXAMPLES({"unix:/run/hearsay/pool.sock extra-1", "Join the coordinator on this machine"},
                          {"realm.lan:7878 attic --token-file pool.token", "Join it from another machine"},
                          {"unix:/run/hearsay/pool.sock small --capacity 5", "Take at most five bots"})},
    {0},
};

/* The coordinator has a thread of its own, and hooks no event. */
HANDLER(pool, .lookups = lookups, .commands = commands,
        .jobs = JOBS({"serve stories", SECOND, pool_serve_stories, .is_live_only = true}));
