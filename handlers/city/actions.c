#include "handlers/city/actions.h"

#include "core/clock.h"
#include "core/file.h"
#include "core/units.h"
#include "handlers/city/baseline_file.h"
#include "handlers/city/baseline_store.h"
#include "handlers/city/survey.h"
#include "knowledge/world/world.h"
#include "pipeline/control.h"

#include <inttypes.h>

static int open_world(struct city_context *context)
{
    if (context->world)
        return 0;
    return world_connect(context->settings, &context->world);
}

static json_t *describe(const struct baseline *baseline, int64_t number)
{
    return json_pack("{s:s, s:I, s:o, s:I}", "city", baseline->city.name, "baseline", (json_int_t)number,
                     "taken_at", json_time(clock_to_datetime(baseline->taken_at).text), "spawns",
                     (json_int_t)baseline->spawns.rows.count);
}

static void set_number(json_t *object, const char *key, int64_t number)
{
    json_object_set_new(object, key, json_integer(number));
}

struct loss {
    int64_t spawns, side_rows;
};

/* What baseline `number` has and `next` lacks. Side rows go by each table's count, whatever its columns. */
static int count_lost(struct city_context *context, const struct baseline *next, int64_t number,
                      struct loss *lost)
{
    struct baseline current;
    struct cell file;
    holder_list before, after;
    TRY(baseline_store_load(context->db, context->arena, &next->city, number, &current, &file));
    TRY(holders_of(context->arena, &current.spawns, &before));
    TRY(holders_of(context->arena, &next->spawns, &after));
    struct map kept = holders_by_guid(context->arena, after);
    FOR_EACH (holder, before)
        lost->spawns += entry_at(&kept, holder->guid) != holder->entry;
    FOR_EACH (table, current.side_tables)
        lost->side_rows +=
            MAX((int64_t)table->rows.count - (int64_t)baseline_side_table(next, table->name)->rows.count, 0);
    return 0;
}

static int adopt(struct city_context *context, const struct baseline *baseline, bool force, json_t **result)
{
    int64_t newest;
    struct loss lost = {0};
    TRY(baseline_store_newest(context->db, context->arena, &baseline->city, &newest));
    int compared = newest ? count_lost(context, baseline, newest, &lost) : 0;
    /* A damaged baseline must not stand in the way of the one that is to replace it. */
    if (compared < 0 && !(force && compared == -EBADMSG))
        return compared;
    if (newest && !force)
        return errorf(-EEXIST,
                      "%s already has a baseline, and the new one would lose %s and %s of it; "
                      "--force replaces it, and keeps the old one",
                      baseline->city.name, count_words(context->arena, lost.spawns, "spawn"),
                      count_words(context->arena, lost.side_rows, "side row"));
    TRY(baseline_store_save(context->db, context->arena, baseline, newest + 1));

    int64_t side_rows = 0;
    FOR_EACH (table, baseline->side_tables)
        side_rows += (int64_t)table->rows.count;
    *result = describe(baseline, newest + 1);
    set_number(*result, "side_rows", side_rows);
    json_object_set_new(*result, "lost", compared < 0 ? json_null() : json_integer(lost.spawns));
    json_object_set_new(*result, "lost_side_rows", compared < 0 ? json_null() : json_integer(lost.side_rows));
    return 0;
}

int city_snapshot(struct city_context *context, const struct city *city, bool force, json_t **result)
{
    struct baseline baseline;
    TRY(open_world(context));
    TRY(baseline_capture(context->world, context->arena, city, &baseline));
    TRY(control_now(context->db, &baseline.taken_at));
    return adopt(context, &baseline, force, result);
}

int city_import(struct city_context *context, const char *path, bool force, json_t **result)
{
    char *bytes;
    size_t length;
    struct baseline baseline;
    TRY(file_read(context->arena, path, LARGEST_BASELINE, &bytes, &length));
    int r = baseline_decode(context->arena, (struct cell){bytes, length}, &baseline);
    if (r < 0)
        return errorf(r, "%s is refused: %s", path, error_message());
    return adopt(context, &baseline, force, result);
}

