/* Lines that are meant for playerbots or an addon, by the list in knowledge/questions/orders.txt. */
#pragma once

#include "core/arena.h"

/* True of a game command such as ".gps", whatever follows it. Otherwise never true of one of our questions,
 * even if it starts with an order's word. */
bool is_bot_order(struct arena *arena, const char *line);

bool is_addon_data(const char *line);
