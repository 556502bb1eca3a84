/* Launching real processes. */
#include "core/file.h"
#include "pool/wire/hub.h"
#include "pool/worker/child.h"
#include "pool/worker/launcher.h"
#include "tests/fixtures/fixture.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static struct launcher *launcher;
static enum worker_health health;
static const char *log_path;

static enum worker_health health_as_set(void *context, const char *identity)
{
    (void)context, (void)identity;
    return health;
}

static void tend(void)
{
    launcher_tend(launcher, health_as_set, NULL);
    pause_briefly();
}

#define TEND_UNTIL(condition) \
    while (!(condition))      \
    tend()

/* Empty if there is no such file. */
static const char *text_of(const char *path)
{
    char *text;
    size_t length;
    return file_read(&test_arena, path, 1 << 20, &text, &length) < 0 ? "" : text;
}

static void launch(const char *command, const char *address)
{
    log_path = file_with("launcher.log", "", 0);
    dup2(open(log_path, O_WRONLY | O_APPEND), STDERR_FILENO);
    set_setting("pool.worker_command", command);
    must(launcher_open(&settings, address, &launcher));
}

static void launch_one(const char *script)
{
    set_setting("pool.workers", "1");
    launch(format("sh -c '%s'", script), "unix:unused");
}

/* The number after the nth time, from 1, that the log has these words; or 0. */
static pid_t logged_number(const char *words, int nth)
{
    const char *rest = text_of(log_path);
    while (nth-- && (rest = strstr(rest, words)))
        rest += strlen(words);
    return rest ? (pid_t)strtol(rest, NULL, 10) : 0;
}

static pid_t started(int nth)
{
    TEND_UNTIL(logged_number("as process ", nth));
    return logged_number("as process ", nth);
}

static bool runs(pid_t pid)
{
    const char *status = text_of(format("/proc/%d/status", pid));
    return *status && !strstr(status, "(zombie)");
}

static void tend_a_while(void)
{
    for (int64_t end = clock_monotonic() + 500; clock_monotonic() < end;)
        tend();
}

