#include "tests/sidecar/fixture.h"

#include "core/control.h"
#include "core/schema.h"
#include "core/table_guard.h"
#include "core/view.h"
#include "knowledge/traits.h"
#include "sidecar/feed/jobs.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

struct db *db;
struct settings settings;
struct feed feed;

static uint64_t last_event_id;

void empty_tables(void)
{
    struct rows tables;
    must(db_query(db, &test_arena, &tables,
                  "SELECT TABLE_NAME FROM information_schema.TABLES"
                  " WHERE TABLE_SCHEMA = DATABASE() AND TABLE_TYPE = 'BASE TABLE'"));
    FOR_EACH (table, tables)
        must(db_exec(db, "DELETE FROM ?", db_name(row_text(table, 0))));
    must(control_set(db, "schema", format("%d", schema_latest()), NOON));
    must(table_guard_record(db));
    last_event_id = 0;
}

void start_fixture(void)
{
    db = open_database(TEST_DATABASE);
    empty_tables();
    setenv("AC_CHARACTER_DATABASE_INFO", sidecar_connection_to(TEST_DATABASE), 1);
    settings_set_defaults(&test_arena, &settings);
    must(traits_load(""));
    set_setting("realm.characters_database", sidecar_connection_to(TEST_DATABASE));
    feed = (struct feed){
        .db = open_as_sidecar(TEST_DATABASE), .settings = &settings, .handlers = handler_registry};
    set_clock(NOON);
}

void end_fixture(void)
{
    db_close(&db);
    db_close(&feed.db);
}

void set_clock(int64_t instant)
{
    /* Half a millisecond on, so that rounding to a double cannot tip it into the one before. */
    double seconds = ((double)instant + 0.5) / 1000;
    must(db_exec(db, "SET timestamp = ?", seconds));
    must(db_exec(feed.db, "SET timestamp = ?", seconds));
}

void use_real_clock(void)
{
    must(db_exec(db, "SET timestamp = DEFAULT"));
    must(db_exec(feed.db, "SET timestamp = DEFAULT"));
}

void use_world_database(const char *database)
{
    grant_least_privilege(TEST_DATABASE, database);
    set_setting("realm.world_database", sidecar_connection_to(database));
    setenv("AC_WORLD_DATABASE_INFO", sidecar_connection_to(database), 1);
}

void set_setting(const char *name, const char *value)
{
    const struct setting *setting;
    must(setting_find(name, &setting));
    must(settings_assign(&test_arena, &settings, setting, value, FROM_FILE, "the test"));
}

uint64_t given(int64_t at, const char *kind, const char *payload)
{
    must(db_exec(db, "INSERT INTO hearsay_events (id, happened_at, kind, payload) VALUES (?, ?, ?, ?)",
                 ++last_event_id, db_time(at), kind, payload));
    return last_event_id;
}

void drain_feed(void)
{
    while (must(feed_step(&feed)))
        continue;
}

void run_jobs(void)
{
    int64_t now;
    struct schedule schedule = {0};
    must(control_now(db, &now));
    while (must(jobs_run_due(&feed, &schedule, now)))
        continue;
}

void run_at(int64_t instant)
{
    set_clock(instant);
    drain_feed();
    run_jobs();
}

const char *file_with(const char *name, const char *bytes, size_t length)
{
    const char *path = format("%s/%s", getenv("SCRATCH_DB"), name);
    FILE *file = fopen(path, "wb");
    ck_assert(file && fwrite(bytes, 1, length, file) == length && fclose(file) == 0);
    return path;
}

const char *text_folder_with(const char *name, const char *text)
{
    ck_assert_int_eq(shell("cd \"$SCRATCH_DB\" && rm -rf text && mkdir -p text/lines text/traits").status, 0);
    file_with(format("text/%s", name), text, strlen(text));
    return format("%s/text", getenv("SCRATCH_DB"));
}

static void add_members(struct text *text, const json_t *object, const char *keys)
{
    char *rest = arena_strdup(&test_arena, keys);
    for (const char *key; (key = strsep(&rest, ","));) {
        const json_t *value = json_at(object, key);
        ck_assert_msg(value, "the JSON has no %s", key);
        char *encoded = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(6));
        text_addf(text, "%s%s", json_is_string(value) ? json_string_value(value) : encoded, rest ? "|" : "");
        free(encoded);
    }
}

const char *members_of(const char *json_text, const char *keys)
{
    AUTO_JSON json_t *json = json_loads(json_text, JSON_ALLOW_NUL, NULL);
    ck_assert_msg(json, "not one JSON value: %.500s", json_text);
    struct text text = {.arena = &test_arena};
    if (json_is_object(json))
        add_members(&text, json, keys);
    for (size_t i = 0; i < json_array_size(json); i++) {
        text_add(&text, i ? "\n" : "");
        add_members(&text, json_array_get(json, i), keys);
    }
    return text_string(&text);
}

const char *listed(const char *arguments, const char *keys)
{
    struct outcome outcome = shell(format("hearsay --json %s", arguments));
    ck_assert_msg(outcome.status == 0, "hearsay %s: status %d: %s", arguments, outcome.status, outcome.err);
    return members_of(outcome.out, keys);
}

void expect_in_at(const char *text, const char *part, const char *file, int line)
{
    ck_assert_msg(strstr(text, part), "%s:%d: expected '%s' in: %.1500s", file, line, part, text);
}

void pause_briefly(void)
{
    usleep(10 * 1000);
}

void stop_sidecar(struct process sidecar)
{
    kill(sidecar.pid, SIGTERM);
    struct outcome outcome = process_finish(sidecar);
    ck_assert_msg(outcome.status == 0, "status %d: %s", outcome.status, outcome.err);
}