static int load_chosen(struct city_context *context, const struct city *city, int64_t *number,
                       struct baseline *baseline, struct cell *file)
{
    int64_t newest;
    TRY(baseline_store_newest(context->db, context->arena, city, &newest));
    if (!newest)
        return errorf(-ESRCH, "%s has no baseline; take one with `hearsay city snapshot`", city->name);
    if (*number <= NEWEST_BASELINE)
        *number += newest;
    if (*number > newest)
        return errorf(-ESRCH, "%s has no baseline %" PRId64, city->name, *number);
    if (*number == 0)
        return errorf(-ESRCH, "%s has no previous baseline", city->name);
    return baseline_store_load(context->db, context->arena, city, *number, baseline, file);
}

int city_export(struct city_context *context, const struct city *city, int64_t number, const char *path,
                bool force, json_t **result)
{
    struct baseline baseline;
    struct cell file;
    TRY(load_chosen(context, city, &number, &baseline, &file));
    int r = file_write(path, file.text, file.length, force);
    if (r < 0)
        return errorf(r, "%s%s", error_message(), r == -EEXIST ? "; --force replaces it" : "");
    *result = describe(&baseline, number);
    json_object_set_new(*result, "file", json_string(text_plain(context->arena, path)));
    return 0;
}

static void add_findings(json_t *result, const struct survey *survey)
{
    static const char *const names[FATE_COUNT] = {"intact", "edited", "missing", "conflict", "added"};
    static const char *const counters[FATE_COUNT] = {"intact", "edited", "missing", "conflicts", "added"};
    int64_t counts[FATE_COUNT] = {0};
    json_t *differences = json_array();
    FOR_EACH (finding, survey->findings) {
        counts[finding->fate]++;
        if (finding->fate == INTACT)
            continue;
        json_t *item = json_pack("{s:I, s:I, s:s}", "guid", (json_int_t)finding->guid, "entry",
                                 (json_int_t)finding->entry, "fate", names[finding->fate]);
        if (finding->fate == CONFLICT)
            set_number(item, "stranger", finding->stranger);
        if (finding->changes.length)
            json_object_set_new(item, "changes", json_string(text_string(&finding->changes)));
        json_array_append_new(differences, item);
    }
    for (size_t fate = 0; fate < FATE_COUNT; fate++)
        set_number(result, counters[fate], counts[fate]);
    json_object_set_new(result, "differences", differences);
}

/* Only for people's sake, so a world without templates is no error. */
static void add_names(struct city_context *context, json_t *differences)
{
    size_t i;
    json_t *item;
    id_list entries = {0};
    json_array_foreach (differences, i, item)
        LIST_ADD(context->arena, entries, (uint64_t)json_integer_value(json_object_get(item, "entry")));
    struct rows rows;
    struct map names = {0};
    if (db_query(context->world, context->arena, &rows,
                 "SELECT entry, name FROM creature_template WHERE entry IN (?)", entries) > 0)
        FOR_EACH (row, rows)
            map_put(context->arena, &names, KEY(row_uint(row, 0)),
                    text_plain(context->arena, row_text(row, 1) ? row_text(row, 1) : ""));
    for (i = 0; i < entries.count; i++)
        json_object_set_new(json_array_get(differences, i), "name",
                            json_pack("s?", map_get(&names, KEY(entries.items[i]))));
}

static json_t *report(struct city_context *context, const struct baseline *baseline,
                      struct restore_order order, const struct survey *survey)
{
    int64_t rows_added = 0, spawns_added = (int64_t)survey->mends.items[0].added.rows.count;
    FOR_EACH (mend, survey->mends)
        rows_added += (int64_t)mend->added.rows.count;
    json_t *result = describe(baseline, order.number),
           *overwrites = mends_overwrites(context->arena, survey->mends);
    set_number(result, "restored", order.mode == FOR_REAL ? spawns_added : 0);
    set_number(result, "overwritten", order.mode == FOR_REAL ? (int64_t)json_array_size(overwrites) : 0);
    set_number(result, "side_rows", rows_added - spawns_added);
    set_number(result, "held_back", survey->held_back);
    json_object_set_new(result, "world_updated", json_boolean(survey->world_updated));
    add_findings(result, survey);
    add_names(context, json_object_get(result, "differences"));
    add_names(context, overwrites);
    json_object_set_new(result, "overwrites", overwrites);
    return result;
}

