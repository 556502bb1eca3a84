/* The systemd service of a realm: its name, its user, and running systemctl. */
#pragma once

#include "core/arena.h"

#include <sys/types.h>

#define SERVICE_USER "hearsay"

/* The service's settings file if we may change the system, or else ./hearsay.conf. */
const char *default_conf_path(struct arena *arena);

/* The unit that runs with this settings file, or NULL if it is not /etc/hearsay/NAME.conf or we are not root.
 */
MUST_CHECK int unit_of(struct arena *arena, const char *conf_path, const char **unit);

/* Looks on the PATH; -ENOSYS if the program is not there. All that it prints goes to the descriptor `output`.
 */
MUST_CHECK int program_start(const char *const *words, int output, pid_t *child);

bool systemd_is_running(void);
bool unit_is_active(const char *unit);

/* `unit` may be NULL. */
MUST_CHECK int systemctl(const char *verb, const char *unit);

/* False if there is no such user. */
bool service_user_find(uid_t *user, gid_t *group);
MUST_CHECK int service_user_create(void);
