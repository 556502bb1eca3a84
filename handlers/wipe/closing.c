#include "handlers/wipe/closing.h"

#include "core/bulk.h"
#include "core/map.h"
#include "handlers/wipe/report.h"

enum { INCIDENTS_A_STEP = 200 };

#define REWORDING_PATIENCE (45 * SECOND)

struct reader {
    struct record record;
    int64_t last_mailed_at;
    struct map deaths_reported; /* by event id */
};

struct closing {
    struct batch *batch;
    struct map readers;   /* by persona */
    struct map incidents; /* by id, to its casualty_list */
    struct bulk reports;
};

static struct reader *reader_for(struct closing *closing, uint64_t persona)
{
    struct reader *reader =
        map_ensure(closing->batch->arena, &closing->readers, KEY(persona), sizeof *reader);
    if (!reader->record.wipes.count)
        reader->last_mailed_at = NEVER;
    return reader;
}

static void remember(struct arena *arena, struct reader *reader, uint64_t event_id, int64_t closed_at,
                     struct past_wipe wipe, bool mailed)
{
    LIST_ADD(arena, reader->record.wipes, wipe);
    map_put(arena, &reader->deaths_reported, KEY(event_id), reader);
    reader->record.reports += mailed;
    reader->record.skipped = mailed ? 0 : reader->record.skipped + 1;
    if (mailed)
        reader->last_mailed_at = closed_at;
}

static int load_records(struct closing *closing, id_list humans)
{
    struct batch *batch = closing->batch;
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT persona, event_id, closed_at, seconds, killer, body IS NOT NULL"
                 " FROM hearsay_wipe_reports WHERE persona IN (?) ORDER BY closed_at, event_id",
                 humans));
    FOR_EACH (row, rows)
        remember(batch->arena, reader_for(closing, row_uint(row, 0)), row_uint(row, 1), row_time(row, 2),
                 (struct past_wipe){row_int(row, 3), row_text(row, 4)}, row_int(row, 5));
    return 0;
}

static int load_deaths(struct closing *closing, id_list incident_ids)
{
    struct batch *batch = closing->batch;
    struct sql in_these = sql_new(batch->db, batch->arena);
    sql_add(&in_these, "incident_id IN (?)", incident_ids);
    casualty_list all = {0};
    TRY(casualties_load(batch, in_these, &all));

    id_list humans = {0};
    FOR_EACH (item, all) {
        casualty_list *deaths =
            map_ensure(batch->arena, &closing->incidents, KEY((*item)->incident_id), sizeof *deaths);
        LIST_ADD(batch->arena, *deaths, *item);
        if (!(*item)->bot)
            LIST_ADD(batch->arena, humans, (*item)->persona);
    }
    return humans.count ? load_records(closing, humans) : 0;
}

static void mail_report(struct batch *batch, const struct casualty *human, casualty_list deaths,
                        struct report report)
{
    const char *killer = summarize_wipe(deaths).killer;
    struct command mail = mail_command(LIST_LAST(deaths)->event_id, guid_of_persona(human->persona),
                                       report.subject, report.body);
    if (!batch->settings->chat_reword_wipes || !*batch->settings->model_url) {
        LIST_ADD(batch->arena, batch->commands, mail);
        return;
    }
    struct request request = {.purpose = PURPOSE_REPORT,
                              .command = mail,
                              .deadline = batch->now + REWORDING_PATIENCE,
                              .listener = character_of_persona(human->persona, human->victim),
                              .gist = killer ? killer : deaths.items[0]->victim};
    FOR_EACH (death, deaths)
        LIST_ADD(batch->arena, request.victims, (*death)->victim);
    batch_request(batch, request);
}

static void report_to(struct closing *closing, const struct casualty *human, casualty_list deaths,
                      int64_t closed_at)
{
    struct batch *batch = closing->batch;
    struct reader *reader = reader_for(closing, human->persona);
    FOR_EACH (death, deaths)
        if (map_get(&reader->deaths_reported, KEY((*death)->event_id)))
            return;

    struct past_wipe wipe = summarize_wipe(deaths);
    struct report report = {0};
    bool due = llabs(closed_at - reader->last_mailed_at) >= batch->settings->wipe_report_gap;
    if (due) {
        report = write_report(batch->arena, deaths, human, &reader->record);
        mail_report(batch, human, deaths, report);
    }
    bulk_add(&closing->reports, human->persona, human->event_id, human->victim, db_time(closed_at),
             wipe.seconds, wipe.killer, report.subject, report.body);
    remember(batch->arena, reader, human->event_id, closed_at, wipe, due);
}

int close_incidents(struct batch *batch, int64_t feed_time)
{
    struct rows due;
    TRY(db_query(batch->db, batch->arena, &due,
                 "SELECT id, closes_at, was_closed FROM hearsay_incidents FORCE INDEX (by_state)"
                 " WHERE state = 'open' AND closes_at < ? ORDER BY closes_at, id LIMIT ?",
                 db_time(feed_time), (int)INCIDENTS_A_STEP));
    if (!due.count)
        return 0;
    id_list ids = {0};
    FOR_EACH (row, due)
        LIST_ADD(batch->arena, ids, row_uint(row, 0));

    struct closing closing = {
        .batch = batch,
        .reports = bulk_new(batch->db, batch->arena,
                            "INSERT INTO hearsay_wipe_reports (persona, event_id, reader, closed_at, seconds,"
                            " killer, subject, body) VALUES ?"),
    };
    TRY(load_deaths(&closing, ids));
    FOR_EACH (row, due) {
        const casualty_list *deaths =
            map_ensure(batch->arena, &closing.incidents, KEY(row_uint(row, 0)), sizeof *deaths);
        FOR_EACH (item, *deaths)
            if (!(*item)->bot)
                report_to(&closing, *item, *deaths, row_time(row, 1));
        if (deaths->count && !row_int(row, 2))
            batch_add_fact(batch, wipe_as_fact(batch->arena, *deaths));
    }
    TRY(bulk_finish(&closing.reports));
    TRY(db_exec(batch->db, "UPDATE hearsay_incidents SET state = 'closed', was_closed = TRUE WHERE id IN (?)",
                ids));
    return due.count == INCIDENTS_A_STEP;
}
