/* Runs a Lua file, and gives it the module "host": what the simulated realm needs and Lua lacks.
 * Usage, from the root of the repository: realm-5.2 FILE [ARG...]. The file returns the exit status. */
#include <glob.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <mysql.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define CONNECTION "host.connection"

static void set_functions(lua_State *lua, const luaL_Reg *functions)
{
    for (; functions->name; functions++) {
        lua_pushcfunction(lua, functions->func);
        lua_setfield(lua, -2, functions->name);
    }
}

/* connect(socket) -> connection, as root with no password. */
static int host_connect(lua_State *lua)
{
    const char *socket = luaL_checkstring(lua, 1);
    MYSQL **connection = (MYSQL **)lua_newuserdata(lua, sizeof(MYSQL *));
    *connection = mysql_init(NULL);
    luaL_getmetatable(lua, CONNECTION);
    lua_setmetatable(lua, -2);
    if (!*connection)
        return luaL_error(lua, "out of memory");
    unsigned protocol = MYSQL_PROTOCOL_SOCKET;
    mysql_options(*connection, MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(*connection, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (!mysql_real_connect(*connection, "localhost", "root", "", NULL, 0, socket, 0))
        return luaL_error(lua, "cannot connect to %s: %s", socket, mysql_error(*connection));
    return 1;
}

static int connection_close(lua_State *lua)
{
    MYSQL **connection = (MYSQL **)luaL_checkudata(lua, 1, CONNECTION);
    if (*connection)
        mysql_close(*connection);
    *connection = NULL;
    return 0;
}

static void push_row(lua_State *lua, MYSQL_RES *result, MYSQL_ROW row)
{
    const unsigned long *lengths = mysql_fetch_lengths(result);
    lua_newtable(lua);
    for (int column = 0; column < (int)mysql_num_fields(result); column++) {
        if (row[column])
            lua_pushlstring(lua, row[column], lengths[column]);
        else
            lua_pushboolean(lua, 0);
        lua_rawseti(lua, -2, column + 1);
    }
}

/* connection:query(sql) -> rows of strings, with false for NULL; or nil, message, error number. */
static int connection_query(lua_State *lua)
{
    MYSQL *connection = *(MYSQL **)luaL_checkudata(lua, 1, CONNECTION);
    size_t length = 0;
    const char *statement = luaL_checklstring(lua, 2, &length);
    if (!connection)
        return luaL_error(lua, "the connection is closed");

    MYSQL_RES *result =
        mysql_real_query(connection, statement, length) ? NULL : mysql_store_result(connection);
    if (mysql_errno(connection)) {
        lua_pushnil(lua);
        lua_pushstring(lua, mysql_error(connection));
        lua_pushinteger(lua, mysql_errno(connection));
        return 3;
    }
    lua_newtable(lua);
    if (result) {
        int count = 0;
        for (MYSQL_ROW row = mysql_fetch_row(result); row; row = mysql_fetch_row(result)) {
            push_row(lua, result, row);
            lua_rawseti(lua, -2, ++count);
        }
        mysql_free_result(result);
    }
    return 1;
}

/* now() -> real milliseconds since 1970, with a fraction. */
static int host_now(lua_State *lua)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    lua_pushnumber(lua, (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6);
    return 1;
}

/* sleep(milliseconds) */
static int host_sleep(lua_State *lua)
{
    usleep((useconds_t)(luaL_checknumber(lua, 1) * 1000));
    return 0;
}

/* userdata(metatable) -> a new, empty userdata. */
static int host_userdata(lua_State *lua)
{
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_newuserdata(lua, 1);
    lua_pushvalue(lua, 1);
    lua_setmetatable(lua, -2);
    return 1;
}

/* glob(pattern) -> paths, sorted within each alternative of a {a,b}. */
static int host_glob(lua_State *lua)
{
    const char *pattern = luaL_checkstring(lua, 1);
    glob_t found;
    lua_newtable(lua);
    if (glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        return 1;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        lua_pushstring(lua, found.gl_pathv[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    globfree(&found);
    return 1;
}

/* spawn(shell command) -> process id. The child is killed if we end first. */
static int host_spawn(lua_State *lua)
{
    const char *command = luaL_checkstring(lua, 1);
    pid_t child = fork();
    if (child < 0)
        return luaL_error(lua, "cannot start %s", command);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    lua_pushinteger(lua, child);
    return 1;
}

/* stop(process id) -> exit status, or 128 plus the signal. Sends SIGTERM to a child and waits for it. */
static int host_stop(lua_State *lua)
{
    pid_t child = (pid_t)luaL_checkinteger(lua, 1);
    int status = 0;
    pid_t ended = child > 0 ? waitpid(child, &status, WNOHANG) : -1;
    if (ended == 0 && kill(child, SIGTERM) == 0)
        ended = waitpid(child, &status, 0);
    if (ended <= 0)
        return luaL_error(lua, "process %d is not our child", (int)child);
    lua_pushinteger(lua, WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status));
    return 1;
}

static int open_host(lua_State *lua)
{
    static const luaL_Reg methods[] = {{"query", connection_query}, {"close", connection_close}, {0}};
    static const luaL_Reg functions[] = {
        {"connect", host_connect}, {"now", host_now},     {"sleep", host_sleep}, {"userdata", host_userdata},
        {"glob", host_glob},       {"spawn", host_spawn}, {"stop", host_stop},   {0},
    };
    luaL_newmetatable(lua, CONNECTION);
    lua_newtable(lua);
    set_functions(lua, methods);
    lua_setfield(lua, -2, "__index");
    lua_pushcfunction(lua, connection_close);
    lua_setfield(lua, -2, "__gc");

    lua_newtable(lua);
    set_functions(lua, functions);
    return 1;
}

static void prepare_require(lua_State *lua)
{
    lua_getglobal(lua, "package");
    lua_pushstring(lua, "tests/?.lua;tests/?/init.lua");
    lua_setfield(lua, -2, "path");
    lua_getfield(lua, -1, "preload");
    lua_pushcfunction(lua, open_host);
    lua_setfield(lua, -2, "host");
    lua_pop(lua, 2);
}

static int run_file(lua_State *lua, int count, char **words)
{
    lua_getglobal(lua, "debug");
    lua_getfield(lua, -1, "traceback");
    int traceback = lua_gettop(lua);
    if (luaL_loadfile(lua, words[0]) == 0 && lua_checkstack(lua, count)) {
        for (int i = 1; i < count; i++)
            lua_pushstring(lua, words[i]);
        if (lua_pcall(lua, count - 1, 1, traceback) == 0)
            return (int)lua_tointeger(lua, -1);
    }
    fprintf(stderr, "%s\n", lua_isstring(lua, -1) ? lua_tostring(lua, -1) : "an error without a message");
    return 1;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fprintf(stderr, "usage: %s FILE [ARG...]\n", argv[0]);
        return 2;
    }
    lua_State *lua = luaL_newstate();
    if (!lua)
        return 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    luaL_openlibs(lua);
    prepare_require(lua);
    int status = run_file(lua, argc - 1, argv + 1);
    lua_close(lua);
    mysql_library_end();
    return status;
}
