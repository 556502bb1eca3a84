#include "core/file.h"
#include "tests/support/support.h"

#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static _Noreturn void become(const char *command, struct process process)
{
    const char *build = getenv("BUILD"), *path = getenv("PATH");
    char folder[PATH_MAX];
    if (realpath(build ? build : "build", folder))
        setenv("PATH", format("%s:%s", folder, path ? path : ""), 1);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(process.out_file, STDOUT_FILENO);
    dup2(process.err_file, STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    execl("/bin/sh", "sh", "-c", command, NULL);
    _exit(127);
}

struct process process_start(const char *command)
{
    struct process process = {.out_file = memfd_create("out", 0), .err_file = memfd_create("err", 0)};
    process.pid = fork();
    if (process.pid < 0)
        give_up("cannot fork: %s", strerror(errno));
    if (process.pid == 0)
        become(command, process);
    return process;
}

static const char *contents(int file)
{
    char *bytes;
    size_t length;
    must(file_read(&test_arena, format("/proc/self/fd/%d", file), 1 << 28, &bytes, &length));
    return bytes;
}

const char *process_errors_so_far(struct process process)
{
    return contents(process.err_file);
}

bool process_has_ended(struct process process)
{
    siginfo_t ended = {0};
    return waitid(P_PID, (id_t)process.pid, &ended, WEXITED | WNOHANG | WNOWAIT) < 0 || ended.si_pid;
}

struct outcome process_finish(struct process process)
{
    int status;
    if (waitpid(process.pid, &status, 0) < 0)
        give_up("cannot wait: %s", strerror(errno));
    struct outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                              contents(process.out_file), contents(process.err_file)};
    close(process.out_file);
    close(process.err_file);
    return outcome;
}

struct outcome shell(const char *command)
{
    return process_finish(process_start(command));
}

void isolate_from_real_settings(void)
{
    for (size_t i = 0; environ[i];) {
        if (strncmp(environ[i], "HEARSAY_", 8) == 0 || strncmp(environ[i], "AC_", 3) == 0)
            unsetenv(format("%.*s", (int)strcspn(environ[i], "="), environ[i]));
        else
            i++;
    }
    setenv("HEARSAY_CONFIG", "/dev/null", 1);
    setenv("HEARSAY_WEB_LISTEN", "", 1);
}

double process_cpu_seconds(struct process process)
{
    clockid_t clock;
    struct timespec used;
    if (clock_getcpuclockid(process.pid, &clock) != 0 || clock_gettime(clock, &used) != 0)
        give_up("the process is gone");
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

double process_megabytes(struct process process)
{
    char *status;
    must(file_read_text(&test_arena, format("/proc/%d/status", process.pid), 1 << 16, &status));
    const char *line = strstr(status, "VmRSS:");
    if (!line)
        give_up("the process is gone");
    return strtod(line + strlen("VmRSS:"), NULL) * 1024 / 1e6;
}
