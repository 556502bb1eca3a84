#include "sidecar/doctor/unit.h"

#include "core/clock.h"
#include "core/error.h"
#include "core/string_list.h"
#include "core/text.h"
#include "core/units.h"
#include "sidecar/install/unit.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#define PATIENCE (5 * SECOND)

enum { MOST_BYTES = 1024 * 1024 };

/* Environment is left out, since it may hold passwords. The start limit's name ends in USec: asking for
 * StartLimitIntervalSec prints nothing. */
static const char properties[] =
    "--property=LoadState,UnitFileState,ActiveState,SubState,Result,NeedDaemonReload,ExecStart,Type,User,Group,"
    "SupplementaryGroups,WatchdogUSec,RestartUSec,StartLimitIntervalUSec,StartLimitBurst,ProtectHome,PrivateTmp,"
    "BindPaths,BindReadOnlyPaths";

struct unit {
    string_list lines;
};

/* False if the time runs out first. */
static bool read_to_end(int from, struct text *output)
{
    enum { CHUNK = 4096 };
    int64_t until = clock_monotonic() + PATIENCE;
    while (output->length < MOST_BYTES && poll(&(struct pollfd){.fd = from, .events = POLLIN}, 1,
                                               (int)MAX(until - clock_monotonic(), 0)) > 0) {
        ssize_t got = read(from, text_reserve(output, CHUNK), CHUNK);
        if (got <= 0)
            return true;
        output->length += (size_t)got;
    }
    return false;
}

/* Returns its exit status. Its errors are in the output too. */
static int run_systemctl(const char *name, struct text *output)
{
    const char *arguments[] = {"systemctl", "show", properties, "--", name, NULL};
    int ends[2], status = 0;
    if (pipe2(ends, O_CLOEXEC) < 0)
        return errorf(-EIO, "cannot make a pipe: %s", strerror(errno));
    pid_t child;
    int started = program_start(arguments, ends[1], &child);
    close(ends[1]);
    bool has_ended = started == 0 && read_to_end(ends[0], output);
    close(ends[0]);
    TRY(started);

    if (!has_ended)
        kill(child, SIGKILL);
    waitpid(child, &status, 0);
    if (!has_ended)
        return errorf(-ETIMEDOUT, "systemctl gave no answer in time");
    return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

int unit_read(struct arena *arena, const char *name, const struct unit **unit)
{
    struct text output = {.arena = arena};
    int status = run_systemctl(name, &output);
    TRY(status);
    char *rest = text_trim(arena_strdup(arena, text_string(&output)));
    if (strstr(rest, "not been booted with systemd") || strstr(rest, "Running in chroot"))
        return errorf(-ENOSYS, "systemd is not running here");
    if (status != 0)
        return errorf(-EIO, "systemctl failed: %.200s", rest);

    struct unit *shown = ARENA_NEW(arena, struct unit);
    while (rest)
        LIST_ADD(arena, shown->lines, strsep(&rest, "\n"));
    *unit = shown;
    return 0;
}

const char *unit_property(const struct unit *unit, const char *name)
{
    size_t length = strlen(name);
    FOR_EACH (line, unit->lines)
        if (strncmp(*line, name, length) == 0 && (*line)[length] == '=')
            return *line + length + 1;
    return "";
}

int64_t unit_duration(const struct unit *unit, const char *name)
{
    const char *text = unit_property(unit, name);
    int64_t milliseconds;
    if (duration_parse(text, &milliseconds) == 0)
        return milliseconds;
    /* What we cannot read is in microseconds, or else in weeks or more. */
    return !*text || strstr(text, "us") ? 0 : INT64_MAX;
}

const struct passwd *unit_user(const struct unit *unit)
{
    const char *name = unit_property(unit, "User");
    int64_t number = 0;
    return !*name || text_to_integer(name, &number) ? getpwuid((uid_t)number) : getpwnam(name);
}
