/* The script's fencing rule, run by the Lua that is linked in. */
#pragma once

#include "pool/common/records.h"

struct lua_State;

struct fence_state {
    uint64_t epoch, version, sequence;
    bool is_open;
};

MUST_CHECK int rule_open(const char *source, struct lua_State **rule);
void rule_close(struct lua_State **rule);

/* As at a reload of the script. */
void rule_forget_all(struct lua_State *lua);

struct fence_state rule_follow(struct lua_State *lua, const struct lease_record *lease, const char *server);

/* The rule's verdict on the order, which is good until the next call. `after` is the bot's fence afterwards.
 */
const char *rule_admit(struct lua_State *lua, const struct order_record *order, struct fence_state *after);
