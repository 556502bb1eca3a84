#include "handlers/lua/convert.h"

#include "core/error.h"

#include <lauxlib.h>
#include <math.h>

enum { DEEPEST = 10, MOST_VALUES = 20000, MOST_BYTES = 1024 * 1024 };

void lua_push_json(lua_State *lua, const json_t *value)
{
    const char *key;
    size_t index;
    json_t *item;
    luaL_checkstack(lua, 2, "a value is nested too deeply");
    if (json_is_object(value) || json_is_array(value))
        lua_createtable(lua, (int)json_array_size(value), (int)json_object_size(value));
    else if (json_is_string(value))
        lua_pushlstring(lua, json_string_value(value), json_string_length(value));
    else if (json_is_number(value))
        lua_pushnumber(lua, json_number_value(value));
    else if (json_is_boolean(value))
        lua_pushboolean(lua, json_is_true(value));
    else
        lua_pushnil(lua);

    json_object_foreach ((json_t *)value, key, item) {
        lua_push_json(lua, item);
        lua_setfield(lua, -2, key);
    }
    json_array_foreach (value, index, item) {
        lua_push_json(lua, item);
        lua_rawseti(lua, -2, (int)index + 1);
    }
}

struct budget {
    size_t values, bytes;
};

static int convert(lua_State *lua, int depth, struct budget *spent, json_t **value);

/* The key and its value are on top of the stack. */
static int add_member(lua_State *lua, int depth, struct budget *spent, json_t *table)
{
    AUTO_JSON json_t *item = NULL;
    TRY(convert(lua, depth, spent, &item));
    if (json_is_object(table) && lua_type(lua, -2) == LUA_TSTRING) {
        spent->bytes += lua_rawlen(lua, -2);
        return json_object_set(table, lua_tostring(lua, -2), item) ? errorf(-EINVAL, "a key is not UTF-8")
                                                                   : 0;
    }
    lua_Number place = lua_type(lua, -2) == LUA_TNUMBER ? lua_tonumber(lua, -2) : 0;
    if (place >= 1 && place <= (double)json_array_size(table) && place == floor(place))
        return json_array_set(table, (size_t)place - 1, item);
    return errorf(-EINVAL, "a table must be a list, or have only names for keys");
}

static int convert_table(lua_State *lua, int depth, struct budget *spent, json_t **table)
{
    size_t length = lua_rawlen(lua, -1);
    if (depth > DEEPEST || !lua_checkstack(lua, 3))
        return errorf(-EINVAL, "tables are nested more than %d deep", DEEPEST);
    *table = length ? json_array() : json_object();
    for (size_t i = 0; i < MIN(length, (size_t)MOST_VALUES); i++)
        json_array_append_new(*table, json_null());
    spent->values += length;
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1))
        TRY(add_member(lua, depth + 1, spent, *table));
    return 0;
}

/* The value on top of the stack. */
static int convert(lua_State *lua, int depth, struct budget *spent, json_t **value)
{
    int type = lua_type(lua, -1);
    lua_Number number = type == LUA_TNUMBER ? lua_tonumber(lua, -1) : 0;
    spent->bytes += type == LUA_TSTRING ? lua_rawlen(lua, -1) : 0;
    if (++spent->values > MOST_VALUES || spent->bytes > MOST_BYTES)
        return errorf(-EINVAL, "a value has more than %d parts or %d bytes", MOST_VALUES, MOST_BYTES);

    if (type == LUA_TTABLE)
        return convert_table(lua, depth, spent, value);
    if (type == LUA_TSTRING)
        *value =
            strlen(lua_tostring(lua, -1)) == lua_rawlen(lua, -1) ? json_string(lua_tostring(lua, -1)) : NULL;
    else if (type == LUA_TNUMBER)
        *value = number == floor(number) && fabs(number) < 0x1p62 ? json_integer((json_int_t)number)
                                                                  : json_real(number);
    else if (type == LUA_TBOOLEAN || type == LUA_TNIL)
        *value = type == LUA_TNIL ? json_null() : json_boolean(lua_toboolean(lua, -1));
    else
        return errorf(-EINVAL, "a %s cannot be passed on", lua_typename(lua, type));
    return *value ? 0
                  : errorf(-EINVAL, type == LUA_TSTRING ? "a text is not UTF-8, or holds a NUL"
                                                        : "a number is not finite");
}

int json_from_lua(lua_State *lua, int index, json_t **value)
{
    int top = lua_gettop(lua);
    lua_pushvalue(lua, index);
    int r = convert(lua, 1, &(struct budget){0}, value);
    lua_settop(lua, top);
    return r;
}
