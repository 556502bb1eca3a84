/* Values between Lua and JSON. */
#pragma once

#include "core/db/rows.h"

#include <lua.h>

/* NULL and null are nil. It may raise an error in Lua. */
void lua_push_json(lua_State *lua, const json_t *value);

/* Raises none. A table is a list, or has only names for keys. What cannot be kept, or is too large, is
 * -EINVAL. */
MUST_CHECK int json_from_lua(lua_State *lua, int index, json_t **value);
