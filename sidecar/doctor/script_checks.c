/* The in-game script: its files, what its heartbeat says, and whether it takes a command. */
#include "core/clock.h"
#include "core/units.h"
#include "pipeline/control.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/install/discovery.h"
#include "sidecar/install/paths.h"
#include "sidecar/install/script.h"
#include "sidecar/reports/status.h"

#include <unistd.h>

/* For the script's mark, which waits in the game's write queue. */
#define QUEUE_PATIENCE (3 * SECOND)

static const char *fix_by_reloading(struct exam *exam)
{
    return words(exam, "type %s as an administrator", engine_reload(exam->arena, exam->game, "`"));
}

static const char *fix_by_installing(struct exam *exam)
{
    return words(exam, "%s, then %s", fix_by_sudo(exam, "init"), fix_by_reloading(exam));
}

struct finding check_script_files(struct exam *exam)
{
    const char *folder = exam->settings.install_script_dir;
    const char *install = fix_by_installing(exam);
    struct script_state state;
    if (!*folder)
        return skipped(exam, "install.script_dir is not set");
    if (script_inspect(exam->arena, folder, &state) < 0)
        return failed(exam, fix_by_sudo(exam, "doctor"), "%s", error_message());
    if (state.missing.count && !state.same && !state.different.count)
        return failed(exam, install, "the script is not in %s", folder);

