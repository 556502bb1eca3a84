#include "pipeline/faults.h"

#include "core/log.h"
#include <inttypes.h>

bool is_own_fault(const struct handler *handler, int outcome)
{
    return handler && handler->stage != STAGE_FIRST && outcome < 0 && outcome != -EBADMSG &&
           outcome != -E2BIG && outcome != -ERESTART && outcome != -EAGAIN && outcome != -ESTALE &&
           outcome != -ENOTCONN;
}

int fault_record(struct db *db, const char *handler, const char *part, const char *error, int64_t now)
{
    AUTO_ARENA struct arena arena = {0};
    error = event_error_text(&arena, error);

    int64_t is_known;
    TRY(db_query_int(db, &is_known, "SELECT error = ? FROM hearsay_faults WHERE handler = ? AND part = ?",
                     error, handler, part));
    if (!is_known)
        log_error("the handler %s fails (%s), and the others go on: %s", handler, part, error);
    return db_exec(db,
                   "INSERT INTO hearsay_faults (handler, part, error, since, last_at) VALUES (?, ?, ?, ?, ?)"
                   " ON DUPLICATE KEY UPDATE error = VALUES(error), last_at = VALUES(last_at)",
                   handler, part, error, db_time(now), db_time(now));
}

int fault_clear(struct db *db, const char *handler, const char *part)
{
    int cleared = db_exec(db, "DELETE FROM hearsay_faults WHERE handler = ? AND part = ?", handler, part);
    if (cleared > 0)
        log_info("the handler %s works again (%s)", handler, part);
    return cleared;
}

static bool is_on_record(const struct batch *batch, const struct handler *handler, const char *part)
{
    for (size_t i = 0; batch->failures && i < batch->failures->faults.count; i++) {
        const struct row *fault = &batch->failures->faults.items[i];
        if (text_equal(row_text(fault, 0), handler->name) && text_equal(row_text(fault, 1), part))
            return true;
    }
    return false;
}

int fault_contain(const struct batch *batch, const struct handler *handler, const char *part, int outcome)
{
    outcome = error_deferred(outcome);
    if (outcome >= 0 && !text_equal(part, EVENTS_PART) && is_on_record(batch, handler, part))
        TRY(fault_clear(batch->db, handler->name, part));
    if (!is_own_fault(handler, outcome))
        return outcome < 0 ? outcome : 1;
    int r = fault_record(batch->db, handler->name, part, error_message(), batch->now);
    return MIN(r, 0);
}

/* Of the file as it is now, unless the sidecar has met a flaw in it itself. */
static void add_flaw(json_t *faults, const struct handler *handler)
{
    AUTO_ARENA struct arena arena = {0};
    for (size_t i = 0; i < json_array_size(faults); i++)
        if (text_equal(member_text(json_array_get(faults, i), "handler"), handler->name) &&
            text_equal(member_text(json_array_get(faults, i), "part"), LOADING_PART))
            return;
    json_array_append_new(faults, json_pack("{s:s, s:s, s:s, s:n, s:i}", "handler", handler->name, "part",
                                            LOADING_PART, "error", text_plain(&arena, handler->flaw), "since",
                                            "waiting", 0));
}

int faults_list(struct db *db, const struct settings *settings, json_t **faults)
{
    /* Counting stops there, so that a long wait does not slow `status` down. */
    enum { MOST_COUNTED = 5000 };
    TRY(db_query_json(db, faults,
                      "SELECT handler, part, error, since FROM hearsay_faults ORDER BY handler, part"));
    for (size_t i = json_array_size(*faults); i-- > 0;) {
        json_t *fault = json_array_get(*faults, i);
        const char *name = member_text(fault, "handler");
        const struct handler *handler = handler_named(settings->handlers, name);
        int64_t waiting = 0;
        if (text_equal(member_text(fault, "part"), EVENTS_PART))
            TRY(db_query_int(
                db, &waiting,
                "SELECT COUNT(*) FROM (SELECT 1 FROM hearsay_missed WHERE handler = ? LIMIT ?) AS few", name,
                (int)MOST_COUNTED));
        json_object_set_new(fault, "waiting", json_integer(waiting));
        if (!handler || !handler_is_on(handler, settings))
            json_array_remove(*faults, i);
    }
    FOR_EACH_HANDLER (handler, settings->handlers)
        if ((*handler)->flaw && handler_is_on(*handler, settings))
            add_flaw(*faults, *handler);
    return 0;
}

int faults_expire(struct db *db, int64_t before)
{
    return db_exec(db, "DELETE FROM hearsay_faults WHERE last_at < ? AND part NOT IN (?, ?, ?)",
                   db_time(before), EVENTS_PART, SCRIPT_PART, LOADING_PART);
}

int faults_start_afresh(struct db *db, const struct settings *settings, int64_t now)
{
    TRY(db_exec(db, "DELETE FROM hearsay_faults WHERE part <> ?", EVENTS_PART));
    FOR_EACH_HANDLER (handler, settings->handlers)
        if ((*handler)->flaw && handler_is_on(*handler, settings))
            TRY(fault_record(db, (*handler)->name, LOADING_PART, (*handler)->flaw, now));
    return 0;
}

const char *fault_words(struct arena *arena, const json_t *fault)
{
    int64_t waiting = member_number(fault, "waiting");
    return arena_printf(arena, "%s (%s%s): %s", member_text(fault, "handler"), member_text(fault, "part"),
                        waiting ? arena_printf(arena, ", %" PRId64 " waiting", waiting) : "",
                        member_words(arena, fault, "error", AS_IS));
}
