#include "pool/simulation/rule.h"

#include "core/error.h"
#include "core/heap.h"

#include <lauxlib.h>
#include <lualib.h>

/* What stays on the stack. */
enum { MODULE = 1, FENCES = 2 };

int rule_open(const char *source, lua_State **rule)
{
    lua_State *lua = *rule = must_have(luaL_newstate());
    luaL_requiref(lua, "math", luaopen_math, true);
    lua_settop(lua, 0);
    if (luaL_loadstring(lua, source) != LUA_OK || lua_pcall(lua, 0, 1, 0) != LUA_OK)
        return errorf(-EBADMSG, "the fencing rule does not load: %s", lua_tostring(lua, -1));
    rule_forget_all(lua);
    return 0;
}

void rule_close(lua_State **rule)
{
    if (*rule)
        lua_close(*rule);
    *rule = NULL;
}

void rule_forget_all(lua_State *lua)
{
    lua_settop(lua, MODULE);
    lua_newtable(lua);
}

/* Pushes the bot's fence, the function, and the fence again as its first argument. */
static void begin_call(lua_State *lua, const char *function, uint32_t bot)
{
    lua_settop(lua, FENCES);
    lua_rawgeti(lua, FENCES, (int)bot);
    if (lua_isnil(lua, -1)) {
        lua_pop(lua, 1);
        lua_getfield(lua, MODULE, "new");
        lua_call(lua, 0, 1);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, FENCES, (int)bot);
    }
    lua_getfield(lua, MODULE, function);
    lua_pushvalue(lua, -2);
}

static void set_number(lua_State *lua, const char *key, uint64_t number)
{
    lua_pushnumber(lua, (lua_Number)number);
    lua_setfield(lua, -2, key);
}

static struct fence_state fence_after_call(lua_State *lua)
{
    enum { FENCE = FENCES + 1 };
    lua_getfield(lua, FENCE, "epoch");
    lua_getfield(lua, FENCE, "version");
    lua_getfield(lua, FENCE, "sequence");
    lua_getfield(lua, FENCE, "is_open");
    return (struct fence_state){(uint64_t)lua_tonumber(lua, -4), (uint64_t)lua_tonumber(lua, -3),
                                (uint64_t)lua_tonumber(lua, -2), lua_toboolean(lua, -1)};
}

struct fence_state rule_follow(lua_State *lua, const struct lease_record *lease, const char *server)
{
    begin_call(lua, "follow", lease->bot);
    lua_createtable(lua, 0, 5);
    set_number(lua, "match", lease->match);
    set_number(lua, "epoch", lease->epoch);
    set_number(lua, "version", lease->version);
    lua_pushstring(lua, lease->server);
    lua_setfield(lua, -2, "server");
    lua_pushboolean(lua, lifecycle_is_held(lease->state));
    lua_setfield(lua, -2, "held");
    lua_pushstring(lua, server);
    lua_call(lua, 3, 0);
    return fence_after_call(lua);
}

const char *rule_admit(lua_State *lua, const struct order_record *order, struct fence_state *after)
{
    begin_call(lua, "admit", order->bot);
    lua_createtable(lua, 0, 4);
    set_number(lua, "match", order->match);
    set_number(lua, "epoch", order->epoch);
    set_number(lua, "version", order->version);
    set_number(lua, "sequence", order->sequence);
    lua_pushboolean(lua, true);
    lua_call(lua, 3, 1);
    const char *outcome = lua_tostring(lua, -1);
    *after = fence_after_call(lua);
    return outcome;
}
