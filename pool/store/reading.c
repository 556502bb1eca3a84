#include "core/clock.h"
#include "pipeline/control.h"
#include "pool/store/store.h"

#include <stdio.h>

#define MATCHES_INTERVAL INT64_C(200)

/* A snapshot is stamped a little before it is committed. One that took longer is found by the full read. */
#define COMMIT_LAG INT64_C(500)
#define FULL_READ_INTERVAL (3 * SECOND)
#define FRESH_PULSE (3 * SECOND)

static int load_matches(struct store *store, struct coordinator *coordinator, id_list ids)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(
        store->db, &arena, &rows,
        "SELECT id, seed, state, reason, lost, tasks_done, plan FROM hearsay_pool_matches WHERE id IN (?) ORDER BY id",
        ids));
    FOR_EACH (row, rows) {
        struct match_record record = {.id = row_uint(row, 0),
                                      .seed = row_uint(row, 1),
                                      .state = match_state_named(row_text(row, 2)),
                                      .lost = (uint32_t)row_uint(row, 4),
                                      .tasks_done = (uint32_t)row_uint(row, 5)};
        snprintf(record.reason, sizeof record.reason, "%s", row_text(row, 3));
        coordinator_add_match(coordinator, &record, PB_UNPACK(&arena, plan__plan, row_bytes(row, 6)));
    }
    return 0;
}

static void lease_from(const struct row *row, struct lease_record *lease)
{
    *lease = (struct lease_record){.bot = (uint32_t)row_uint(row, 0),
                                   .match = row_uint(row, 1),
                                   .slot = (uint32_t)row_uint(row, 2),
                                   .state = lifecycle_named(row_text(row, 3)),
                                   .revision = row_uint(row, 4),
                                   .epoch = row_uint(row, 5),
                                   .version = row_uint(row, 7),
                                   .session = row_uint(row, 9),
                                   .tasks_done = (uint32_t)row_uint(row, 10),
                                   .task_ms = row_int(row, 11),
                                   .notes_length = MIN(row->cells[12].length, (size_t)LONGEST_NOTES),
                                   .has_home = row_text(row, 13) != NULL,
                                   .home = COMMUNICATION__POINT__INIT};
    snprintf(lease->server, sizeof lease->server, "%s", row_text(row, 6));
    snprintf(lease->worker, sizeof lease->worker, "%s", row_text(row, 8));
    memcpy(lease->notes, row->cells[12].text, lease->notes_length);
    lease->home.x = (float)row_real(row, 13);
    lease->home.y = (float)row_real(row, 14);
    lease->home.z = (float)row_real(row, 15);
}

int store_load(struct store *store, struct coordinator *coordinator)
{
    AUTO_ARENA struct arena arena = {0};
    id_list ids = {0};
    struct rows leases;
    TRY(db_query_ids(store->db, &arena, &ids,
                     "SELECT id FROM hearsay_pool_matches WHERE state IN " UNDER_WAY
                     " UNION SELECT match_id FROM hearsay_pool_leases WHERE live = 1"));

    TRY(load_matches(store, coordinator, ids));

    TRY(db_query(
        store->db, &arena, &leases,
        "SELECT bot, match_id, slot, state, revision, epoch, server, version, worker, session, tasks_done,"
        " task_ms, notes, home_x, home_y, home_z FROM hearsay_pool_leases WHERE live = 1"
        " ORDER BY match_id, slot"));
    FOR_EACH (row, leases) {
        struct lease_record lease;
        lease_from(row, &lease);
        coordinator_adopt_lease(coordinator, &lease);
    }
    return 0;
}

static int read_matches(struct store *store, struct coordinator *coordinator, struct arena *arena)
{
    struct rows rows;
    TRY(db_query(store->db, arena, &rows,
                 "SELECT id, stop_asked FROM hearsay_pool_matches FORCE INDEX (by_state)"
                 " WHERE state IN " UNDER_WAY " AND (state = 'queued' OR stop_asked)"));
    id_list unknown = {0};
    FOR_EACH (row, rows)
        if (!coordinator_knows_match(coordinator, row_uint(row, 0)))
            LIST_ADD(arena, unknown, row_uint(row, 0));
    if (unknown.count)
        TRY(load_matches(store, coordinator, unknown));
    FOR_EACH (row, rows)
        if (row_int(row, 1))
            coordinator_stop_match(coordinator, row_uint(row, 0));
    return 0;
}

static int read_pulse(struct store *store, struct coordinator *coordinator, struct arena *arena)
{
    struct rows rows;
    TRY(db_query(store->db, arena, &rows,
                 "SELECT tick_ms, written_at FROM hearsay_pool_pulse WHERE written_at >= ?",
                 db_time(store->now - FRESH_PULSE)));
    FOR_EACH (row, rows) {
        if (row_time(row, 1) != store->pulse_written_at)
            coordinator_take_pulse(coordinator, row_int(row, 0), clock_monotonic());
        store->pulse_written_at = row_time(row, 1);
    }
    return 0;
}

