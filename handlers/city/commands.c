#include "handlers/city/commands.h"

#include "core/log.h"
#include "handlers/city/actions.h"
#include "handlers/city/atlas.h"
#include "handlers/city/baseline_store.h"
#include "handlers/city/live.h"
#include "handlers/city/output.h"

#include <stdio.h>
#include <sys/stat.h>

/* What a verb is done to: a city, a file, or both. */
struct target {
    const struct city *city;
    const char *path;
};

typedef LIST_OF(struct target) target_list;

struct verb {
    int (*act)(struct invocation *call, struct city_context *context, struct target target, json_t **result);
    void (*print)(const struct invocation *call, const json_t *result);
    bool needs_baseline;
};

static struct city_context context_for(struct invocation *call)
{
    return (struct city_context){.db = call->db, .arena = call->arena, .settings = &call->settings};
}

static int chosen_baseline(const struct invocation *call, int64_t *number)
{
    const char *given = cli_option(call, "baseline");
    *number = given ? PREVIOUS_BASELINE : NEWEST_BASELINE;
    return !given || text_equal(given, "previous") ? 0 : cli_number("--baseline", given, number);
}

static int act_on_one(struct invocation *call, struct city_context *context, struct verb verb,
                      struct target target)
{
    AUTO_JSON json_t *result = NULL;
    TRY(verb.act(call, context, target, &result));
    if (call->json)
        print_json(result);
    else
        verb.print(call, result);
    return 0;
}

/* One that fails does not stop the others. */
static int act_on_each(struct invocation *call, struct city_context *context, struct verb verb,
                       target_list targets)
{
    AUTO_JSON json_t *results = json_array();
    FOR_EACH (target, targets) {
        json_t *result = NULL;
        progress_show(target->city ? "cities" : "files", target - targets.items, (int64_t)targets.count);
        int r = verb.act(call, context, *target, &result);
        progress_clear();
        if (r == -EINVAL)
            return r;
        if (r < 0) {
            const char *name = target->city ? target->city->name : text_plain(call->arena, target->path);
            log_error("%s: %s", name, error_message());
            result = json_pack("{s:s, s:s}", target->city ? "city" : "file", name, "error",
                               text_plain(call->arena, error_message()));
            call->unhappy = true;
            db_close(&context->world); /* it may be the connection that failed */
        } else if (!call->json) {
            verb.print(call, result);
            fflush(stdout);
        }
        json_array_append_new(results, result);
    }
    if (call->json)
        print_json(results);
    return 0;
}

static int act_on(struct invocation *call, struct verb verb, target_list targets)
{
    struct city_context context = context_for(call);
    bool is_one = targets.count == 1 && !cli_option(call, "all");
    int r = is_one ? act_on_one(call, &context, verb, targets.items[0])
                   : act_on_each(call, &context, verb, targets);
    db_close(&context.world);
    return r;
}

static int choose_cities(struct invocation *call, bool need_baseline, target_list *targets)
{
    if ((cli_option(call, "all") != NULL) == (call->argument_count > 0))
        return errorf(-EINVAL, "give either a city's name or --all");
    city_list cities;
    TRY(atlas_list(call->db, call->arena, &call->settings, &cities));
    if (call->argument_count) {
        const struct city *city;
        TRY(atlas_find(call->arena, cities, cli_phrase(call), &city));
        LIST_ADD(call->arena, *targets, (struct target){.city = city});
        return 0;
    }
    FOR_EACH (city, cities) {
        int64_t newest;
        TRY(baseline_store_newest(call->db, call->arena, city, &newest));
        if (newest || !need_baseline)
            LIST_ADD(call->arena, *targets, (struct target){.city = city});
    }
    return targets->count
               ? 0
               : errorf(-ESRCH, "no city has a baseline; take them with `hearsay city snapshot --all`");
}

static int act_on_named(struct invocation *call, struct verb verb)
{
    target_list targets = {0};
    TRY(choose_cities(call, verb.needs_baseline, &targets));
    return act_on(call, verb, targets);
}

static int list(const struct asking *asking, json_t **rows)
{
    city_list cities;
    const struct city *city;
    TRY(atlas_list(asking->db, asking->arena, asking->settings, &cities));
    if (*asking->argument) {
        TRY(atlas_find(asking->arena, cities, asking->argument, &city));
        TRY(baseline_store_list(asking->db, asking->arena, city, rows));
    } else {
        TRY(city_overview(&(struct city_context){asking->db, NULL, asking->arena, asking->settings}, cities,
                          rows));
    }
    view_cut(asking->view, *rows);
    return 0;
}

static int take_snapshot(struct invocation *call, struct city_context *context, struct target target,
                         json_t **result)
{
    TRY(db_begin(context->db));
    return db_end(context->db, city_snapshot(context, target.city, cli_option(call, "force"), result));
}

static int snapshot(struct invocation *call)
{
    return act_on_named(call, (struct verb){take_snapshot, print_new_baseline, false});
}

