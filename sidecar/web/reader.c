#include "sidecar/web/reader.h"

#include "core/clock.h"
#include "core/log.h"
#include "core/schema.h"
#include "sidecar/status.h"

enum { PATIENCE_SECONDS = 3, LONGEST_STATEMENT_SECONDS = 2, MOST_UNTALLIED = 20000 };

#define RETRY_PAUSE SECOND
#define UNUSED_LIMIT (2 * MINUTE)
#define TALLY_LIFETIME (10 * MINUTE) /* as often as events are pruned */
#define SHORTEST_TALLY_LIFETIME (10 * SECOND)

static int start_session(struct reader *reader)
{
    int64_t is_mariadb;
    TRY(db_open(&reader->settings->realm_characters_database, PATIENCE_SECONDS, &reader->db));
    TRY(db_query_int(reader->db, &is_mariadb, "SELECT VERSION() LIKE '%MariaDB%'"));
    if (is_mariadb)
        TRY(db_exec(reader->db, "SET max_statement_time = ?", (int)LONGEST_STATEMENT_SECONDS));
    else
        TRY(db_exec(reader->db, "SET max_execution_time = ?", LONGEST_STATEMENT_SECONDS * SECOND));
    TRY(db_exec(reader->db, "SET SESSION TRANSACTION READ ONLY"));
    return schema_require(reader->db);
}

int reader_connect(struct reader *reader)
{
    int64_t now = reader->used_at = clock_monotonic(), nothing;
    /* A connection that a restart has ended is no outage. */
    if (reader->db && db_query_int(reader->db, &nothing, "SELECT 1") >= 0)
        return 0;
    reader_close(reader);
    if (reader->failed_at && now - reader->failed_at < RETRY_PAUSE)
        return errorf(-ENOTCONN, "the database cannot be reached");
    int r = start_session(reader);
    reader->failed_at = r < 0 ? clock_monotonic() : 0;
    if (r < 0)
        reader_close(reader);
    return r < 0 ? -ENOTCONN : 0;
}

void reader_close(struct reader *reader)
{
    db_close(&reader->db);
}

void reader_complain(struct reader *reader)
{
    int64_t now = clock_monotonic();
    if (!reader->complained_at || now - reader->complained_at >= MINUTE) {
        reader->complained_at = now;
        log_warning("dashboard: %s", error_message());
    }
}

int reader_status(struct reader *reader, json_t **status)
{
    TRY(realm_status(reader->db, reader->settings, (struct view){.is_public = true}, reader->tally, status));
    reader->untallied = json_integer_value(json_at(*status, "events.done")) - reader->tally.done;
    return 0;
}

void reader_tend(struct reader *reader)
{
    int64_t now = clock_monotonic(), age = now - reader->tallied_at;
    if (reader->db && now - reader->used_at > UNUSED_LIMIT)
        reader_close(reader);
    bool is_stale = !reader->tallied_at || age > TALLY_LIFETIME ||
                    (reader->untallied > MOST_UNTALLIED && age > SHORTEST_TALLY_LIFETIME);
    if (!reader->db || !is_stale)
        return;
    reader->tallied_at = now;
    reader->untallied = 0;
    if (feed_tally(reader->db, &reader->tally) < 0)
        reader_close(reader);
}

enum { MICROSECONDS = 1000000, SAVINGS_SECONDS = 2 };

int64_t ration_wait(const struct ration *ration, const struct settings *settings)
{
    int64_t savings = INT64_C(100) * SAVINGS_SECONDS * MICROSECONDS / settings->web_busy_percent;
    int64_t overdraft = ration->spent_until - savings - clock_microseconds();
    return overdraft > 0 ? 1 + overdraft / MICROSECONDS : 0;
}

void ration_spend(struct ration *ration, const struct settings *settings, int64_t microseconds)
{
    int64_t began = clock_microseconds() - microseconds;
    ration->spent_until = MAX(ration->spent_until, began) + microseconds * 100 / settings->web_busy_percent;
}
