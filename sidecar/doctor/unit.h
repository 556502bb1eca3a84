/* A service as systemd has it, read back with `systemctl show`. */
#pragma once

#include "core/list.h"

#include <pwd.h>

struct unit;

/* -ENOSYS where there is no systemd. A unit that does not exist has a LoadState that says so. */
MUST_CHECK int unit_read(struct arena *arena, const char *name, const struct unit **unit);

/* "" for one that is not set. The names must be among those that unit.c asks for. */
const char *unit_property(const struct unit *unit, const char *name);

/* Milliseconds. 0 for none, and INT64_MAX for "infinity". */
int64_t unit_duration(const struct unit *unit, const char *name);

/* Whom it runs as, or NULL if there is no such user. Valid until the next look-up of a user. */
const struct passwd *unit_user(const struct unit *unit);
