/* A `city` event asks for a city's first snapshot. The batch only notes the request; a job reads the world.
 */
#include "core/db/bulk.h"
#include "core/log.h"
#include "handlers/city/actions.h"
#include "handlers/city/atlas.h"
#include "handlers/city/baseline_store.h"
#include "handlers/handler.h"

#include <inttypes.h>

static int store(struct batch *batch, void *state)
{
    (void)state;
    struct bulk requests =
        bulk_new(batch->db, batch->arena, "REPLACE INTO hearsay_city_requests (event_id, name) VALUES ?");
    FOR_EACH (event, batch->events)
        if (event->kind == EVENT_CITY)
            bulk_add(&requests, event->id, event->city);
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

const struct handler city_handler = {
    .name = "city",
    .store = store,
    .jobs =
        (const struct job[]){
            {.name = "take requested snapshots", .every = SECOND, .run = take_requested_snapshot}, {0}},
};
