#include "knowledge/answers/orders.h"

#include "core/embedded.h"
#include "knowledge/language/language.h"

#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdlib.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Stands in for `require`. The modules that it is asked for keep no state, so one may be loaded twice. */
static int load_module(lua_State *lua)
{
    const char *pattern = lua_pushfstring(lua, "lua/*/%s.lua", luaL_checkstring(lua, 1));
    if (luaL_loadstring(lua, embedded_next(NULL, pattern)->text) != LUA_OK)
        return lua_error(lua);
    lua_call(lua, 0, 1);
    return 1;
}

/* With the module as all that is on its stack. It lasts as long as the process. */
static lua_State *classifier(void)
{
    static lua_State *lua;
    if (lua)
        return lua;
    lua = luaL_newstate();
    if (!lua)
        abort();
    luaL_openlibs(lua);
    lua_register(lua, "require", load_module);
    lua_pushcfunction(lua, load_module);
    lua_pushliteral(lua, "hearsay_classify");
    lua_call(lua, 1, 1);
    return lua;
}

enum line_kind line_kind_of(const char *line, string_list not_talk)
{
    static const char *const kinds[] = {
        [LINE_TALK] = "talk", [LINE_ORDER] = "order", [LINE_REPORT] = "report", NULL};
    pthread_mutex_lock(&lock);
    lua_State *lua = classifier();
    lua_getfield(lua, 1, "line");
    lua_pushstring(lua, line);
    lua_createtable(lua, (int)not_talk.count, 0);
    for (size_t i = 0; i < not_talk.count; i++) {
        lua_pushstring(lua, not_talk.items[i]);
        lua_rawseti(lua, -2, (int)i + 1);
    }
    lua_pushnil(lua);
    lua_pushstring(lua, realm_language()->also_words);
    lua_call(lua, 4, 1);
    enum line_kind kind = luaL_checkoption(lua, -1, NULL, kinds);
    lua_pop(lua, 1);
    pthread_mutex_unlock(&lock);
    return kind;
}
