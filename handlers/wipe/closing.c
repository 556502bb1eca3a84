#include "handlers/wipe/closing.h"

#include "core/map.h"
#include "handlers/wipe/record.h"
#include "knowledge/people/players.h"
#include "knowledge/people/readers.h"

enum { INCIDENTS_A_STEP = 200 };

#define REWORDING_PATIENCE (45 * SECOND)

/* From an incident's id to its casualty_list. */
static int load_deaths(struct batch *batch, id_list incident_ids, struct map *incidents)
{
    struct sql in_these = sql_new(batch->db, batch->arena);
    sql_add(&in_these, "incident_id IN (?)", incident_ids);
    casualty_list all = {0};
    TRY(casualties_load(batch, in_these, &all));
    FOR_EACH (item, all) {
        casualty_list *deaths =
            map_ensure(batch->arena, incidents, KEY((*item)->incident_id), sizeof *deaths);
        LIST_ADD(batch->arena, *deaths, *item);
    }
    return 0;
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
                              .language = language_now()->name,
                              .gist = killer ? killer : deaths.items[0]->victim};
    FOR_EACH (death, deaths)
        LIST_ADD(batch->arena, request.victims, (*death)->victim);
    batch_request(batch, request);
}

static int report_to(struct batch *batch, const struct casualty *human, casualty_list deaths,
                     int64_t closed_at)
{
    struct record record;
    TRY(record_load(batch, human->persona, deaths, &record));
    if (record.has_this_one)
        return 0;

    struct past_wipe wipe = summarize_wipe(deaths);
    struct report report = {0};
    bool due = llabs(closed_at - record.mailed_at) >= batch->settings->wipe_report_gap;
    if (due) {
        WRITING_TO(batch, human->persona, human->victim);
        report = write_report(batch->arena, deaths, human, &record);
        mail_report(batch, human, deaths, report);
    }
    return db_exec(
        batch->db,
        "INSERT INTO hearsay_wipe_reports (persona, event_id, reader, closed_at, seconds, killer, subject,"
        " body, number, mailed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        human->persona, human->event_id, human->victim, db_time(closed_at), wipe.seconds, wipe.killer,
        report.subject, report.body, record.wipes + 1, record.reports + due);
}

/* Bots are not to remember what came before a player's `.hs forget`, so the story is told without them. */
static int add_fact(struct batch *batch, casualty_list deaths)
{
    id_list humans = {0};
    struct players players;
    FOR_EACH (death, deaths)
        if (!(*death)->bot)
            LIST_ADD(batch->arena, humans, (*death)->persona);
    TRY(players_load(batch->db, batch->arena, humans, &players));
    casualty_list remembered = {0};
    FOR_EACH (death, deaths)
        if ((*death)->bot || player_with(&players, (*death)->persona)->forgot_event < (*death)->event_id)
            LIST_ADD(batch->arena, remembered, *death);
    if (remembered.count)
        batch_add_fact(batch, wipe_as_fact(batch->arena, remembered));
    return 0;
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

    struct map incidents = {0};
    TRY(load_deaths(batch, ids, &incidents));
    FOR_EACH (row, due) {
        const casualty_list *deaths =
            map_ensure(batch->arena, &incidents, KEY(row_uint(row, 0)), sizeof *deaths);
        FOR_EACH (item, *deaths)
            if (!(*item)->bot && !is_disowned((*item)->persona))
                TRY(report_to(batch, *item, *deaths, row_time(row, 1)));
        if (!row_int(row, 2))
            TRY(add_fact(batch, *deaths));
    }
    TRY(db_exec(batch->db, "UPDATE hearsay_incidents SET state = 'closed', was_closed = TRUE WHERE id IN (?)",
                ids));
    return due.count == INCIDENTS_A_STEP;
}