TEST(a_template_is_split_and_filled_without_a_shell)
{
    const char *cases[][2] = {
        {"hearsay worker", "[hearsay][worker][unix:/a b][w]"},
        {" sh\t--to={address} {identity}.{identity} ", "[sh][--to=unix:/a b][w.w]"},
        {"sh {identity}", "[sh][w][unix:/a b]"},
        {"sh 'a \"\\b' \"c '\\\"\" d\\ e '' $HOME;*", "[sh][a \"\\b][c '\"][d e][][$HOME;*][unix:/a b][w]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct command_line line;
        must(template_fill(&test_arena, cases[i][0], "unix:/a b", "w", &line));
        struct text words = {.arena = &test_arena};
        for (char **word = line.words; *word; word++)
            text_addf(&words, "[%s]", *word);
        ck_assert_str_eq(text_string(&words), cases[i][1]);
        ck_assert(text_equal(line.program, "/proc/self/exe") == (i == 0));
    }
}

TEST(a_command_that_cannot_work_is_refused)
{
    const char *cases[][2] = {{"", "names no program"},
                              {"sh 'open", "is not closed"},
                              {"no-such-worker", "on the PATH"},
                              {"./README.md", "is no program"},
                              {"./docs", "is no program"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_setting("pool.worker_command", cases[i][0]);
        ck_assert_int_lt(launcher_open(&settings, "unix:unused", &launcher), 0);
        expect_in(error_message(), "pool.worker_command: ");
        expect_in(error_message(), cases[i][1]);
    }
    set_setting("pool.workers", "0");
    ck_assert_int_eq(launcher_check_settings(&settings), 0);
}

TEST(a_child_inherits_nothing_and_has_its_limits)
{
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGTERM);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    signal(SIGPIPE, SIG_IGN);
    setenv("LC_PAPER", "C", 1);
    launch("sh -c 'exec sleep 100'", "unix:unused");
    cpu_set_t cpus[2], ours;
    for (int i = 0; i < 2; i++) {
        pid_t pid = started(i + 1);
        WAIT_UNTIL(strstr(text_of(format("/proc/%d/stat", pid)), "(sleep) S"));
        const char *environment = shell(format("tr '\\0' '\\n' </proc/%d/environ", pid)).out;
        expect_in(environment, "LC_PAPER=C\n");
        ck_assert(!strstr(environment, SIDECAR_PASSWORD) && !strstr(environment, "HEARSAY_"));
        ck_assert_str_eq(shell(format("cd /proc/%d/fd; ls; readlink 0", pid)).out, "0\n1\n2\n/dev/null\n");
        const char *status = text_of(format("/proc/%d/status", pid));
        expect_in(status, "SigBlk:\t0000000000000000");
        ck_assert(!(strtoull(strstr(status, "SigIgn:") + strlen("SigIgn:"), NULL, 16) & 1 << (SIGPIPE - 1)));
        ck_assert_int_eq(getpgid(pid), pid);
        ck_assert_int_eq(getpriority(PRIO_PROCESS, (id_t)pid), MIN(getpriority(PRIO_PROCESS, 0) + 5, 19));
        struct rlimit memory, core;
        ck_assert(prlimit(pid, RLIMIT_AS, NULL, &memory) == 0 && memory.rlim_max == 512 << 20);
        ck_assert(prlimit(pid, RLIMIT_CORE, NULL, &core) == 0 && core.rlim_max == 0);
        sched_getaffinity(pid, sizeof cpus[i], &cpus[i]);
        ck_assert_int_eq(CPU_COUNT(&cpus[i]), 1);
    }
    sched_getaffinity(0, sizeof ours, &ours);
    ck_assert(CPU_COUNT(&ours) == 1 || !CPU_EQUAL(&cpus[0], &cpus[1]));
    launcher_close(&launcher);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
}

TEST(a_failed_exec_is_logged_and_tried_again_ever_later)
{
    const char *program = file_with("not-a-program", "words", 5);
    chmod(program, 0700);
    struct process bystander = process_start("exit 9");
    set_setting("pool.workers", "1");
    launch(program, "unix:unused");
    TEND_UNTIL(strstr(text_of(log_path), "in 0.4 s"));
    expect_in(text_of(log_path),
              "could not run pool.worker_command: Exec format error; the next may start in 0.1 s");
    expect_in(text_of(log_path), "in 0.2 s");
    launcher_close(&launcher);
    ck_assert_int_eq(process_finish(bystander).status, 9);
}

TEST(a_worker_of_an_earlier_coordinator_is_left_alone_until_it_hangs)
{
    health = WORKER_WELL;
    launch_one("exec sleep 100");
    tend_a_while();
    ck_assert_str_eq(text_of(log_path), "");

    health = WORKER_HUNG;
    pid_t relief = started(1);
    tend_a_while();
    ck_assert(runs(relief));
    launcher_close(&launcher);
}

TEST(a_hung_child_is_replaced_and_its_own_children_go_with_it)
{
    launch_one("sleep 100 & echo helper $! >&2; wait");
    pid_t first = started(1);
    health = WORKER_WELL;
    tend();
    TEND_UNTIL(logged_number("helper ", 1));
    kill(first, SIGSTOP);
    health = WORKER_HUNG;
    ck_assert_int_ne(started(2), first);
    ck_assert(!runs(first));
    WAIT_UNTIL(!runs(logged_number("helper ", 1)));
    expect_in(text_of(log_path), "local-1 hangs");
    launcher_close(&launcher);
}

TEST(a_child_that_never_connects_is_replaced_and_one_that_ignores_sigterm_is_ended)
{
    set_setting("pool.lease", "500ms");
    launch_one("trap \"\" TERM; echo deaf $$ >&2; exec sleep 100");
    pid_t second = started(2);
    ck_assert(!runs(started(1)));
    expect_in(text_of(log_path), "local-1 does not connect");
    WAIT_UNTIL(logged_number("deaf ", 2));
    launcher_close(&launcher);
    ck_assert(!runs(second));
}

TEST(a_child_outlives_a_coordinator_that_is_killed)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    launch_one("echo up $$ >&2; exec sleep 100");
    pid_t coordinator = fork();
    if (coordinator == 0) {
        TEND_UNTIL(logged_number("up ", 1));
        raise(SIGKILL);
    }
    waitpid(coordinator, NULL, 0);
    pid_t orphan = logged_number("up ", 1);
    ck_assert_int_gt(orphan, 0);
    kill(orphan, SIGTERM);
    int status;
    ck_assert_int_eq(waitpid(orphan, &status, 0), orphan);
    ck_assert_int_eq(WTERMSIG(status), SIGTERM);
    launcher_close(&launcher);
}

TEST(the_word_hearsay_is_the_running_program_even_under_a_sanitizer)
{
    set_setting("pool.workers", "1");
    launch("hearsay worker", "unix:unused");
    TEND_UNTIL(strstr(text_of(log_path), "the next may start"));
    expect_in(text_of(log_path), "no suite's name");
    launcher_close(&launcher);
}

static void note_hello(void *context, uint64_t connection, const pb_from_worker *message)
{
    (void)connection;
    if (message->message_case == FROM_WORKER(HELLO))
        text_addf(context, "%s ", message->hello->identity);
}

static void ignore_departure(void *context, uint64_t connection)
{
    (void)context, (void)connection;
}

TEST_EACH(a_real_worker_starts_within_the_limits_and_is_restarted, 2)
{
    struct hub *hub;
    set_setting("pool.socket", format("%s/launcher-%d.sock", getenv("SCRATCH_DB"), getpid()));
    set_setting("pool.workers", "1");
#ifdef __SANITIZE_ADDRESS__
    /* Here `hearsay` would mean the test program, and by its path it is not known to be ours. */
    set_setting("pool.worker_memory_mib", "0");
#endif
    must(hub_open(&settings, &hub));
    const char *build = getenv("BUILD");
    launch(_i ? "tests/pool/worker.py" : format("%s/hearsay worker", build ? build : "build"),
           hub_address(hub));
    struct text greeted = {.arena = &test_arena};
    for (int nth = 1; nth <= 2; nth++) {
        pid_t pid = started(nth);
        while (text_words(text_string(&greeted)) < (size_t)nth)
            hub_wait(hub, 5, &(struct hub_listener){note_hello, ignore_departure, &greeted});
        if (nth == 1)
            kill(pid, SIGKILL);
    }
    ck_assert_str_eq(text_string(&greeted), "local-1 local-1 ");
    expect_in(text_of(log_path), "local-1 was ended by signal 9");
    launcher_close(&launcher);
    hub_close(&hub);
}
