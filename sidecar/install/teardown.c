#include "sidecar/install/teardown.h"

#include "core/clock.h"
#include "pipeline/handler.h"
#include "pipeline/leader.h"
#include "pipeline/schema.h"

#include <inttypes.h>
#include <unistd.h>

/* The same names as in lua/database/hearsay_sql.lua. */
#define LOCK_OF(what) "CONCAT('hearsay.', LEFT(SHA2(CONCAT(DATABASE(), '/', " what "), 256), 40))"
#define STOP_LOCK LOCK_OF("'stop'")
#define GAME_LOCK LOCK_OF("'game'")
#define SUCCESSOR_LOCK LOCK_OF("'after ', ?")

/* The script beats every 10 s. */
#define FRESH_HEARTBEAT (20 * SECOND)

/* For a load that looked at the stop lock just before we took it to make itself known. */
#define SETTLING_TIME (1 * SECOND)

/* For a game that merely lost its connection to come back: the script looks every 5 s. */
#define RECONNECTING_TIME (7 * SECOND)

enum { POLL_MICROSECONDS = 100 * 1000 };

static const char sidecar_is_running[] = "a sidecar is running on this database; stop it first "
                                         "(sudo systemctl disable --now hearsay)";

/* What the database shows of whether the script is running. */
struct script_signs {
    bool has_game;      /* a game that has run the script is connected */
    bool has_heartbeat; /* the rest is about the last one */
    bool has_successor; /* a later load has begun, whose writes may still be queued */
    bool is_farewell, is_settled, is_ordered;
    int64_t age;
};

static int look(struct db *db, struct script_signs *signs)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows beats = {0}, locks;
    int found =
        db_query(db, &arena, &beats,
                 "SELECT boot, counters, abilities, TIMESTAMPDIFF(MICROSECOND, beat_at, UTC_TIMESTAMP(3))"
                 " DIV 1000 FROM hearsay_heartbeat WHERE id = 1");
    if (found < 0 && found != -ENOENT)
        return found;
    const char *boot = found > 0 ? row_text(beats.items, 0) : "";
    TRY(db_query(db, &arena, &locks, "SELECT IS_USED_LOCK(" GAME_LOCK "), IS_USED_LOCK(" SUCCESSOR_LOCK ")",
                 boot));
    *signs =
        (struct script_signs){.has_game = row_int(locks.items, 0), .has_successor = row_int(locks.items, 1)};
    if (found <= 0)
        return 0;

    AUTO_JSON json_t *counters = json_loads(row_text(beats.items, 1), 0, NULL);
    AUTO_JSON json_t *abilities = json_loads(row_text(beats.items, 2), 0, NULL);
    const json_t *running = json_object_get(counters, "running");
    signs->has_heartbeat = true;
    signs->is_farewell = json_is_number(running) && json_number_value(running) == 0;
    signs->is_settled = json_number_value(json_object_get(counters, "settled")) == 1;
    signs->is_ordered = json_is_true(json_object_get(abilities, "ordered_queue"));
    signs->age = row_int(beats.items, 3);
    return 0;
}

/* Why the tables may still be touched. If NULL, `*must_last` is how long that has to stay so. */
static const char *doubt_about(const struct script_signs *seen, int64_t *must_last)
{
    bool may_be_running = seen->has_heartbeat && !seen->is_farewell;
    *must_last = may_be_running ? RECONNECTING_TIME : SETTLING_TIME;
    if (!seen->has_game && !seen->has_successor)
        return may_be_running && seen->age < FRESH_HEARTBEAT
                   ? "the script's heartbeat is fresh, and it has not confirmed that it has stopped; stop the game"
                   : NULL;
    if (seen->has_heartbeat && !seen->is_ordered)
        return "with CharacterDatabase.WorkerThreads above 1 the script cannot confirm that its writes have "
               "landed; stop the game";
    if (!seen->is_farewell || !seen->is_settled || seen->has_successor)
        return "the game is up, and the script has not confirmed that it has stopped; try again, or stop the game";
    return NULL;
}

static int wait_for_certainty(struct db *db, int64_t patience)
{
    int64_t started = clock_monotonic(), last_doubt = started, must_last;
    for (;; usleep(POLL_MICROSECONDS)) {
        struct script_signs signs;
        int64_t now = clock_monotonic();
        TRY(look(db, &signs));
        const char *doubt = doubt_about(&signs, &must_last);
        if (!doubt && now - last_doubt >= must_last)
            return 0;
        if (doubt && now - started >= patience)
            return errorf(-EBUSY, "nothing was changed: %s", doubt);
        if (doubt)
            last_doubt = clock_monotonic();
    }
}

/* The tables that the migrations make, and not whatever else may start with hearsay_. */
static struct sql our_names(struct db *db, struct arena *arena, struct db_value (*as)(const char *))
{
    struct sql names = sql_new(db, arena);
    schema_table_list ours = schema_tables();
    FOR_EACH (table, ours)
        sql_add_item(&names, "?", as(table->name));
    return names;
}

