#include "pipeline/missed.h"

#include "core/db/bulk.h"
#include "pipeline/faults.h"

#define INSERT "INSERT INTO hearsay_missed (handler, what, event_id, persona, other, text) VALUES ?"

int failures_load(struct batch *batch)
{
    struct failures *failures = batch->failures = ARENA_NEW(batch->arena, struct failures);
    failures->arena = batch->arena;
    TRY(db_query(batch->db, batch->arena, &failures->faults,
                 "SELECT handler, part FROM hearsay_faults UNION SELECT handler, '" EVENTS_PART
                 "' FROM hearsay_missed GROUP BY handler"));
    FOR_EACH (row, failures->faults)
        if (text_equal(row_text(row, 1), EVENTS_PART))
            LIST_ADD(batch->arena, failures->behind, row_text(row, 0));
    return 0;
}

bool is_behind(const struct batch *batch, const struct handler *handler)
{
    return batch->failures && strings_have(batch->failures->behind, handler->name);
}

void mark_behind(struct failures *failures, const struct handler *handler)
{
    if (!strings_have(failures->behind, handler->name))
        LIST_ADD(failures->arena, failures->behind, handler->name);
}

int missed_keep(struct batch *batch, const struct handler *handler, happening_list happenings)
{
    struct bulk rows = bulk_new(batch->db, batch->arena, INSERT);
    FOR_EACH (happening, happenings) {
        const struct fact *fact = happening->fact;
        if (fact)
            bulk_add(&rows, handler->name, "fact", db_id(fact->event_id), fact->story.doer.persona,
                     fact->object.persona, fact_to_text(batch->arena, fact));
        else
            bulk_add(&rows, handler->name, "event", happening->event->id, 0, 0, "");
    }
    return bulk_finish(&rows);
}

/* A move must keep its place in line. What only drops rows is done at once as well, unless it could hit those
 * that an earlier move has yet to take away. */
int missed_holds_back(struct batch *batch, const struct handler *handler, struct change change)
{
    if (!is_behind(batch, handler))
        return 0;
    struct rows moves;
    return change.to
               ? 1
               : db_query(
                     batch->db, batch->arena, &moves,
                     "SELECT 1 FROM hearsay_missed WHERE what = 'move' AND persona IN (?) AND handler = ? LIMIT 1",
                     change.personas, handler->name);
}

int missed_keep_change(struct batch *batch, struct change change)
{
    struct bulk rows = bulk_new(batch->db, batch->arena, INSERT);
    FOR_EACH_HANDLER (handler, batch->settings->handlers)
        for (size_t i = 0; i < change.personas.count && is_behind(batch, *handler); i++)
            bulk_add(&rows, (*handler)->name, change.what, db_id(0), change.personas.items[i], change.to,
                     change.name ? change.name : "");
    return bulk_finish(&rows);
}

int missed_erase(struct batch *batch, uint64_t persona)
{
    TRY(db_exec(batch->db, "DELETE FROM hearsay_missed WHERE what = 'fact' AND persona = ?", persona));
    return db_exec(batch->db, "DELETE FROM hearsay_missed WHERE what = 'fact' AND other = ?", persona);
}

int missed_spare_strangers(struct batch *batch, const struct handler *handler)
{
    if (!batch->commands.count)
        return 0;
    struct rows rows;
    id_list gone = {0};
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT persona FROM hearsay_missed WHERE what = 'forget' AND handler = ?"
                 " UNION SELECT persona FROM hearsay_departed",
                 handler->name));
    FOR_EACH (row, rows)
        LIST_ADD(batch->arena, gone, guid_of_persona(row_uint(row, 0)));
    size_t kept = 0;
    FOR_EACH (command, batch->commands)
        if (!ids_have(gone, command->target_guid))
            batch->commands.items[kept++] = *command;
    batch->commands.count = kept;
    return 0;
}

enum { ID, WHAT, EVENT_ID, PERSONA, OTHER, TEXT, KIND, PAYLOAD, HAPPENED_AT };

static int add_to_batch(struct batch *batch, const struct row *row)
{
    if (text_equal(row_text(row, WHAT), "fact")) {
        struct fact fact;
        TRY(fact_from_text(batch->arena, row_text(row, TEXT), &fact));
        batch_add_fact(batch, fact);
        return 0;
    }
    if (!row_text(row, KIND))
        return errorf(-EBADMSG, "event %s has been deleted", row_text(row, EVENT_ID));
    struct event event;
    TRY(event_parse(batch->arena, batch->settings->handlers, row_text(row, KIND), row->cells[PAYLOAD],
                    &event));
    event.id = row_uint(row, EVENT_ID);
    event.at = row_time(row, HAPPENED_AT);
    LIST_ADD(batch->arena, batch->events, event);
    return 0;
}

int missed_make_up(struct batch *batch, const struct handler *handler, bool gives_up)
{
    enum { MOST_OF_ONE_EVENT = 8 };
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT m.id, what, event_id, persona, other, text, kind, payload, happened_at FROM hearsay_missed m"
        " LEFT JOIN hearsay_events e ON e.id = event_id WHERE handler = ? ORDER BY m.id LIMIT ?",
        handler->name, (int)MOST_OF_ONE_EVENT));
    if (!rows.count)
        return 0;
    /* An event and its facts go together. */
    const struct row *first = rows.items;
    id_list ids = {0};
    do
        LIST_ADD(batch->arena, ids, row_uint(first + ids.count, ID));
    while (ids.count < rows.count && row_uint(first, EVENT_ID) &&
           row_uint(first + ids.count, EVENT_ID) == row_uint(first, EVENT_ID));

    int taken = db_exec(batch->db, "DELETE FROM hearsay_missed WHERE id IN (?)", ids);
    TRY(taken);
    if ((size_t)taken != ids.count)
        return errorf(-EAGAIN, "someone else has made up for it");
    if (gives_up)
        return 1;

    const char *what = row_text(first, WHAT);
    if (!text_equal(what, "event") && !text_equal(what, "fact")) {
        uint64_t persona = row_uint(first, PERSONA);
        batch->failures->culprit = handler;
        TRY(rewrite_for(
            batch, handler,
            (struct change){what, {&persona, 1, 1}, row_uint(first, OTHER), row_text(first, TEXT)}));
        return 1;
    }
    for (size_t i = 0; i < ids.count; i++)
        TRY(add_to_batch(batch, first + i));
    TRY(batch_make_up(batch, handler));
    return 1;
}
