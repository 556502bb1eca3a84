/* Wipes on the command line, on the site and in `.hs wipe`. */
#pragma once

#include "handlers/handler.h"

extern const struct lookup wipe_lookups[];