static int read_order(const struct invocation *call, struct restore_order *order)
{
    const char *scratch = cli_option(call, "into");
    order->scratch = scratch ? text_plain(call->arena, scratch) : NULL;
    order->exact = cli_option(call, "exact");
    return chosen_baseline(call, &order->number);
}

static void warn_of_updates(const struct city *city, const json_t *result)
{
    if (json_is_true(json_object_get(result, "world_updated")))
        log_warning(
            "%s: the world's `updates` table has changed since the snapshot. Upstream removes and edits "
            "spawns on purpose, and a restore does not tell that from damage",
            city->name);
}

static int find_damage(struct invocation *call, struct city_context *context, struct target target,
                       json_t **result)
{
    struct restore_order order = {.mode = ONLY_COMPARE};
    TRY(read_order(call, &order));
    TRY(city_restore(context, target.city, order, result));
    TRY(city_live_damage(context, target.city, false, *result));
    warn_of_updates(target.city, *result);
    int64_t damaged = member_number(*result, "missing") + member_number(*result, "conflicts") +
                      (order.exact ? member_number(*result, "edited") : 0);
    if (cli_option(call, "check") && damaged > 0)
        call->unhappy = true;
    return 0;
}

static int diff(struct invocation *call)
{
    return act_on_named(call, (struct verb){find_damage, print_differences, true});
}

/* No transaction is open while the admin thinks, so the restore itself looks again. */
static int restore_if_agreed(struct invocation *call, struct city_context *context, const struct city *city,
                             struct restore_order order, json_t **result)
{
    AUTO_JSON json_t *plan = NULL;
    order.mode = BEFORE_ASKING;
    TRY(city_restore(context, city, order, &plan));
    warn_of_updates(city, plan);
    order.mode = FOR_REAL;
    order.number = member_number(plan, "baseline");
    order.agreed = json_object_get(plan, "overwrites");
    if (json_array_size(order.agreed)) {
        if (!call->json || !cli_option(call, "yes"))
            print_overwrites(call, call->json ? stderr : stdout, plan);
        TRY(cli_confirm(call));
    }
    return city_restore(context, city, order, result);
}

static int mend_damage(struct invocation *call, struct city_context *context, struct target target,
                       json_t **result)
{
    struct restore_order order = {.mode = cli_option(call, "dry-run") ? DRY_RUN : FOR_REAL};
    TRY(read_order(call, &order));
    if (order.exact && order.mode == FOR_REAL) {
        TRY(restore_if_agreed(call, context, target.city, order, result));
    } else {
        TRY(city_restore(context, target.city, order, result));
        warn_of_updates(target.city, *result);
    }
    TRY(city_live_damage(context, target.city, order.mode == FOR_REAL && !order.scratch, *result));
    int64_t rows = member_number(*result, "restored") + member_number(*result, "side_rows") +
                   member_number(*result, "overwritten");
    json_object_set_new(*result, "needs_restart",
                        json_boolean(order.mode == FOR_REAL && rows > 0 && !order.scratch));
    if (member_number(*result, "conflicts") > 0 || (order.exact && member_number(*result, "held_back") > 0))
        call->unhappy = true;
    return 0;
}

static int restore(struct invocation *call)
{
    return act_on_named(call, (struct verb){mend_damage, print_restoration, true});
}

static int plot(const struct asking *asking, json_t **result)
{
    city_list cities;
    const struct city *city;
    TRY(atlas_list(asking->db, asking->arena, asking->settings, &cities));
    TRY(atlas_find(asking->arena, cities, asking->argument, &city));

    const struct connection *world = &asking->settings->realm_world_database;
    if (asking->view.is_public && !world->database)
        return errorf(-ESRCH, "no world database is configured");
    struct city_context context = {asking->db, NULL, asking->arena, asking->settings};
    int r = asking->view.is_public ? db_open_for_visitors(world, &context.world) : 0;
    r = r < 0 ? r : city_plot(&context, city, result);
    db_close(&context.world);
    return r;
}

static int print_plot(const struct invocation *call, json_t *result)
{
    return print_list(call, json_object_get(result, "points"),
                      TABLE_COLUMNS({"GUID", "guid"}, {"NAME", "name"}, {"X", "x"}, {"Y", "y"},
                                    {"FATE", "fate", AS_STATE}, {"CHANGED", "changes"}),
                      "No spawns.");
}

static int write_file(struct invocation *call, struct city_context *context, struct target target,
                      json_t **result)
{
    int64_t number;
    TRY(chosen_baseline(call, &number));
    return city_export(context, target.city, number, target.path, cli_option(call, "force"), result);
}

