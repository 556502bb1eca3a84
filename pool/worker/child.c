#include "pool/worker/child.h"

#include "core/error.h"
#include "core/list.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NICER_BY = 5, CANNOT_RUN = 127 };

/* AddressSanitizer reserves terabytes of address space. */
#ifdef __SANITIZE_ADDRESS__
static const bool IS_SANITIZED = true;
#else
static const bool IS_SANITIZED = false;
#endif

struct start_error {
    const char *step;
    int cause;
};

/* All is worked out before the fork: beside other threads, the child may make only system calls. */
struct preparation {
    char **environment;
    struct rlimit memory;
    cpu_set_t cpus;
    int niceness, descriptor_limit;
};

static char **scrubbed_environment(struct arena *arena, bool is_hearsay)
{
    static const char *const kept[] = {
        "PATH=*", "LANG=*", "LC_*", "TZ=*", "HOME=*", "TMPDIR=*", "[ALMT]SAN_OPTIONS=*", "UBSAN_OPTIONS=*"};
    LIST_OF(char *) variables = {0};
    for (char **variable = environ; *variable; variable++) {
        /* Our own program may need that one to find the database's library. */
        bool is_kept = is_hearsay && fnmatch("LD_LIBRARY_PATH=*", *variable, 0) == 0;
        for (size_t i = 0; i < COUNT_OF(kept); i++)
            is_kept |= fnmatch(kept[i], *variable, 0) == 0;
        if (is_kept)
            LIST_ADD(arena, variables, *variable);
    }
    LIST_ADD(arena, variables, NULL);
    return variables.items;
}

/* An empty set of CPUs stands for no limit. */
static void choose_cpus(size_t wanted, size_t number, cpu_set_t *chosen)
{
    cpu_set_t allowed;
    CPU_ZERO(chosen);
    if (sched_getaffinity(0, sizeof allowed, &allowed) < 0)
        return;
    size_t count = (size_t)CPU_COUNT(&allowed), first = number * wanted % count, rank = 0;
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && (rank++ + count - first) % count < wanted)
            CPU_SET(cpu, chosen);
}

static struct preparation prepare(struct arena *arena, const struct command_line *line,
                                  struct child_limits limits, size_t number)
{
    struct preparation ready = {.environment = scrubbed_environment(arena, line->is_hearsay),
                                .memory = {RLIM_INFINITY, RLIM_INFINITY},
                                .niceness = getpriority(PRIO_PROCESS, 0) + NICER_BY,
                                .descriptor_limit = getdtablesize()};
    getrlimit(RLIMIT_AS, &ready.memory);
    if (limits.memory_mib && !(IS_SANITIZED && line->is_hearsay))
        ready.memory.rlim_cur = ready.memory.rlim_max =
            MIN(ready.memory.rlim_max, (rlim_t)limits.memory_mib << 20);
    choose_cpus((size_t)limits.cpus, number, &ready.cpus);
    return ready;
}

static void require(bool has_worked, const char *step, struct start_error *start_error)
{
    if (has_worked)
        return;
    *start_error = (struct start_error){step, errno};
    _exit(CANNOT_RUN);
}

static void close_inherited(int descriptor_limit)
{
#ifdef SYS_close_range
    if (syscall(SYS_close_range, STDERR_FILENO + 1, ~0U, 0) == 0)
        return;
#endif
    for (int descriptor = STDERR_FILENO + 1; descriptor < descriptor_limit; descriptor++)
        close(descriptor);
}

static void become(const struct command_line *line, const struct preparation *ready, bool is_pinned,
                   struct start_error *start_error)
{
    require(setpgid(0, 0) == 0, "get a process group", start_error);
    close_inherited(ready->descriptor_limit);
    close(STDIN_FILENO);
    require(open("/dev/null", O_RDONLY) == STDIN_FILENO, "open /dev/null", start_error);
    require(setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}) == 0, "turn core dumps off", start_error);
    require(setpriority(PRIO_PROCESS, 0, ready->niceness) == 0, "lower its priority", start_error);
    require(!is_pinned || sched_setaffinity(0, sizeof ready->cpus, &ready->cpus) == 0, "keep to its CPUs",
            start_error);

    for (int number = 1; number < NSIG; number++)
        sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    require(setrlimit(RLIMIT_AS, &ready->memory) == 0, "limit its memory", start_error);
    execve(line->program, line->words, ready->environment);
    require(false, "run pool.worker_command", start_error);
}

int child_start(struct child *child, const struct command_line *line, struct child_limits limits,
                size_t number)
{
    AUTO_ARENA struct arena arena = {0};
    struct preparation ready = prepare(&arena, line, limits, number);
    bool is_pinned = CPU_COUNT(&ready.cpus) > 0;
    struct start_error *start_error =
        mmap(NULL, sizeof *start_error, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (start_error == MAP_FAILED)
        return errorf(-ENOMEM, "%s", strerror(errno));

    /* No handler of ours may run in the child. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pid_t pid = fork();
    if (pid == 0)
        become(line, &ready, is_pinned, start_error);
    int failure = errno;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (pid < 0) {
        munmap(start_error, sizeof *start_error);
        return errorf(-EIO, "cannot fork: %s", strerror(failure));
    }
    /* Here too, so that the group exists whichever of us runs first. */
    setpgid(pid, pid);
    *child = (struct child){pid, start_error};
    return 0;
}

void child_signal(const struct child *child, int signal)
{
    if (!child->pid)
        return;
    kill(-child->pid, signal);
    if (getpgid(child->pid) != child->pid)
        kill(child->pid, signal);
}

static const char *describe_end(struct arena *arena, const struct start_error *start_error,
                                const siginfo_t *end)
{
    if (start_error->step)
        return arena_printf(arena, "could not %s: %s", start_error->step, strerror(start_error->cause));
    if (!end->si_pid)
        return "has ended";
    if (end->si_code == CLD_EXITED)
        return arena_printf(arena, "exited with status %d", end->si_status);
    return arena_printf(arena, "was ended by signal %d (%s)", end->si_status, strsignal(end->si_status));
}

const char *child_reap(struct child *child, struct arena *arena, bool waits)
{
    siginfo_t end = {0};
    int r =
        TEMP_FAILURE_RETRY(waitid(P_PID, (id_t)child->pid, &end, WEXITED | WNOWAIT | (waits ? 0 : WNOHANG)));
    if (r == 0 && !end.si_pid)
        return NULL;
    if (r == 0) {
        /* Until it is reaped, its number cannot be another group's. */
        kill(-child->pid, SIGKILL);
        waitpid(child->pid, NULL, 0);
    }
    const char *how = describe_end(arena, child->start_error, &end);
    munmap(child->start_error, sizeof *child->start_error);
    *child = (struct child){0};
    return how;
}
