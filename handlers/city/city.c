/* A `city` event asks for a city's first snapshot. The batch only notes the request; a job reads the world.
 */
#include "core/db/bulk.h"
#include "core/log.h"
#include "handlers/city/actions.h"
#include "handlers/city/atlas.h"
#include "handlers/city/attachments.h"
#include "handlers/city/baseline_store.h"
#include "handlers/city/commands.h"
#include "handlers/handler.h"

static int store(struct batch *batch, void *state)
{
    (void)state;
    struct bulk requests =
        bulk_new(batch->db, batch->arena, "REPLACE INTO hearsay_city_requests (event_id, name) VALUES ?");
    FOR_EACH (event, batch->events)
        if (event_is(event, "city"))
            bulk_add(&requests, event->id, event_text(event, "name"));
    return bulk_finish(&requests);
}

static int snapshot_if_first(struct city_context *context, const char *name)
{
    city_list cities;
    const struct city *city;
    int64_t newest;
    TRY(atlas_list(context->db, context->arena, context->settings, &cities));
    TRY(atlas_find(context->arena, cities, name, &city));
    TRY(baseline_store_newest(context->db, context->arena, city, &newest));
    if (newest)
        return 0;
    AUTO_JSON json_t *result = NULL;
    TRY(city_snapshot(context, city, false, &result));
    log_info("took the first snapshot of %s", city->name);
    return 0;
}

/* One request a step. If it cannot be met its event fails after all, and can be retried like any other. */
static int take_requested_snapshot(struct batch *batch, int64_t feed_time)
{
    (void)feed_time;
    struct rows requests;
    TRY(db_query(batch->db, batch->arena, &requests,
                 "SELECT event_id, name FROM hearsay_city_requests ORDER BY event_id LIMIT 1"));
    if (!requests.count)
        return 0;
    uint64_t event_id = row_uint(requests.items, 0);
    TRY(db_exec(batch->db, "DELETE FROM hearsay_city_requests WHERE event_id = ?", event_id));
    TRY(db_exec(batch->db, "SAVEPOINT before_snapshot"));

    struct city_context context = {.db = batch->db, .arena = batch->arena, .settings = batch->settings};
    int r = snapshot_if_first(&context, row_text(requests.items, 1));
    db_close(&context.world);
    if (r >= 0)
        return 1;

    const char *cause = event_error_text(batch->arena, error_message());
    TRY(db_exec(batch->db, "ROLLBACK TO SAVEPOINT before_snapshot"));
    TRY(db_exec(batch->db,
                "UPDATE hearsay_events SET state = 'failed', applied = FALSE, error = ? WHERE id = ?", cause,
                event_id));
    log_warning("event %" PRIu64 " (city) is set aside: %s", event_id, cause);
    return 1;
}

static const char *deed(struct arena *arena, const struct event *event)
{
    return arena_printf(arena, "snapshot of %s", event_text(event, "name"));
}

static int check_city(struct arena *arena, const char *name, const char *box)
{
    return city_define(arena, name, box, &(struct city){0});
}

static void add_restored(struct arena *arena, const char *on_spawns, const char *on_side_tables,
                         const char *purpose, grant_list *grants)
{
    struct grant grant = {GRANT_IN_WORLD, GRANT_GAME_TABLE, "creature", on_spawns, purpose};
    LIST_ADD(arena, *grants, grant);
    grant.privileges = on_side_tables;
    for (const struct attachment *attachment = attachments; attachment->table; attachment++) {
        grant.table = attachment->table;
        LIST_ADD(arena, *grants, grant);
    }
    grant.table = WAYPOINT_TABLE;
    LIST_ADD(arena, *grants, grant);
}

static void add_grants(struct arena *arena, grant_list *grants)
{
    add_restored(arena, "INSERT", "INSERT", "only for `hearsay city restore`", grants);
    add_restored(arena, "UPDATE", "UPDATE, DELETE", "only for `hearsay city restore --exact`", grants);
}

HANDLER(city, .is_always_on = true,
        .tables = "hearsay_city_baselines hearsay_city_parts hearsay_city_requests", .open_section = "cities",
        .check_entry = check_city,
        .events = ARRAY_OF(struct event_kind,
                           {"city", EVENT_KEYS({"name", KEY_NAME}), AUDIENCE_PUBLIC, .deed = deed}),
        .on = HOOKS({"city"}), .store = store,
        .jobs = JOBS({"take requested snapshots", SECOND, take_requested_snapshot, .is_live_only = true}),
        .lookups = city_lookups, .commands = city_commands, .add_grants = add_grants,
        .losses = COUNTS({"city baselines", "`hearsay city export` saves one", "hearsay_city_baselines"}));
