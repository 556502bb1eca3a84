#include "sidecar/feed/rehearsal.h"

#include "core/error.h"

#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* A batch takes milliseconds. Two rehearsals must end before the server hangs up on the idle leader. */
enum { SPIN_SECONDS = 5, PATIENCE_SECONDS = 12 };

static _Noreturn void run_child(pid_t parent, void (*attempt)(void *context), void *context)
{
    /* We hold a copy of the socket that holds the leader's lock, and must not outlive its owner. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() == parent) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setrlimit(RLIMIT_CPU, &(struct rlimit){SPIN_SECONDS, SPIN_SECONDS + 1});
        alarm(PATIENCE_SECONDS);
        attempt(context);
    }
    _exit(0);
}

static bool is_crash(int signal)
{
    return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
           signal == SIGTRAP || signal == SIGABRT || signal == SIGXCPU;
}

int rehearse(void (*attempt)(void *context), void *context)
{
    signal(SIGCHLD, SIG_DFL); /* if it was inherited as ignored, there would be no status to wait for */
    pid_t parent = getpid();
    pid_t child = fork();
    if (child < 0)
        return errorf(-EIO, "cannot start a process to rehearse a batch: %s", strerror(errno));
    if (child == 0)
        run_child(parent, attempt, context);

    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return errorf(-EIO, "cannot wait for a rehearsal: %s", strerror(errno));

    /* A sanitizer turns a crash into an exit status. */
    if (WIFEXITED(status))
        return WEXITSTATUS(status) ? errorf(1, "exit status %d", WEXITSTATUS(status)) : 0;
    if (is_crash(WTERMSIG(status)))
        return errorf(1, "%s", strsignal(WTERMSIG(status)));
    if (WTERMSIG(status) == SIGALRM)
        return 0; /* a slow database says nothing about the rows */
    return errorf(-EAGAIN, "a rehearsal was ended from outside: %s", strsignal(WTERMSIG(status)));
}
