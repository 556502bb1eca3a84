#include "core/log.h"
#include "handlers/city/actions.h"
#include "handlers/city/atlas.h"
#include "handlers/city/shelf.h"
#include "sidecar/cli/city_output.h"

#include <stdio.h>
#include <sys/stat.h>

/* One verb, done to one city or file. */
struct verb {
    int (*act)(struct invocation *call, struct city_desk *desk, const struct city *city, json_t **result);
    void (*print)(const struct invocation *call, const json_t *result);
    bool needs_baseline;
};

static struct city_desk desk_for(struct invocation *call)
{
    return (struct city_desk){.db = call->db, .arena = call->arena, .settings = &call->settings};
}

static int chosen_baseline(const struct invocation *call, int64_t *number)
{
    const char *given = call->options[OPTION_BASELINE];
    *number = given ? PREVIOUS_BASELINE : NEWEST_BASELINE;
    return !given || text_equal(given, "previous") ? 0 : cli_number("--baseline", given, number);
}

static int act_on_one(struct invocation *call, struct city_desk *desk, struct verb verb,
                      const struct city *city)
{
    AUTO_JSON json_t *result = NULL;
    TRY(verb.act(call, desk, city, &result));
    if (call->json)
        print_json(result);
    else
        verb.print(call, result);
    return 0;
}

/* A city that fails does not stop the others. */
static int act_on_all(struct invocation *call, struct city_desk *desk, struct verb verb, city_list cities)
{
    AUTO_JSON json_t *results = json_array();
    FOR_EACH (city, cities) {
        int64_t newest;
        TRY(shelf_newest(call->db, call->arena, city, &newest));
        if (verb.needs_baseline && !newest)
            continue;
        json_t *result = NULL;
        int r = verb.act(call, desk, city, &result);
        if (r == -EINVAL)
            return r;
        if (r < 0) {
            log_error("%s: %s", city->name, error_message());
            result = json_pack("{s:s, s:s}", "city", city->name, "error",
                               text_plain(call->arena, error_message()));
            call->unhappy = true;
        } else if (!call->json) {
            verb.print(call, result);
            fflush(stdout);
        }
        json_array_append_new(results, result);
    }
    if (!json_array_size(results))
        return errorf(-ESRCH, "no city has a baseline; take them with `hearsay city snapshot --all`");
    if (call->json)
        print_json(results);
    return 0;
}

static int act_on_named(struct invocation *call, struct verb verb)
{
    bool all = call->options[OPTION_ALL];
    if (all == (call->argument_count > 0))
        return errorf(-EINVAL, "give either a city's name or --all");
    city_list cities;
    const struct city *city = NULL;
    TRY(atlas_list(call->db, call->arena, &call->settings, &cities));
    if (!all)
        TRY(atlas_find(call->arena, cities, cli_phrase(call), &city));

    struct city_desk desk = desk_for(call);
    int r = all ? act_on_all(call, &desk, verb, cities) : act_on_one(call, &desk, verb, city);
    db_close(&desk.world);
    return r;
}

static int list(struct invocation *call)
{
    static const struct heading headings[] = {
        {"CITY", "city", AS_IS},     {"BASELINE", "baseline", AS_IS}, {"TAKEN (UTC)", "taken_at", AS_TIME},
        {"SPAWNS", "spawns", AS_IS}, {"BOX", "box", AS_IS},           {0},
    };
    city_list cities;
    const struct city *city;
    AUTO_JSON json_t *rows = NULL;
    TRY(atlas_list(call->db, call->arena, &call->settings, &cities));
    if (call->argument_count) {
        TRY(atlas_find(call->arena, cities, cli_phrase(call), &city));
        TRY(shelf_list(call->db, call->arena, city, &rows));
    } else {
        struct city_desk desk = desk_for(call);
        TRY(city_overview(&desk, cities, &rows));
    }
    return print_list(call, rows, headings, "That city has no baseline.");
}

static int take_snapshot(struct invocation *call, struct city_desk *desk, const struct city *city,
                         json_t **result)
{
    TRY(db_begin(desk->db));
    return db_end(desk->db, city_snapshot(desk, city, call->options[OPTION_FORCE], result));
}

static int snapshot(struct invocation *call)
{
    return act_on_named(call, (struct verb){take_snapshot, print_new_baseline, false});
}

