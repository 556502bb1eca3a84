/* Lines that are meant for playerbots or an addon. The script's own hearsay_classify.lua decides, so that the
 * game and the sidecar never disagree. Any thread may ask. */
#pragma once

#include "core/string_list.h"

enum line_kind { LINE_TALK, LINE_ORDER, LINE_REPORT };

/* `not_talk` has the admin's own patterns. A game command such as ".gps" is an order. */
enum line_kind line_kind_of(const char *line, string_list not_talk);
