#include "pipeline/rewrite.h"

#include "pipeline/faults.h"
#include "pipeline/missed.h"

/* In one pass over the handlers: beside the event's own work, as a step, and where no player is waiting. */
enum { ROWS_AT_FIRST = 80, ROWS_A_STEP = 200, ROWS_IN_BULK = 20000 };

/* More deletions than this at a time are bots being reset, and steps for each would take hours. */
enum { MOST_IN_STEPS = 4 };

/* The host's tables. The facts go last, since handlers find their own rows through them. */
static const struct handler own_tables = {
    "host", STAGE_FIRST,
    .persona_columns =
        PERSONA_COLUMNS({"hearsay_values", "persona"}, {"hearsay_heard", "human", .is_erasable = true})};
static const struct handler facts_table = {
    "host", STAGE_FIRST,
    .persona_columns = PERSONA_COLUMNS({"hearsay_facts", "doer_persona", DISOWN_ROWS, true},
                                       {"hearsay_facts", "object_persona", DISOWN_ROWS, true})};

/* Returns how many rows it has changed. */
static int change_column(struct db *db, const struct persona_column *at, struct change change, int64_t most)
{
    struct db_value table = db_name(at->table), column = db_name(at->column);
    bool is_gone = text_equal(change.what, "forget");
    if (change.to)
        return db_exec(db, "UPDATE ? SET ? = ? WHERE ? IN (?) LIMIT ?", table, column, change.to, column,
                       change.personas, most);
    if (is_gone ? at->when_gone == DROP_ROWS : at->is_erasable)
        return db_exec(db, "DELETE FROM ? WHERE ? IN (?) LIMIT ?", table, column, change.personas, most);
    if (is_gone && at->when_gone == DISOWN_ROWS)
        return db_exec(db, "UPDATE ? SET ? = ? - ? % 10000 WHERE ? IN (?) LIMIT ?", table, column, column,
                       column, column, change.personas, most);
    if (is_gone && at->when_gone == CLEAR_COLUMN)
        return db_exec(db, "UPDATE ? SET ? = NULL WHERE ? IN (?) LIMIT ?", table, column, column,
                       change.personas, most);
    return 0;
}

static int call_hook(struct batch *batch, struct change change)
{
    const struct handler *handler = batch->handler;
    if (handler->move && change.to)
        return handler->move(batch, change.personas.items[0], change.to);
    if (handler->forget && text_equal(change.what, "forget"))
        return handler->forget(batch, change.personas);
    if (handler->erase && text_equal(change.what, "erase"))
        return handler->erase(batch, change.personas.items[0], change.name);
    return 0;
}

/* Leaves in batch->room what the handler did not need. */
static int apply(struct batch *batch, const struct handler *handler, struct change change, int64_t room)
{
    const struct handler *asker = batch->handler;
    batch->handler = handler;
    batch->room = room;
    int r = call_hook(batch, change);
    batch->handler = asker;
    TRY(r);
    FOR_EACH_UNTIL (column, handler->persona_columns, table)
        if (batch->room > 0)
            TRY(use_room(batch, change_column(batch->db, column, change, batch->room)));
    return 0;
}

int rewrite_for(struct batch *batch, const struct handler *handler, struct change change)
{
    do
        TRY(apply(batch, handler, change, ROWS_IN_BULK));
    while (batch->room <= 0);
    return 0;
}

/* Returns 1 if the handler has more to do, and takes what it has done from `rows`. */
static int take_turn(struct batch *batch, const struct handler *handler, struct change change, int64_t room,
                     int64_t *rows)
{
    int must_wait = missed_holds_back(batch, handler, change);
    if (must_wait)
        return MIN(must_wait, 0);
    int has_worked = fault_contain(batch, handler, EVENTS_PART, apply(batch, handler, change, room));
    TRY(has_worked);
    if (!has_worked)
        mark_behind(batch->failures, handler);
    *rows -= room - batch->room;
    return has_worked && batch->room <= 0;
}

/* Changes about so many rows, and returns 1 if more are left. Each handler first has a small share, so that
 * one long table holds up no short one. Every pass starts from the first handler, so the last leaves nothing
 * that others' events have filed in between. */