static int compare(struct invocation *call, struct city_desk *desk, const struct city *city,
                   struct restore_order order, json_t **result)
{
    const char *scratch = call->options[OPTION_INTO];
    order.scratch = scratch ? text_plain(call->arena, scratch) : NULL;
    TRY(chosen_baseline(call, &order.number));
    TRY(city_restore(desk, city, order, result));
    if (json_is_true(json_object_get(*result, "world_updated")))
        log_warning(
            "%s: the world's `updates` table has changed since the snapshot. Upstream removes spawns on purpose, "
            "and a restore brings those back too",
            city->name);
    return 0;
}

static int find_damage(struct invocation *call, struct city_desk *desk, const struct city *city,
                       json_t **result)
{
    TRY(compare(call, desk, city, (struct restore_order){.mode = ONLY_COMPARE}, result));
    if (call->options[OPTION_CHECK] &&
        member_number(*result, "missing") + member_number(*result, "conflicts") > 0)
        call->unhappy = true;
    return 0;
}

static int diff(struct invocation *call)
{
    return act_on_named(call, (struct verb){find_damage, print_differences, true});
}

static int mend_damage(struct invocation *call, struct city_desk *desk, const struct city *city,
                       json_t **result)
{
    TRY(compare(call, desk, city,
                (struct restore_order){.mode = call->options[OPTION_DRY_RUN] ? DRY_RUN : FOR_REAL}, result));
    bool needs_restart = member_number(*result, "restored") > 0 && !call->options[OPTION_INTO];
    json_object_set_new(*result, "needs_restart", json_boolean(needs_restart));
    if (member_number(*result, "conflicts") > 0)
        call->unhappy = true;
    return 0;
}

static int restore(struct invocation *call)
{
    return act_on_named(call, (struct verb){mend_damage, print_restoration, true});
}

static int write_file(struct invocation *call, struct city_desk *desk, const struct city *city,
                      json_t **result)
{
    const char *path = call->destination ? call->destination : ".";
    struct stat target;
    if (call->options[OPTION_ALL] || (stat(path, &target) == 0 && S_ISDIR(target.st_mode)))
        path = arena_printf(call->arena, "%s/%s.baseline", path, text_key(call->arena, city->name));
    int64_t number;
    TRY(chosen_baseline(call, &number));
    return city_export(desk, city, number, path, call->options[OPTION_FORCE], result);
}

static int export(struct invocation *call)
{
    /* The place to write to is the argument after the name, or after --all. */
    size_t name_words = call->options[OPTION_ALL] ? 0 : 1;
    if (call->argument_count > name_words)
        call->destination = call->arguments[--call->argument_count];
    return act_on_named(call, (struct verb){write_file, print_export, true});
}

static int read_file(struct invocation *call, struct city_desk *desk, const struct city *city,
                     json_t **result)
{
    (void)city;
    TRY(db_begin(desk->db));
    return db_end(desk->db, city_import(desk, call->arguments[0], call->options[OPTION_FORCE], result));
}

static int import(struct invocation *call)
{
    struct city_desk desk = desk_for(call);
    return act_on_one(call, &desk, (struct verb){read_file, print_new_baseline, false}, NULL);
}

const struct cli_command city_commands[] = {
    {"city list", "[NAME...]", "List the cities, or one city's baselines.", 0, NEEDS_SCHEMA, list},
    {"city snapshot", "[NAME...]", "Record a city's spawns as its baseline.", TAKES(ALL) | TAKES(FORCE),
     NEEDS_SCHEMA, snapshot},
    {"city diff", "[NAME...]", "Compare a city with its baseline.",
     TAKES(ALL) | TAKES(BASELINE) | TAKES(CHECK) | TAKES(INTO), NEEDS_SCHEMA, diff},
    {"city restore", "[NAME...]", "Put a city's missing spawns back. It only ever adds.",
     TAKES(ALL) | TAKES(BASELINE) | TAKES(DRY_RUN) | TAKES(INTO), NEEDS_SCHEMA, restore},
    {"city export", "[NAME] [PATH]", "Write a baseline to a file, or into a folder.",
     TAKES(ALL) | TAKES(BASELINE) | TAKES(FORCE), NEEDS_SCHEMA, export},
    {"city import", "FILE", "Make an exported file its city's baseline.", TAKES(FORCE), NEEDS_SCHEMA, import},
    {0},
};
