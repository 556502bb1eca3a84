#include "handlers/lua/sandbox.h"

#include "core/embedded.h"
#include "core/error.h"
#include "core/text.h"
#include "handlers/lua/convert.h"

#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* All but the memory are for one call. */
enum { MOST_INSTRUCTIONS = 1000000, MOST_HOST_CALLS = 1000, MOST_MEGABYTES = 16, MOST_CPU_SECONDS = 2 };

struct sandbox {
    lua_State *lua; /* NULL once it has had to be abandoned */
    const char *file;
    sandbox_host *host;
    size_t memory;
    pthread_mutex_t lock;

    /* Of the call that is running. */
    void *context;
    const char *entry, *source;
    const json_t *arguments;
    json_t *result, *returning; /* kept here, since an error in Lua skips our cleanups */
    int host_calls, host_outcome, line;
    char host_error[512];
    volatile sig_atomic_t is_in_host;
    sigjmp_buf way_out;
};

static _Thread_local struct sandbox *running;

/* The innermost line of the script itself, or 0. */
static int current_line(const struct sandbox *sandbox)
{
    enum { MOST_LEVELS = 50 };
    lua_Debug frame;
    for (int level = 0; sandbox->lua && level < MOST_LEVELS && lua_getstack(sandbox->lua, level, &frame);
         level++)
        if (lua_getinfo(sandbox->lua, "Sl", &frame) && *frame.source == '@')
            return frame.currentline;
    return 0;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    struct sandbox *sandbox = context;
    old_size = block ? old_size : 0;
    if (size > old_size && size - old_size > ((size_t)MOST_MEGABYTES << 20) - sandbox->memory) {
        sandbox->line = current_line(sandbox);
        return NULL;
    }
    sandbox->is_in_host++;
    void *moved = size ? realloc(block, size) : (free(block), NULL);
    sandbox->memory += moved || !size ? size - old_size : 0;
    sandbox->is_in_host--;
    return moved;
}

/* From now on every instruction fails, so a pcall gains the script nothing. */
static void stop_looping(lua_State *lua, lua_Debug *frame)
{
    (void)frame;
    lua_sethook(lua, stop_looping, LUA_MASKCOUNT, 1);
    lua_pushfstring(lua, "it ran for more than %d instructions; is this an endless loop?", MOST_INSTRUCTIONS);
    lua_error(lua);
}

/* Lua counts no instructions inside its own library, where one pattern can match for hours. The only way out
 * of that is to leave the interpreter as it is, and never to enter it again. The timer repeats, in case now
 * is a bad time. */
static void on_timeout(int signal)
{
    (void)signal;
    if (running && !running->is_in_host)
        siglongjmp(running->way_out, 1);
}

static int note_line(lua_State *lua)
{
    (void)lua;
    running->line = current_line(running);
    return 1;
}

static int ask_host(struct sandbox *sandbox, lua_State *lua)
{
    AUTO_JSON json_t *arguments = NULL;
    if (++sandbox->host_calls > MOST_HOST_CALLS)
        return errorf(-EINVAL, "it called hearsay more than %d times at once", MOST_HOST_CALLS);
    TRY(json_from_lua(lua, 2, &arguments));
    json_decref(sandbox->returning);
    sandbox->returning = NULL;
    int r = sandbox->host(sandbox->context, lua_tostring(lua, 1), arguments, &sandbox->returning);
    if (r < 0 && r != -EINVAL && !sandbox->host_outcome) {
        sandbox->host_outcome = r;
        snprintf(sandbox->host_error, sizeof sandbox->host_error, "%s", error_message());
    }
    return r;
}

/* The prelude's host(call, arguments). */
static int call_host(lua_State *lua)
{
    running->is_in_host++;
    int r = ask_host(running, lua);
    running->is_in_host--;
    if (r < 0) {
        lua_pushstring(lua, error_message());
        return lua_error(lua);
    }
    lua_push_json(lua, running->returning);
    return 1;
}

/* Leaves the prelude's table in the registry, and the compiled script on the stack. */
static void compile(lua_State *lua, const struct sandbox *sandbox)
{
    const char *prelude = embedded_text("handlers/lua/prelude.lua");
    luaL_requiref(lua, "_G", luaopen_base, true);
    luaL_requiref(lua, "string", luaopen_string, true);
    luaL_requiref(lua, "table", luaopen_table, true);
    luaL_requiref(lua, "math", luaopen_math, true);
    luaL_requiref(lua, "bit32", luaopen_bit32, true);
    if (luaL_loadbufferx(lua, prelude, strlen(prelude), "=hearsay", "t") != LUA_OK)
        lua_error(lua);
    lua_pushcfunction(lua, call_host);
    lua_call(lua, 1, 1);
    lua_setfield(lua, LUA_REGISTRYINDEX, "entries");
    if (luaL_loadbufferx(lua, sandbox->source, strlen(sandbox->source),
                         lua_pushfstring(lua, "@%s", sandbox->file), "t") != LUA_OK)
        lua_error(lua);
}