/* A name may have several words, so the last argument is the path only if they make no name with it. */
static int export(struct invocation *call)
{
    const char *path = ".";
    target_list targets = {0};
    int r = choose_cities(call, true, &targets);
    if (r < 0 && call->argument_count > (cli_option(call, "all") ? 0 : 1)) {
        path = call->arguments[--call->argument_count];
        r = choose_cities(call, true, &targets);
    }
    TRY(r);

    struct stat there;
    bool is_folder = cli_option(call, "all") || (stat(path, &there) == 0 && S_ISDIR(there.st_mode));
    FOR_EACH (target, targets)
        target->path = is_folder ? arena_printf(call->arena, "%s/%s.baseline", path,
                                                text_key(call->arena, target->city->name))
                                 : path;
    return act_on(call, (struct verb){write_file, print_export, true}, targets);
}

static int read_file(struct invocation *call, struct city_context *context, struct target target,
                     json_t **result)
{
    TRY(db_begin(context->db));
    return db_end(context->db, city_import(context, target.path, cli_option(call, "force"), result));
}

static int import(struct invocation *call)
{
    target_list targets = {0};
    for (size_t i = 0; i < call->argument_count; i++)
        LIST_ADD(call->arena, targets, (struct target){.path = call->arguments[i]});
    return act_on(call, (struct verb){read_file, print_new_baseline, false}, targets);
}

const struct lookup city_lookups[] = {
    {"city list", "List the cities, or one city's baselines.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"name", PARAM_TEXT, "[NAME...]"}), .run = list,
     .columns = TABLE_COLUMNS({"CITY", "city"}, {"BASELINE", "baseline"},
                              {"TAKEN (UTC)", "taken_at", AS_TIME}, {"SPAWNS", "spawns"}, {"BOX", "box"}),
     .if_empty = "That city has no baseline.", .about = "Saved spawns",
     .examples = EXAMPLES({"", "See which cities have a baseline"},
                          {"Thunder Bluff", "List the baselines of one city"})},
    {"city plot", "List where a city's spawns stood, and which are missing or moved.",
     ON_COMMAND_LINE | ON_SITE, PARAMS({"name", PARAM_TEXT, "NAME..."}), .run = plot, .print = print_plot,
     .examples = EXAMPLES({"Stormwind --json", "Get each spawn's position, as the dashboard draws it"})},
    {0},
};

#define BASELINE_OPTION                                                                                    \
    {                                                                                                      \
        "baseline", PARAM_TEXT, "N", "use this baseline of the city, or `previous`, instead of the newest" \
    }
#define EXACT_OPTION                                                                                 \
    {                                                                                                \
        "exact", PARAM_SWITCH, NULL, "treat moved and edited spawns, and their paths, as damage too" \
    }
#define INTO_OPTION                                                                            \
    {                                                                                          \
        "into", PARAM_TEXT, "TABLE", "use this scratch copy of `creature`, and no side tables" \
    }
#define FORCE_OPTION                                         \
    {                                                        \
        "force", PARAM_SWITCH, NULL, "replace what is there" \
    }

const struct cli_command city_commands[] = {

    {"city snapshot", "[NAME...]", "Record a city's spawns as its baseline.",
     PARAMS(ALL_OPTION, FORCE_OPTION), NEEDS_SCHEMA, snapshot,
     .examples = EXAMPLES({"--all", "Record every city while it is whole"},
                          {"Orgrimmar --force", "Accept the city as it is now"})},
    {"city diff", "[NAME...]", "Compare a city with its baseline.",
     PARAMS(ALL_OPTION, BASELINE_OPTION,
            {"check", PARAM_SWITCH, NULL, "exit with status 1 if spawns are missing or in conflict"},
            EXACT_OPTION, INTO_OPTION),
     NEEDS_SCHEMA, diff,
     .examples =
         EXAMPLES({"Stormwind", "See which spawns are gone, moved or new"},
                  {"--all --check", "Fail if any city has lost spawns"},
                  {"--all --check --exact", "Fail on moved and edited ones too, as the nightly timer does"})},

    {"city restore", "[NAME...]", "Put a city's missing spawns back. Without --exact it only adds.",
     PARAMS(ALL_OPTION, BASELINE_OPTION, {"dry-run", PARAM_SWITCH, NULL, "change nothing"}, EXACT_OPTION,
            INTO_OPTION, YES_OPTION),
     NEEDS_SCHEMA, restore,
     .examples =
         EXAMPLES({"Stormwind --dry-run", "See what a restore would bring back"},
                  {"Stormwind --exact", "Also undo moves and edits. It shows what it overwrites, and asks"},
                  {"Stormwind --baseline previous", "Restore from the baseline before the newest"})},
    {"city export", "[NAME...] [PATH]", "Write a baseline to a file, or into a folder.",
     PARAMS(ALL_OPTION, BASELINE_OPTION, FORCE_OPTION), NEEDS_SCHEMA, export,
     .examples = EXAMPLES({"Ironforge ironforge.baseline", "Write one city to a file"},
                          {"--all /var/backups", "Write every city into a folder"})},
    {"city import", "FILE...", "Make each exported file its city's baseline.", PARAMS(FORCE_OPTION),
     NEEDS_SCHEMA, import,
     .examples = EXAMPLES({"ironforge.baseline", "Take over a baseline from another realm or a backup"})},
    {0},
};