static int pass(struct batch *batch, struct change change, int64_t rows)
{
    int64_t small_share = rows / 10;
    LIST_OF(const struct handler *) busy = {0};
    FOR_EACH_HANDLER (handler, handlers_with(batch->arena, batch->settings->handlers, &own_tables)) {
        int has_more = take_turn(batch, *handler, change, small_share, &rows);
        TRY(has_more);
        if (has_more)
            LIST_ADD(batch->arena, busy, *handler);
    }
    int is_unfinished = 0;
    for (size_t i = 0; i < busy.count; i++) {
        int64_t share = rows / (int64_t)(busy.count - i);
        int has_more = share > 0 ? take_turn(batch, busy.items[i], change, share, &rows) : 1;
        TRY(has_more);
        is_unfinished |= has_more;
    }
    if (!is_unfinished)
        is_unfinished = take_turn(batch, &facts_table, change, MAX(rows, small_share), &rows);
    return is_unfinished ? is_unfinished : missed_keep_change(batch, change);
}

static int pass_on_at_once(struct batch *batch, struct change change)
{
    int has_more;
    do
        has_more = pass(batch, change, ROWS_IN_BULK);
    while (has_more > 0);
    return has_more;
}

/* One that follows an unfinished one keeps its place behind it. */
static int pass_on_in_steps(struct batch *batch, struct change change)
{
    int has_more = batch->failures->is_rewriting ? 1 : pass(batch, change, ROWS_AT_FIRST);
    if (has_more <= 0)
        return has_more;
    batch->failures->is_rewriting = true;
    FOR_EACH (persona, change.personas)
        TRY(db_exec(batch->db,
                    "INSERT INTO hearsay_rewrites (what, persona, other, text) VALUES (?, ?, ?, ?)",
                    change.what, *persona, change.to, change.name ? change.name : ""));
    return 0;
}

/* An admin's command has no feed to take the steps. */
static int pass_on(struct batch *batch, struct change change)
{
    if (!change.personas.count)
        return 0;
    if (!batch->failures)
        TRY(failures_load(batch));
    bool is_in_feed = batch->events.count || batch->job;
    return is_in_feed && change.personas.count <= MOST_IN_STEPS ? pass_on_in_steps(batch, change)
                                                                : pass_on_at_once(batch, change);
}

int handlers_forget(struct batch *batch, id_list personas)
{
    return pass_on(batch, (struct change){"forget", personas});
}

int handlers_move(struct batch *batch, uint64_t from, uint64_t to)
{
    return pass_on(batch, (struct change){"move", {&from, 1, 1}, to});
}

int handlers_erase(struct batch *batch, uint64_t persona, const char *name)
{
    TRY(missed_erase(batch, persona));
    return pass_on(batch, (struct change){"erase", {&persona, 1, 1}, .name = name});
}

int rewrites_under_way(struct db *db, struct arena *arena, id_list *guids)
{
    *guids = (id_list){0};
    return db_query_ids(db, arena, guids, "SELECT DISTINCT persona DIV 10000 FROM hearsay_rewrites");
}

/* The lock is for an admin's command, which takes the same steps. */
int rewrite_step(struct batch *batch)
{
    struct rows rows;
    TRY(db_query(
        batch->db, batch->arena, &rows,
        "SELECT id, what, persona, other, text FROM hearsay_rewrites ORDER BY id LIMIT 1 FOR UPDATE"));
    if (!rows.count)
        return 0;
    const struct row *oldest = rows.items;
    uint64_t persona = row_uint(oldest, 2);
    TRY(failures_load(batch));
    int has_more =
        pass(batch,
             (struct change){row_text(oldest, 1), {&persona, 1, 1}, row_uint(oldest, 3), row_text(oldest, 4)},
             ROWS_A_STEP);
    TRY(has_more);
    if (!has_more)
        TRY(db_exec(batch->db, "DELETE FROM hearsay_rewrites WHERE id = ?", row_uint(oldest, 0)));
    return 1;
}

int rewrites_finish(struct batch *batch)
{
    int has_stepped;
    do
        has_stepped = rewrite_step(batch);
    while (has_stepped > 0);
    return has_stepped;
}
