#include "pipeline/control.h"

#include "core/db/bulk.h"

static const char upsert[] =
    "INSERT INTO hearsay_control (name, value, updated_at) VALUES ?"
    " ON DUPLICATE KEY UPDATE value = VALUES(value), updated_at = VALUES(updated_at)";

int control_now(struct db *db, int64_t *now)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(
        db, &arena, &rows,
        "SELECT UTC_TIMESTAMP(3), (SELECT value FROM hearsay_control WHERE name = 'clock_shift_ms')"));
    *now = row_time(rows.items, 0) + row_int(rows.items, 1);
    return 0;
}

int control_set(struct db *db, const char *name, const char *value, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    struct bulk rows = bulk_new(db, &arena, upsert);
    bulk_add(&rows, name, value, db_time(now));
    return bulk_finish(&rows);
}

int control_beat(struct db *db, int64_t now)
{
    return control_set(db, "sidecar", HEARSAY_VERSION, now);
}

int control_publish_settings(struct db *db, const struct settings *settings, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    struct bulk rows = bulk_new(db, &arena, upsert);
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++)
        if (text_equal(setting->section, "script"))
            bulk_add(&rows, arena_printf(&arena, "script.%s", setting->key),
                     settings_value(settings, setting).amount, db_time(now));
    bulk_add(&rows, "script.wants_chat", settings->chat_enabled, db_time(now));
    bulk_add(&rows, "script.wants_presence",
             settings->chat_enabled || settings->director_enabled || !text_equal(settings->story_pace, "off"),
             db_time(now));
    bulk_add(&rows, "script.wants_stories", text_equal(settings->story_pace, "stormy"), db_time(now));
    bulk_add(&rows, "script.wants_play", settings->feed_record_play, db_time(now));
    bulk_add(&rows, "script.withholds", settings->chat_withhold, db_time(now));
    /* The script stops at the first that is empty, so rows left from a longer list do no harm. */
    string_list patterns = settings->chat_not_talk;
    for (size_t i = 0; i <= patterns.count; i++)
        bulk_add(&rows, arena_printf(&arena, "script.not_talk.%zu", i + 1),
                 i < patterns.count ? patterns.items[i] : "", db_time(now));
    const struct {
        const char *key;
        int64_t value;
    } pool[] = {
        {"enabled", settings->pool_enabled},
        {"poll_interval", settings->pool_poll_interval},
        {"snapshot_interval", settings->pool_snapshot_interval},
        {"commands_per_poll", settings->pool_commands_per_poll},
        {"max_bots", settings->pool_max_bots},
        {"reject_stale_versions", settings->pool_reject_stale_versions},
        {"slow_tick", settings->pool_slow_tick},
        {"abandon_after", settings->pool_abandon_after},
    };
    for (size_t i = 0; i < COUNT_OF(pool); i++)
        bulk_add(&rows, arena_printf(&arena, "script.pool.%s", pool[i].key), pool[i].value, db_time(now));
    return bulk_finish(&rows);
}
