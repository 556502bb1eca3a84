#include "sidecar/web/reader.h"

#include "core/clock.h"
#include "core/log.h"
#include "pipeline/schema.h"
#include "sidecar/reports/status.h"

#define RETRY_PAUSE SECOND
#define UNUSED_LIMIT (2 * MINUTE)
#define TALLY_LIFETIME (10 * MINUTE) /* as often as events are pruned */
#define TEND_PAUSE (10 * SECOND)
#define PROBES_LIFETIME (15 * SECOND)

#define PUBLIC ((struct view){.is_public = true})

static int start_session(struct reader *reader)
{
    TRY(db_open_for_visitors(&reader->settings->realm_characters_database, &reader->db));
    return schema_require(reader->db);
}

int reader_connect(struct reader *reader)
{
    int64_t now = clock_monotonic(), nothing;
    reader->used_at = now;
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
    json_decref(reader->probes);
    reader->probes = NULL;
}

void reader_complain(struct reader *reader)
{
    int64_t now = clock_monotonic();
    if (!reader->complained_at || now - reader->complained_at >= MINUTE) {
        reader->complained_at = now;
        log_warning("dashboard: %s", error_message());
    }
}

static void renew_probes(struct reader *reader)
{
    if (reader->probes && clock_monotonic() - reader->probed_at < PROBES_LIFETIME)
        return;
    json_decref(reader->probes);
    reader->probes = status_probes(reader->settings, PUBLIC);
    reader->probed_at = clock_monotonic();
}

int reader_status(struct reader *reader, json_t **status)
{
    renew_probes(reader);
    return realm_status(reader->db, reader->settings, PUBLIC, reader->tally, reader->probes, status);
}

/* Counts from the start, to learn of pruning. The old tally serves until the new one is whole. */
static int recount(struct reader *reader, int64_t now)
{
    TRY(reader_connect(reader));
    int more = tally_step(reader->db, &reader->recount);
    if (more == 0) {
        reader->tally = reader->recount;
        reader->recount = (struct tally){0};
        reader->recount_at = now + TALLY_LIFETIME;
    }
    return more;
}

bool reader_tend(struct reader *reader)
{
    int64_t now = clock_monotonic();
    if (now < reader->tend_at)
        return false;
    /* Between recounts the tally takes in the new rows, so that a visitor finds few after a backlog too. */
    int more = now >= reader->recount_at ? recount(reader, now)
               : reader->db              ? tally_step(reader->db, &reader->tally)
                                         : 0;
    if (more < 0 || now - reader->used_at > UNUSED_LIMIT)
        reader_close(reader);
    reader->tend_at = more > 0 ? now : now + TEND_PAUSE;
    return more > 0;
}