static int carry_out(struct city_context *context, struct baseline *baseline, struct restore_order order,
                     json_t **result)
{
    struct survey survey;
    TRY(survey_city(context->world, context->arena, baseline, order.exact ? FOR_EXACTNESS : FOR_ADDING,
                    order.scratch, &survey));
    if (order.mode >= DRY_RUN)
        TRY(mends_require_transactions(survey.mends));
    if (order.mode >= BEFORE_ASKING)
        TRY(mends_require_grants(context->world, context->arena, survey.mends));
    *result = report(context, baseline, order, &survey);
    if (order.mode != FOR_REAL)
        return 0;
    int r = order.agreed && !json_equal(order.agreed, json_object_get(*result, "overwrites"))
                ? errorf(-EAGAIN, "the city has changed since that was shown; try again")
                : mends_apply(context->world, context->arena, survey.mends);
    return r < 0 ? errorf(r, "nothing was restored: %s", error_message()) : 0;
}

int city_restore(struct city_context *context, const struct city *city, struct restore_order order,
                 json_t **result)
{
    if (order.scratch && strcasecmp(order.scratch, SPAWN_TABLE) == 0)
        return errorf(-EPERM, "--into takes a scratch copy; " SPAWN_TABLE
                              " itself would get spawns without their side rows");
    struct baseline baseline;
    struct cell file;
    AUTO_JSON json_t *outcome = NULL;
    TRY(load_chosen(context, city, &order.number, &baseline, &file));
    TRY(open_world(context));
    TRY(db_begin_consistent(context->world));
    TRY(db_end(context->world, carry_out(context, &baseline, order, &outcome)));
    *result = json_incref(outcome);
    return 0;
}

int city_plot(struct city_context *context, const struct city *city, json_t **result)
{
    static const char *const names[FATE_COUNT] = {"present", "present", "missing", "conflict"};
    struct baseline baseline;
    struct cell file;
    struct survey survey;
    int64_t number = NEWEST_BASELINE, counts[FATE_COUNT] = {0};
    TRY(load_chosen(context, city, &number, &baseline, &file));
    TRY(open_world(context));
    TRY(db_begin_consistent(context->world));
    TRY(db_end(context->world,
               survey_city(context->world, context->arena, &baseline, FOR_A_MAP, NULL, &survey)));
    int x = table_require_column(&baseline.spawns, "position_x"),
        y = table_require_column(&baseline.spawns, "position_y");
    TRY(MIN(x, y));

    json_t *points = json_array();
    FOR_EACH (finding, survey.findings) {
        const struct row *row = &baseline.spawns.rows.items[finding - survey.findings.items];
        counts[finding->fate]++;
        json_array_append_new(points,
                              json_pack("{s:I, s:I, s:f, s:f, s:s, s:s*}", "guid", (json_int_t)finding->guid,
                                        "entry", (json_int_t)finding->entry, "x", row_real(row, (size_t)x),
                                        "y", row_real(row, (size_t)y), "fate", names[finding->fate],
                                        "changes", finding->fate == EDITED ? finding->changes.bytes : NULL));
    }
    add_names(context, points);
    *result = describe(&baseline, number);
    set_number(*result, "missing", counts[MISSING]);
    set_number(*result, "conflicts", counts[CONFLICT]);
    set_number(*result, "edited", counts[EDITED]);
    return json_object_set_new(*result, "points", points);
}

int city_overview(struct city_context *context, city_list cities, json_t **list)
{
    *list = json_array();
    FOR_EACH (city, cities) {
        AUTO_JSON json_t *baselines = NULL;
        TRY(baseline_store_list(context->db, context->arena, city, &baselines));
        json_t *item = json_pack("{s:s, s:s, s:n, s:n, s:n}", "city", city->name, "box", city->box,
                                 "baseline", "taken_at", "spawns");
        if (json_array_size(baselines))
            json_object_update(item, json_array_get(baselines, json_array_size(baselines) - 1));
        json_object_set_new(item, "box", json_string(city->box));
        json_array_append_new(*list, item);
    }
    return 0;
}