/* A missing table counts as empty. */
static int count(struct db *db, const char *query, int64_t *number)
{
    *number = 0;
    int r = db_query_int(db, number, query);
    return r == -ENOENT ? 0 : r;
}

int teardown_warn_of_mail(struct db *db, struct plan *plan, const char *fate)
{
    int64_t letters;
    TRY(count(
        db,
        "SELECT COUNT(*) FROM hearsay_commands WHERE kind = 'mail' AND state IN ('pending', 'claimed', 'doubt')",
        &letters));
    if (letters)
        PLAN_ADD(plan, warnings, "unpaid mail %s: %" PRId64, fate, letters);
    return 0;
}

/* `characters.online` outlasts a crash, so it counts only while the game is connected. */
static int find_held_bots(struct db *db, struct arena *arena, struct rows *bots)
{
    *bots = (struct rows){0};
    int r = db_query(db, arena, bots,
                     "SELECT bot, name, online AND IS_USED_LOCK(" GAME_LOCK ") IS NOT NULL"
                     " FROM hearsay_pool_holds JOIN characters ON guid = bot ORDER BY bot");
    return r == -ENOENT ? 0 : r;
}

static int refuse_while_held(const struct rows *bots)
{
    FOR_EACH (bot, *bots)
        if (row_int(bot, 2))
            return errorf(
                -EBUSY,
                "nothing was changed: the pool has not given every bot its strategies back, such as %s; "
                "end its matches with `hearsay pool stop`, or stop the sidecar and let "
                "pool.abandon_after pass; take any such bot out of a human's party; then try again in half a minute",
                row_text(bot, 1));
    return 0;
}

int teardown_mind_held_bots(struct db *db, struct plan *plan)
{
    struct rows bots;
    TRY(find_held_bots(db, plan->arena, &bots));
    TRY(refuse_while_held(&bots));
    struct text guids = {.arena = plan->arena};
    FOR_EACH (bot, bots)
        text_addf(&guids, "%s%" PRId64, bot == bots.items ? "" : ", ", row_int(bot, 0));
    if (bots.count)
        PLAN_ADD(
            plan, warnings,
            "offline bots that will keep the pool's strategies, and stand idle: %zu. Keep the script until "
            "they have logged in, or give them their defaults, in playerbots' database: "
            "DELETE FROM playerbots_db_store WHERE guid IN (%s)",
            bots.count, text_string(&guids));
    return 0;
}

int teardown_plan(struct db *db, struct plan *plan)
{
    int64_t present;
    TRY(db_query_int(db, &present,
                     "SELECT COUNT(*) FROM information_schema.TABLES WHERE TABLE_SCHEMA = DATABASE()"
                     " AND TABLE_NAME IN (?)",
                     our_names(db, plan->arena, db_text)));
    if (!present)
        return 0;
    bool has_sidecar;
    TRY(leader_exists(db, &has_sidecar));
    if (has_sidecar)
        return errorf(-EBUSY, "%s", sidecar_is_running);
    TRY(schema_is_behind(db));

    TRY(teardown_mind_held_bots(db, plan));
    TRY(teardown_warn_of_mail(db, plan, "that will be lost"));
    FOR_EACH_HANDLER (handler, built_in_handlers()) {
        FOR_EACH_UNTIL (loss, (*handler)->losses, name) {
            int64_t rows;
            TRY(count(db, arena_printf(plan->arena, "SELECT COUNT(*) FROM %s", loss->rows), &rows));
            if (rows)
                PLAN_ADD(plan, warnings, "%s that will be lost (%s): %" PRId64, loss->name, loss->help, rows);
        }
    }
    PLAN_ADD(plan, changes, "drop hearsay's %" PRId64 " tables, once the script has stopped", present);
    return (int)present;
}

int teardown_drop_tables(struct db *db, int64_t patience)
{
    AUTO_ARENA struct arena arena = {0};
    int64_t is_ours;
    int locked = leader_lock(db, 0);
    if (locked <= 0)
        return locked ? locked : errorf(-EBUSY, "%s", sidecar_is_running);
    TRY(db_query_int(db, &is_ours, "SELECT GET_LOCK(" STOP_LOCK ", 0)"));
    if (!is_ours)
        return errorf(-EBUSY, "another `hearsay uninstall` is at work on this database");
    TRY(wait_for_certainty(db, patience));

    /* The script may have taken a bot since the plan was made. */
    struct rows bots;
    TRY(find_held_bots(db, &arena, &bots));
    TRY(refuse_while_held(&bots));

    /* One statement, which the server finishes even if we are killed. */
    int r = db_exec(db, "DROP TABLE IF EXISTS ?", our_names(db, &arena, db_name));
    if (r == -EACCES)
        return errorf(
            r, "nothing was changed: this database user may not drop tables; put the game's own "
               "connection in AC_CHARACTER_DATABASE_INFO, or root's in HEARSAY_REALM_CHARACTERS_DATABASE");
    /* A realm that was never migrated past schema 10 has it as a view. */
    return r < 0 ? r : db_exec(db, "DROP VIEW IF EXISTS hearsay_feed");
}
