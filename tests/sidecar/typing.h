/* `.hs` lines and logins, for the tests of what players type and are told. */
#pragma once

#include "tests/sidecar/talk.h"

/* With only the keys that are required. These return the event's id. */
uint64_t given_command(int64_t at, const char *who, const char *text, bool gm);
uint64_t given_visit(int64_t at, const char *kind, const char *who);

/* Ann types the line, at the clock's time. Returns the notice, or "". */
const char *typed(const char *text);
const char *typed_as_gm(const char *text);

size_t lines_in(const char *text);
