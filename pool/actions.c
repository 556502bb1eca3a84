#include "pool/actions.h"

#include "pipeline/control.h"
#include "pool/common/protocol.h"
#include "pool/store/store.h"
#include "pool/views.h"
#include "pool/worker/decide.h"

enum { LONGEST_QUEUE = 100, LONGEST_NAME = 100 };

int pool_queue_match(struct db *db, const char *name, const pb_plan *plan, uint64_t seed, int64_t *match)
{
    AUTO_ARENA struct arena arena = {0};
    int64_t queued, now;
    TRY(db_query_int(db, &queued, "SELECT COUNT(*) FROM hearsay_pool_matches WHERE state = 'queued'"));
    if (queued >= LONGEST_QUEUE)
        return errorf(-EBUSY, "%d matches are waiting already; `hearsay pool status` says for what",
                      LONGEST_QUEUE);
    TRY(control_now(db, &now));
    pb_bytes bytes = pb_pack(&arena, plan);
    TRY(db_exec(db,
                "INSERT INTO hearsay_pool_matches (profile, plan, seed, bots, tasks, created_at)"
                " VALUES (?, ?, ?, ?, ?, ?)",
                text_cut(text_plain(&arena, name), LONGEST_NAME), db_bytes(bytes.data, bytes.len), seed,
                plan->n_slots, plan_task_count(plan), db_time(now)));
    return db_query_int(db, match, "SELECT LAST_INSERT_ID()");
}

int pool_ask_stop(struct db *db, int64_t match, json_t **asked)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(db, &arena, &rows,
                 "SELECT id FROM hearsay_pool_matches WHERE state IN " UNDER_WAY
                 " AND ? IN (0, id) ORDER BY id",
                 match));
    *asked = json_array();
    FOR_EACH (row, rows) {
        TRY(db_exec(db, "UPDATE hearsay_pool_matches SET stop_asked = TRUE WHERE id = ?", row_uint(row, 0)));
        json_array_append_new(*asked, json_integer(row_int(row, 0)));
    }
    return 0;
}

struct replay {
    uint64_t seed;
    json_int_t differing;
    json_t *commands;
};

static bool is_same_order(const struct order_record *a, const struct order_record *b)
{
    return text_equal(a->verb, b->verb) && a->x == b->x && a->y == b->y && a->z == b->z &&
           a->target == b->target && a->amount == b->amount && a->bot == b->bot && a->epoch == b->epoch &&
           a->version == b->version && a->sequence == b->sequence;
}

static void replay_row(void *context, const struct row *row)
{
    AUTO_ARENA struct arena arena = {0};
    struct replay *replay = context;
    struct order_record logged = order_in(row), again = {0};
    logged.bot = (uint32_t)row_uint(row, 6);
    logged.epoch = row_uint(row, 7);
    logged.version = row_uint(row, 8);
    logged.sequence = row_uint(row, 9);
    pb_turn *turn = PB_UNPACK(&arena, communication__turn, row_bytes(row, 10));
    if (turn)
        turn->seed = replay->seed;
    const pb_command *command = turn ? decide(&arena, turn)->command : NULL;
    if (command)
        again = order_of(command);
    bool is_same = is_same_order(&logged, &again);
    replay->differing += !is_same;
    json_array_append_new(replay->commands,
                          json_pack("{s:I, s:I, s:I, s:s, s:s, s:s?, s:b}", "id",
                                    (json_int_t)row_int(row, 11), "bot", (json_int_t)logged.bot, "sequence",
                                    (json_int_t)logged.sequence, "worker", row_text(row, 12), "logged",
                                    order_words(&arena, &logged), "command",
                                    command ? order_words(&arena, &again) : NULL, "same", is_same));
}

int pool_replay(struct db *db, int64_t match, json_t **result)
{
    int64_t seed;
    TRY(db_query_int(db, &seed, "SELECT seed FROM hearsay_pool_matches WHERE id = ?", match));
    AUTO_JSON json_t *commands = json_array();
    struct replay replay = {.seed = (uint64_t)seed, .commands = commands};
    TRY(db_scan(db, replay_row, &replay,
                "SELECT verb, x, y, z, target, amount, bot, epoch, version, sequence, turn, id, worker"
                " FROM hearsay_pool_orders WHERE match_id = ? AND turn IS NOT NULL ORDER BY id",
                match));
    *result = json_pack("{s:I, s:I, s:I, s:I, s:O}", "match", (json_int_t)match, "seed", (json_int_t)seed,
                        "replayed", (json_int_t)json_array_size(commands), "differing", replay.differing,
                        "commands", commands);
    return 0;
}
