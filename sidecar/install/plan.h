/* What `init` or `uninstall` is about to do, in words for the admin. None holds a password. */
#pragma once

#include "core/string_list.h"

struct plan {
    struct arena *arena;
    string_list found, changes, warnings, next;
};

#define PLAN_ADD(plan, part, ...) \
    LIST_ADD((plan)->arena, (plan)->part, arena_printf((plan)->arena, __VA_ARGS__))
