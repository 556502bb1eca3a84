/* Real workers: ours and the one in Python, each on the Unix socket and on TCP. */
#include "pool/tests/listening.h"

#include <signal.h>
#include <sys/wait.h>

enum { REAL_WORKERS = 4 };

static struct process start_worker(int which, const char *token)
{
    bool is_python = which & 1, is_remote = which & 2;
    return process_start(format("exec %s %s real %s", is_python ? "tests/pool/worker.py" : "hearsay worker",
                                is_remote ? tcp_address : hub_address(hub),
                                is_remote ? format("%s %s", is_python ? "" : "--token-file", token) : ""));
}

static struct outcome finish(struct process process)
{
    siginfo_t end = {0};
    PUMP_UNTIL(waitid(P_PID, (id_t)process.pid, &end, WEXITED | WNOHANG | WNOWAIT) == 0 && end.si_pid);
    return process_finish(process);
}

static pb_turn *turn_for(Communication__TaskKind kind)
{
    pb_turn *turn = PB_NEW(&test_arena, communication__turn);
    turn->lease = PB_NEW(&test_arena, communication__lease);
    turn->lease->bot = 7;
    turn->version = 3;
    turn->stuck_after_ms = 3000;
    turn->behaviour = PB_NEW(&test_arena, communication__behaviour);
    turn->task = PB_NEW(&test_arena, communication__task);
    turn->task->number = 1;
    turn->task->kind = kind;
    turn->task->at = point_new(&test_arena, 20, 0, 0);
    turn->task->yards = 3;
    turn->task->duration_ms = 2000;
    turn->snapshot = PB_NEW(&test_arena, communication__snapshot);
    turn->snapshot->at = point_new(&test_arena, 0, 0, 0);
    turn->snapshot->health = 100;
    return turn;
}

static const pb_decision *decision_on(pb_turn *turn)
{
    turn->sequence++;
    hub_send(hub, told.newest, to_worker(TO_WORKER(TURN), turn));
    const pb_decision *decision = next_heard(FROM_WORKER(DECISION))->decision;
    ck_assert_uint_eq(decision->sequence, turn->sequence);
    turn->notes = decision->notes;
    return decision;
}

TEST_EACH(a_real_worker_walks_rests_comes_back_and_gives_up, REAL_WORKERS)
{
    open_hub();
    struct process worker = start_worker(_i, token_file);
    uint64_t session = next_heard(FROM_WORKER(HELLO))->hello->session;
    pb_turn *turn = turn_for(TASK(WALK));
    pb_leases leases = COMMUNICATION__LEASES__INIT;
    leases.n_leases = 1;
    leases.leases = &turn->lease;
    hub_send(hub, told.newest, to_worker(TO_WORKER(LEASES), &leases));
    PUMP_UNTIL(next_heard(FROM_WORKER(HEARTBEAT))->heartbeat->n_leases);
    ck_assert_uint_eq(next_heard(FROM_WORKER(HEARTBEAT))->heartbeat->leases[0]->bot, 7);
    hub_send(hub, told.newest, to_worker(TO_WORKER(PING), ping(42)));
    ck_assert_uint_eq(next_heard(FROM_WORKER(PONG))->pong->stamp, 42);

    const pb_command *command = decision_on(turn)->command;
    ck_assert(command && command->verb == VERB(MOVE) && command->expected_version == 3);
    turn->snapshot->at = command->to;
    ck_assert_int_eq(decision_on(turn)->progress, PROGRESS(DONE));
    turn = turn_for(TASK(REST));
    ck_assert_int_eq(decision_on(turn)->progress, PROGRESS(WORKING));
    turn->now = 2000;
    ck_assert_int_eq(decision_on(turn)->progress, PROGRESS(DONE));
    if (_i & 1)
        ck_assert_int_eq(decision_on(turn_for(TASK(HUNT)))->progress, PROGRESS(FAILED));

    hub_hang_up(hub, told.newest, WIRE_ERROR(NO_ERROR), "");
    ck_assert_uint_eq(next_heard(FROM_WORKER(HELLO))->hello->session, session);
    hub_close(&hub);
    struct outcome outcome = process_finish(worker);
    ck_assert_int_eq(outcome.status, 1);
    expect_in(outcome.err, "cannot reach");
}

TEST_EACH(a_real_worker_that_was_replaced_while_frozen_stays_away, REAL_WORKERS)
{
    open_hub();
    struct process worker = start_worker(_i, token_file);
    next_heard(FROM_WORKER(HEARTBEAT));
    kill(worker.pid, SIGSTOP);
    waitpid(worker.pid, NULL, WUNTRACED);
    hub_send(hub, told.newest, to_worker(TO_WORKER(PING), ping(1)));
    hub_hang_up(hub, told.newest, WIRE_ERROR(REPLACED), "go\033[2J\naway");
    hub_close(&hub);
    kill(worker.pid, SIGCONT);
    struct outcome outcome = process_finish(worker);
    ck_assert_int_eq(outcome.status, 1);
    expect_in(outcome.err, "error 4: ");
    ck_assert_ptr_null(strchr(outcome.err, '\033'));
}

TEST(the_worker_command_exits_by_what_happened)
{
    open_hub();
    unsetenv("AC_CHARACTER_DATABASE_INFO");
    struct outcome refused = finish(start_worker(2, file_with("wrong", "x" TOKEN, sizeof TOKEN)));
    ck_assert_int_eq(refused.status, 1);
    expect_in(refused.err, "the token is missing, or is not");

    struct process worker = process_start(format("exec hearsay worker %s a --capacity 5", hub_address(hub)));
    ck_assert_uint_eq(next_heard(FROM_WORKER(HELLO))->hello->capacity, 5);
    kill(worker.pid, SIGTERM);
    ck_assert_int_eq(finish(worker).status, 0);

    ck_assert_int_eq(shell("hearsay worker /no/prefix a").status, 2);
    ck_assert_int_eq(shell(format("hearsay worker %s 'a b'", hub_address(hub))).status, 2);
    ck_assert_int_eq(shell(format("hearsay worker %s a --capacity 0", hub_address(hub))).status, 2);
}
