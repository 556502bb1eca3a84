#include "sidecar/install/unit.h"

#include "core/error.h"
#include "core/text.h"
#include "sidecar/install/paths.h"

#include <fnmatch.h>
#include <grp.h>
#include <pwd.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* NULL on a real system. */
static const char *other_root(struct arena *arena)
{
    const char *root = path_of_system(arena, "/");
    return root[1] ? root : NULL;
}

/* True for root, and under $HEARSAY_ROOT, where the system's folders are the caller's own. */
static bool may_change_system(void)
{
    AUTO_ARENA struct arena arena = {0};
    return geteuid() == 0 || other_root(&arena);
}

const char *default_conf_path(struct arena *arena)
{
    return may_change_system() ? path_of_system(arena, "/etc/hearsay/hearsay.conf")
                               : path_from(arena, NULL, "hearsay.conf");
}

int unit_of(struct arena *arena, const char *conf_path, const char **unit)
{
    const char *file = path_name(conf_path);
    *unit = NULL;
    if (!may_change_system() ||
        !text_equal(path_parent(arena, conf_path), path_of_system(arena, "/etc/hearsay")) ||
        fnmatch("?*.conf", file, 0) != 0)
        return 0;
    const char *name = arena_copy(arena, file, strlen(file) - strlen(".conf"));
    if (fnmatch("*[!A-Za-z0-9_.-]*", name, 0) == 0)
        return errorf(-EBADMSG, "'%s' cannot name a systemd unit; use only letters, digits and _.-", name);
    *unit = text_equal(name, "hearsay") ? "hearsay.service" : arena_printf(arena, "hearsay@%s.service", name);
    return 0;
}

int program_start(const char *const *words, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    int failure = posix_spawnp(child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure
               ? errorf(failure == ENOENT ? -ENOSYS : -EIO, "cannot run %s: %s", words[0], strerror(failure))
               : 0;
}

/* What the program prints goes to standard error, which keeps --json to one value. */
static int run(const char *const *words)
{
    pid_t child;
    int status;
    TRY(program_start(words, STDERR_FILENO, &child));
    return waitpid(child, &status, 0) > 0 && status == 0 ? 0
                                                         : errorf(-EIO, "`%s %s` failed", words[0], words[1]);
}

bool systemd_is_running(void)
{
    AUTO_ARENA struct arena arena = {0};
    return path_is_folder(path_of_system(&arena, "/run/systemd/system"));
}

bool unit_is_active(const char *unit)
{
    return systemd_is_running() &&
           run((const char *[]){"systemctl", "is-active", "--quiet", unit, NULL}) >= 0;
}

int systemctl(const char *verb, const char *unit)
{
    return run((const char *[]){"systemctl", verb, unit, NULL});
}

bool service_user_find(uid_t *user, gid_t *group)
{
    AUTO_ARENA struct arena arena = {0};
    const struct passwd *entry = other_root(&arena) ? NULL : getpwnam(SERVICE_USER);
    FILE *users = other_root(&arena) ? fopen(path_of_system(&arena, "/etc/passwd"), "re") : NULL;
    if (users) {
        while ((entry = fgetpwent(users)) && !text_equal(entry->pw_name, SERVICE_USER))
            continue;
        fclose(users);
    }
    if (entry) {
        *user = entry->pw_uid;
        *group = entry->pw_gid;
    }
    return entry;
}

int service_user_create(void)
{
    AUTO_ARENA struct arena arena = {0};
    const char *root = other_root(&arena);
    const char *group = !root && getgrnam(SERVICE_USER) ? "--gid=" SERVICE_USER : "--user-group";
    return run((const char *[]){"useradd", "--system", group, "--no-create-home", "--home-dir=/nonexistent",
                                "--shell=/usr/sbin/nologin", SERVICE_USER, root ? "--prefix" : NULL, root,
                                NULL});
}
