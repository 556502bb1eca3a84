/* The sidecar, and the rows that it has yet to handle or has given up on. */
#include "core/clock.h"
#include "core/units.h"
#include "pipeline/faults.h"
#include "pipeline/schema.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/reports/status.h"

/* An event waits well under a second. */
#define LONGEST_LAG MINUTE

struct finding check_sidecar(struct exam *exam)
{
    if (!json_is_true(status_member(exam, "sidecar.running")))
        return has_failed(exam, CHECK_unit_active)
                   ? blocked_by(exam, CHECK_unit_active)
                   : failed(exam, fix_by_service(exam, exam->unit ? "restart" : "start"),
                            "no sidecar is running on this database");

    int64_t silence = status_number(exam, "sidecar.silent_seconds") * SECOND;
    if (silence > SILENT_SECONDS * SECOND)
        return failed(exam, fix_by_service(exam, "restart"), "it holds the lock, but has been silent for %s",
                      duration_words(exam->arena, silence));

    struct rows rows;
    if (db_query(exam->characters, exam->arena, &rows,
                 "SELECT value FROM hearsay_control WHERE name = 'sidecar'") < 0)
        return database_trouble(exam);
    if (rows.count && !text_equal(row_text(rows.items, 0), HEARSAY_VERSION))
        return failed(exam, fix_by_service(exam, "restart"),
                      "version %s is running, and this is " HEARSAY_VERSION, row_text(rows.items, 0));
    return passed(exam, "running");
}

struct finding check_backlog(struct exam *exam)
{
    const char *pending = count_words(exam->arena, status_number(exam, "events.pending"), "event");
    int64_t lag = status_number(exam, "events.lag_seconds") * SECOND;
    if (lag <= LONGEST_LAG)
        return passed(exam, "%s pending", pending);
    const char *fix = fix_by_service(exam, "restart");
    if (exam->settings.feed_catch_up_rate)
        fix = words(exam, "raise feed.catch_up_rate, and then %s", fix);
    return failed(exam,
                  words(exam, "see with %s whether it shrinks; if not, %s", own_command(exam, "status"), fix),
                  "%s pending, the oldest for %s", pending, duration_words(exam->arena, lag));
}

struct finding check_failed_events(struct exam *exam)
{
    int64_t count = status_number(exam, "events.failed");
    if (!count)
        return passed(exam, "none");
    return failed(
        exam,
        words(exam, "see why with %s; then run %s, or `DELETE FROM hearsay_events WHERE state = 'failed';`",
              own_command(exam, "feed list --state failed"), own_command(exam, "feed retry --all")),
        "%s could not be handled", count_words(exam->arena, count, "event"));
}

struct finding check_handlers(struct exam *exam)
{
    const json_t *faults = status_member(exam, "faults");
    struct text all = {.arena = exam->arena};
    for (size_t i = 0; i < json_array_size(faults); i++)
        text_addf(&all, "%s%s", i ? "; " : "", fault_words(exam->arena, json_array_get(faults, i)));
    schema_table_list ours = schema_tables();
    FOR_EACH (table, ours)
        if (table->owner && db_query_int(exam->characters, &(int64_t){0}, "SELECT 1 FROM ? LIMIT 0",
                                         db_name(table->name)) == -ENOENT)
            return failed(
                exam,
                words(
                    exam,
                    "put the table back; or for an empty one stop the sidecar, run `DELETE FROM hearsay_control WHERE name = 'schema';` and then %s",
                    own_command(exam, "migrate")),
                "%s has lost its table %s%s%s", table->owner, table->name, all.length ? ": " : "",
                text_string(&all));
    if (!all.length)
        return passed(exam, "none fails");
    return failed(
        exam,
        words(exam,
              "mend what the error names. A built-in handler then catches up by itself; for one in Lua, %s",
              fix_by_service(exam, "reload")),
        "%s", text_string(&all));
}

struct finding check_mail_in_doubt(struct exam *exam)
{
    int64_t count = status_number(exam, "commands.doubt");
    if (!count)
        return passed(exam, "none");
    return failed(
        exam,
        "look at `SELECT * FROM hearsay_commands WHERE state = 'doubt';`. For each, run `UPDATE "
        "hearsay_commands SET state = 'pending', outcome = NULL WHERE id = ID;` to send it again, or "
        "set its state to 'done'",
        "%s may not have arrived", count_words(exam->arena, count, "letter"));
}