static int read_acks(struct store *store, struct coordinator *coordinator, struct arena *arena)
{
    struct rows rows = {0};
    id_list unanswered = coordinator_unanswered_orders(coordinator, arena);
    if (unanswered.count)
        TRY(db_query(
            store->db, arena, &rows,
            "SELECT order_id, outcome, version FROM hearsay_pool_acks WHERE order_id IN (?) ORDER BY order_id",
            unanswered));
    FOR_EACH (row, rows)
        coordinator_take_ack(coordinator, row_uint(row, 0), row_text(row, 1), row_uint(row, 2));
    return 0;
}

/* Whatever is missing or out of range reads as 0. */
static uint64_t natural(const json_t *object, const char *key)
{
    double number = json_number_value(json_object_get(object, key));
    return number > 0 && number < 0x1p63 ? (uint64_t)number : 0;
}

static double coordinate(const json_t *object, const char *key)
{
    double number = json_number_value(json_object_get(object, key));
    return number >= -WORLD_EDGE && number <= WORLD_EDGE ? number : 0;
}

static pb_point *point_of(struct arena *arena, const json_t *object)
{
    return point_new(arena, coordinate(object, "x"), coordinate(object, "y"), coordinate(object, "z"));
}

static pb_snapshot *snapshot_of(struct arena *arena, const json_t *state)
{
    enum { MOST_CREATURES = 8 };
    pb_snapshot *snapshot = PB_NEW(arena, communication__snapshot);
    snapshot->map = (uint32_t)natural(state, "map");
    snapshot->instance = (uint32_t)natural(state, "instance");
    snapshot->at = point_of(arena, state);
    snapshot->level = (uint32_t)natural(state, "level");
    snapshot->class_id = (uint32_t)natural(state, "class");
    snapshot->health = (uint32_t)natural(state, "health");
    snapshot->in_combat = json_is_true(json_object_get(state, "combat"));
    snapshot->doing = verb_named(json_string_at(state, "doing"));
    snapshot->target = natural(state, "target");
    snapshot->leader = (uint32_t)natural(state, "leader");
    snapshot->watching = (uint32_t)natural(state, "watching");

    const json_t *creatures = json_object_get(state, "creatures");
    snapshot->n_creatures = MIN(json_array_size(creatures), (size_t)MOST_CREATURES);
    snapshot->creatures = arena_alloc(arena, MOST_CREATURES * sizeof(pb_creature *));
    for (size_t i = 0; i < snapshot->n_creatures; i++) {
        const json_t *seen = json_array_get(creatures, i);
        pb_creature *creature = snapshot->creatures[i] = PB_NEW(arena, communication__creature);
        creature->id = natural(seen, "id");
        creature->entry = (uint32_t)natural(seen, "entry");
        creature->at = point_of(arena, seen);
        creature->health = (uint32_t)natural(seen, "health");
        creature->in_combat = json_is_true(json_object_get(seen, "combat"));
        creature->has_loot = json_is_true(json_object_get(seen, "loot"));
    }
    return snapshot;
}

static void take_snapshot(void *coordinator, const struct row *row)
{
    uint32_t bot = (uint32_t)row_uint(row, 0);
    if (!coordinator_wants_bot_report(coordinator, bot, row_text(row, 1), row_uint(row, 2)))
        return;
    AUTO_ARENA struct arena arena = {0};
    AUTO_JSON json_t *state = json_loads(row_text(row, 3), 0, NULL);
    struct bot_report report = {.standing = standing_named(json_string_at(state, "standing")),
                                .serial = row_uint(row, 2),
                                .epoch = natural(state, "epoch"),
                                .version = natural(state, "version"),
                                .sequence = natural(state, "sequence"),
                                .snapshot = snapshot_of(&arena, state)};
    snprintf(report.server, sizeof report.server, "%s", row_text(row, 1));
    coordinator_take_bot_report(coordinator, bot, &report);
}

static int read_snapshots(struct store *store, struct coordinator *coordinator)
{
    int64_t since = store->read_at - COMMIT_LAG;
    store->read_at = store->now;
    if (llabs(store->now - store->all_read_at) < FULL_READ_INTERVAL)
        return db_scan(store->db, take_snapshot, coordinator,
                       "SELECT bot, server, serial, state FROM hearsay_pool_snapshots WHERE written_at >= ?",
                       db_time(since));
    store->all_read_at = store->now;
    return db_scan(store->db, take_snapshot, coordinator,
                   "SELECT s.bot, s.server, s.serial, s.state FROM hearsay_pool_leases l"
                   " JOIN hearsay_pool_snapshots s ON s.bot = l.bot WHERE l.live = 1");
}

int store_read_news(struct store *store, struct coordinator *coordinator)
{
    AUTO_ARENA struct arena arena = {0};
    TRY(control_now(store->db, &store->now));
    store->now_monotonic = clock_monotonic();
    if (llabs(store->now - store->matches_read_at) >= MATCHES_INTERVAL) {
        store->matches_read_at = store->now;
        TRY(read_matches(store, coordinator, &arena));
        if (!coordinator_is_idle(coordinator))
            TRY(read_pulse(store, coordinator, &arena));
    }
    if (coordinator_is_idle(coordinator))
        return 0;
    TRY(read_acks(store, coordinator, &arena));
    return read_snapshots(store, coordinator);
}
