#pragma once

#include "core/list.h"

typedef LIST_OF(const char *) string_list;