    const struct {
        string_list names;
        const char *fault;
    } faults[] = {{state.missing, "is missing"},
                  {state.different, "is not this version's, or cannot be read by others"},
                  {state.stale, "is left from another version"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (faults[i].names.count)
            return failed(exam, install, "%s/%s %s", folder, faults[i].names.items[0], faults[i].fault);

    struct text copies = {.arena = exam->arena};
    FOR_EACH (copy, state.copies)
        text_addf(&copies, " %s", shell_word(exam->arena, *copy));
    if (copies.length)
        return failed(
            exam, words(exam, "run `sudo rm%s`, then %s", text_string(&copies), fix_by_reloading(exam)),
            "%s has the name of one of the script's files, and the engine loads only one of the two",
            state.copies.items[0]);
    return passed(exam, "%s", folder);
}

static bool script_has_stopped(const struct exam *exam)
{
    const json_t *running = status_member(exam, "script.counters.running");
    return running && json_integer_value(running) == 0;
}

bool script_is_alive(const struct exam *exam)
{
    return status_member(exam, "script") && !script_has_stopped(exam) &&
           status_number(exam, "script.silent_seconds") <= SILENT_SECONDS;
}

static const char *fix_for_a_first_start(struct exam *exam)
{
    const char *start = words(exam, "start the game, or %s; then look for `hearsay` in the game's log",
                              fix_by_reloading(exam));
    if (!*exam->settings.install_script_dir)
        return words(exam, "%s, and %s", fix_by_sudo(exam, "init"), start);
    const char *mount = fix_by_mounting(exam);
    return mount ? words(exam, "%s. If it is not there: %s", start, mount) : start;
}

struct finding check_heartbeat(struct exam *exam)
{
    int64_t silence = MAX(status_number(exam, "script.silent_seconds"), 0) * SECOND;
    const char *ago = duration_words(exam->arena, silence);
    if (script_is_alive(exam))
        return passed(exam, "%s ago, with %s online", ago,
                      count_words(exam->arena, status_number(exam, "script.humans"), "human"));

    static const enum check_id causes[] = {CHECK_ale_enabled, CHECK_ale_script_path, CHECK_script_files};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (has_failed(exam, causes[i]))
            return blocked_by(exam, causes[i]);
    if (!status_member(exam, "script"))
        return failed(exam, fix_for_a_first_start(exam), "the script has never been heard from");
    if (script_has_stopped(exam))
        return failed(exam, words(exam, "start the game, or %s", fix_by_reloading(exam)),
                      "the script stopped %s ago, with the game or at a reload", ago);
    if (status_number(exam, "sidecar.silent_seconds") * SECOND >= exam->settings.script_abandon_after)
        return failed(
            exam, "start the sidecar, and the game if it is down; the script then resumes by itself",
            "the script has been silent for %s, as it is when the sidecar has been gone this long", ago);
    return failed(
        exam, words(exam, "start the game; if it is up, %s and read the game's log", fix_by_reloading(exam)),
        "the script has been silent for %s", ago);
}

struct finding check_script_version(struct exam *exam)
{
    const char *version = status_text(exam, "script.version");
    if (text_equal(version, HEARSAY_VERSION))
        return passed(exam, "%s", version);
    if (has_failed(exam, CHECK_script_files))
        return blocked_by(exam, CHECK_script_files);
    return failed(exam, *exam->settings.install_script_dir ? fix_by_reloading(exam) : fix_by_installing(exam),
                  "the game runs version %s, and this is " HEARSAY_VERSION, version);
}

struct finding check_clocks(struct exam *exam)
{
    const char *fault = clock_fault(exam->arena, &exam->settings, exam->status);
    if (!fault)
        return passed(exam, "the game's and the database's agree");
    return failed(exam, "run `sudo timedatectl set-ntp true` on the game's machine and on the database's",
                  "%s", fault);
}

struct finding check_bot_detection(struct exam *exam)
{
    const char *method = status_text(exam, "script.abilities.bot_detection");
    if (text_equal(method, "failed"))
        return failed(
            exam, "update mod-ale and build the game again with mod-playerbots, so that Player:IsBot works",
            "the engine cannot tell bots from humans, so nobody is spoken to");
    if (!method || text_equal(method, "no bot seen"))
        return advised(
            exam,
            words(exam, "wait until bots have logged in, and run %s again", own_command(exam, "doctor")),
            "the script has seen no bot yet");
    return passed(exam, "by %s", method);
}

struct finding check_ordered_queue(struct exam *exam)
{
    if (json_is_true(status_member(exam, "script.abilities.ordered_queue")))
        return passed(exam, "the game's writes land in order");
    return advised(exam,
                   "set `CharacterDatabase.WorkerThreads = 1` in worldserver.conf, and restart the game",
                   "the game's writes may land out of order, so a reload can leave mail in doubt");
}

struct finding check_mail(struct exam *exam)
{
    if (json_is_true(status_member(exam, "script.abilities.mail")))
        return passed(exam, "the script sees the game's mail");
    return failed(exam,
                  "as the game's database user, make `SELECT receiver, body FROM mail LIMIT 1;` and "
                  "`SELECT guid, name FROM characters LIMIT 1;` work",
                  "the script cannot see the tables `mail` and `characters`, so rewards and reports wait");
}

/* A notice with no text and for nobody, which any version of the script drops unsaid. */
static int send_probe(struct db *db, int64_t *id)
{
    int64_t now;
    TRY(control_now(db, &now));
    TRY(db_exec(
        db,
        "INSERT INTO hearsay_commands (kind, subject, text, expires_at) VALUES ('notice', 'doctor', '', ?)",
        db_time(now + MINUTE)));
    return db_query_int(db, id, "SELECT LAST_INSERT_ID()");
}

/* Returns 1 if the script marked it. If not the row is left to expire, since the mark may be on its way. */
static int await_mark(struct db *db, int64_t id, int64_t deadline)
{
    for (; clock_monotonic() < deadline; usleep(25 * 1000)) {
        int64_t is_marked;
        TRY(db_query_int(db, &is_marked, "SELECT state <> 'pending' FROM hearsay_commands WHERE id = ?", id));
        if (is_marked) {
            TRY(db_exec(db, "DELETE FROM hearsay_commands WHERE id = ?", id));
            return 1;
        }
    }
    return 0;
}

struct finding check_round_trip(struct exam *exam)
{
    /* The script goes by what the sidecar has published, which need not be what our settings say now. */
    int64_t interval, id, started = clock_monotonic();
    if (db_query_int(exam->characters, &interval,
                     "SELECT MAX(CAST(value AS SIGNED)) FROM hearsay_control"
                     " WHERE name IN ('script.poll_interval', 'script.idle_poll_interval')") < 0 ||
        send_probe(exam->characters, &id) < 0)
        return database_trouble(exam);
    int64_t patience =
        2 * MIN(interval > 0 ? interval : exam->settings.script_idle_poll_interval, MINUTE) + QUEUE_PATIENCE;
    int marked = await_mark(exam->characters, id, started + patience);
    if (marked < 0)
        return database_trouble(exam);
    if (!marked)
        return failed(
            exam,
            words(
                exam,
                "see that the game is up, and look with `SHOW PROCESSLIST;` for a lock that holds its writes; "
                "then %s",
                fix_by_reloading(exam)),
            "the script did not take a command within %s", duration_words(exam->arena, patience));
    return passed(exam, "the script took a command in %.1f s",
                  (double)(clock_monotonic() - started) / SECOND);
}