/* Everything that can raise an error runs in here. */
static int enter(lua_State *lua)
{
    struct sandbox *sandbox = running;
    if (sandbox->source)
        compile(lua, sandbox);
    else
        lua_push_json(lua, sandbox->arguments);
    lua_getfield(lua, LUA_REGISTRYINDEX, "entries");
    lua_getfield(lua, -1, sandbox->entry);
    lua_pushvalue(lua, -3);
    lua_call(lua, 1, 1);

    sandbox->is_in_host++;
    int r = json_from_lua(lua, -1, &sandbox->result);
    sandbox->is_in_host--;
    return r < 0 ? luaL_error(lua, "what it returns will not do: %s", error_message()) : 0;
}

static int script_error(const struct sandbox *sandbox, const char *message)
{
    size_t length = strlen(sandbox->file);
    if (strncmp(message, sandbox->file, length) == 0 && message[length] == ':')
        return errorf(-EINVAL, "%s", message);
    return sandbox->line ? errorf(-EINVAL, "%s:%d: %s", sandbox->file, sandbox->line, message)
                         : errorf(-EINVAL, "%s: %s", sandbox->file, message);
}

static int run_protected(struct sandbox *sandbox)
{
    lua_State *lua = sandbox->lua;
    if (sigsetjmp(sandbox->way_out, true)) {
        sandbox->is_in_host = 1;
        sandbox->line = current_line(sandbox);
        sandbox->lua = NULL;
        return script_error(sandbox, "it took too much time; is there a pattern with many * or - in it?");
    }
    lua_settop(lua, 0);
    lua_sethook(lua, stop_looping, LUA_MASKCOUNT, MOST_INSTRUCTIONS);
    lua_pushcfunction(lua, note_line);
    lua_pushcfunction(lua, enter);
    sandbox->is_in_host = 0;
    int status = lua_pcall(lua, 0, 0, 1);
    sandbox->is_in_host = 1;
    if (status == LUA_OK)
        return 0;
    if (status == LUA_ERRMEM)
        return script_error(sandbox, "it wants more memory than the 16 MiB that a handler may have");
    return script_error(sandbox, lua_type(lua, -1) == LUA_TSTRING ? lua_tostring(lua, -1)
                                                                  : "an error that is no text");
}

static int run_timed(struct sandbox *sandbox)
{
    timer_t timer;
    sigset_t ours, before;
    struct sigevent alarm = {
        .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN, ._sigev_un._tid = gettid()};
    if (timer_create(CLOCK_THREAD_CPUTIME_ID, &alarm, &timer) < 0)
        return errorf(-EIO, "cannot make a timer: %s", strerror(errno));
    sigemptyset(&ours);
    sigaddset(&ours, SIGRTMIN);
    pthread_sigmask(SIG_UNBLOCK, &ours, &before);
    timer_settime(timer, 0,
                  &(struct itimerspec){.it_value.tv_sec = MOST_CPU_SECONDS, .it_interval.tv_nsec = 10000000},
                  NULL);

    running = sandbox;
    int r = run_protected(sandbox);
    running = NULL;
    timer_delete(timer);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return r;
}

static int run(struct sandbox *sandbox, void *context, const char *entry, const char *source,
               const json_t *arguments, json_t **result)
{
    pthread_mutex_lock(&sandbox->lock);
    sandbox->context = context;
    sandbox->entry = entry;
    sandbox->source = source;
    sandbox->arguments = arguments;
    sandbox->result = NULL;
    sandbox->host_calls = sandbox->host_outcome = sandbox->line = 0;
    int r = sandbox->lua
                ? run_timed(sandbox)
                : errorf(-EINVAL, "%s: it has had to be stopped, for taking too much time", sandbox->file);
    if (sandbox->host_outcome)
        r = errorf(sandbox->host_outcome, "%s", sandbox->host_error);
    *result = sandbox->result;
    pthread_mutex_unlock(&sandbox->lock);
    return r;
}

int sandbox_call(struct sandbox *sandbox, void *context, const char *entry, const json_t *arguments,
                 json_t **result)
{
    return run(sandbox, context, entry, NULL, arguments, result);
}

int sandbox_start(struct sandbox *sandbox, void *context, const char *source, json_t **result)
{
    return run(sandbox, context, "start", source, NULL, result);
}

static void close_sandbox(void *thing)
{
    struct sandbox *sandbox = thing;
    if (sandbox->lua)
        lua_close(sandbox->lua);
    json_decref(sandbox->returning);
}

struct sandbox *sandbox_new(struct arena *arena, const char *file, sandbox_host *host)
{
    struct sandbox *sandbox = ARENA_NEW(arena, struct sandbox);
    *sandbox =
        (struct sandbox){.file = file, .host = host, .lock = PTHREAD_MUTEX_INITIALIZER, .is_in_host = 1};
    sandbox->lua = lua_newstate(allocate, sandbox);
    sigaction(SIGRTMIN, &(struct sigaction){.sa_handler = on_timeout, .sa_flags = SA_RESTART}, NULL);
    arena_on_reset(arena, close_sandbox, sandbox);
    return sandbox;
}
