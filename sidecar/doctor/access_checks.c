/* Whether the service gets at its files: through the unit's sandbox, and as the unit's user. */
#include "core/file.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/doctor/unit.h"
#include "sidecar/install/paths.h"

#include <fcntl.h>
#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum use { AS_SECRET, AS_FILE, AS_FOLDER, AS_SOCKET };

struct need {
    const char *what, *path;
    enum use use;
    const char *suffix; /* of the files that are read in a folder */
};

typedef LIST_OF(struct need) need_list;

static need_list needs_of(struct exam *exam)
{
    const struct settings *settings = &exam->settings;
    /* The game's own DataDir may lead nowhere, which is only advice. */
    const char *data_dir =
        exam->findings.items[CHECK_dbc_files].state == FINDING_ADVICE ? "" : settings->realm_data_dir;
    /* What names no file may be the key itself, put there by mistake, and must not be shown. */
    const char *key_file = settings->model_key_file;
    bool has_key_file = *settings->model_url && (access(key_file, F_OK) == 0 || errno != ENOENT);
    const char *texts = settings->text_folder;
    const struct need all[] = {
        {"the settings file", exam->settings_file, AS_SECRET, NULL},
        {"model.key_file", has_key_file ? key_file : NULL, AS_SECRET, NULL},
        {"realm.worldserver_conf", settings->realm_worldserver_conf, AS_FILE, NULL},
        {"the DBC folder", *data_dir ? words(exam, "%s/dbc", data_dir) : NULL, AS_FOLDER, ".dbc"},
        {"the text folder", texts, AS_FOLDER, ""},
        {"the text folder", *texts ? words(exam, "%s/lines", texts) : NULL, AS_FOLDER, ".txt"},
        {"the text folder", *texts ? words(exam, "%s/traits", texts) : NULL, AS_FOLDER, ".txt"},
        {"the characters database's socket", settings->realm_characters_database.socket, AS_SOCKET, NULL},
        {"the world database's socket", settings->realm_world_database.socket, AS_SOCKET, NULL},
    };
    need_list needs = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!all[i].path || !*all[i].path)
            continue;
        LIST_ADD(exam->arena, needs, all[i]);
        LIST_LAST(needs).path = path_from(exam->arena, NULL, all[i].path);
    }
    return needs;
}

/* What is left of the path below the folder: "" for the folder itself, and NULL if it is elsewhere. */
static const char *below(const char *folder, const char *path)
{
    size_t length = strlen(folder);
    while (length && folder[length - 1] == '/')
        length--;
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path + length + strspn(path + length, "/");
}

/* A path as the service reaches it. systemd opens `mount` for it, so only `rest` needs permissions. */
struct route {
    const char *mount, *rest;
};

/* systemctl shows binds as "[-]SOURCE:TARGET[:rbind]" with spaces between, and quotes nothing. */
static bool find_bind(struct exam *exam, const char *path, struct route *route)
{
    char *rest = words(exam, "%s %s", unit_property(exam->unit, "BindReadOnlyPaths"),
                       unit_property(exam->unit, "BindPaths"));
    for (char *c = rest; *c; c++)
        if (*c == ' ' && (c[1] == '/' || (c[1] == '-' && c[2] == '/')))
            *c = '\n';
    while (rest) {
        char *bind = text_trim(strsep(&rest, "\n"));
        bind += *bind == '-';
        const char *source = strsep(&bind, ":"), *target = bind && *bind == '/' ? strsep(&bind, ":") : source;
        if (*source && below(target, path)) {
            *route = (struct route){source, below(target, path)};
            return true;
        }
    }
    return false;
}

static bool route_to(struct exam *exam, const char *path, struct route *route)
{
    *route = (struct route){NULL, path};
    return find_bind(exam, path, route) || find_bind(exam, path_real(exam->arena, path), route);
}

/* The unit's setting that hides the path, or NULL. */
static const char *hider_of(struct exam *exam, const char *path)
{
    static const struct {
        const char *property, *folder;
    } covers[] = {{"ProtectHome", "/home"},
                  {"ProtectHome", "/root"},
                  {"ProtectHome", "/run/user"},
                  {"PrivateTmp", "/tmp"},
                  {"PrivateTmp", "/var/tmp"}};
    struct route route;
    bool is_bound = find_bind(exam, path, &route);
    for (size_t i = 0; i < COUNT_OF(covers); i++) {
        const char *value = unit_property(exam->unit, covers[i].property);
        bool is_covered = *value && !text_equal(value, "no") && !text_equal(value, "read-only") &&
                          below(covers[i].folder, path);
        /* Nothing can be mounted inside a home that is made inaccessible. */
        bool allows_binds = !text_equal(covers[i].property, "ProtectHome") || text_equal(value, "tmpfs");
        if (is_covered && !(is_bound && allows_binds))
            return words(exam, "%s=%s", covers[i].property, value);
    }
    return NULL;
}

struct finding check_unit_sandbox(struct exam *exam)
{
    need_list needs = needs_of(exam);
    FOR_EACH (need, needs) {
        /* Both a link and its target must be in sight, unless the link's own path is bound. */
        const char *path = need->path;
        if (!hider_of(exam, path) && !find_bind(exam, path, &(struct route){0}))
            path = path_real(exam->arena, path);
        const char *hider = hider_of(exam, path);
        if (!hider)
            continue;
        const char *fix = words(
            exam,
            "run `sudo systemctl edit %s`, put %s`BindReadOnlyPaths=\"%s\"` under [Service], and restart it",
            shell_word(exam->arena, exam->settings.install_unit),
            text_equal(hider, "ProtectHome=yes") ? "`ProtectHome=tmpfs` and " : "", path);
        /* A socket that is bound by itself goes stale when its server restarts. */
        if (need->use == AS_SOCKET)
            fix = words(exam, "%s, which binds its folder, or connect over TCP", fix_by_sudo(exam, "init"));
        return failed(exam, fix, "%s hides %s, %s, from the service", hider, need->what, path);
    }
    return passed(exam, "it hides nothing that the sidecar needs");
}

struct account {
    const char *name;
    uid_t uid;
    gid_t gid;
    LIST_OF(gid_t) groups;
};

static struct account account_of(struct exam *exam, const struct passwd *user)
{
    struct account account = {
        .name = arena_strdup(exam->arena, user->pw_name), .uid = user->pw_uid, .gid = user->pw_gid};
    const struct group *group = getgrnam(unit_property(exam->unit, "Group"));
    if (group)
        account.gid = group->gr_gid;

    gid_t own[256];
    int count = COUNT_OF(own);
    getgrouplist(account.name, account.gid, own, &count);
    for (int i = 0; i < MIN(count, (int)COUNT_OF(own)); i++)
        LIST_ADD(exam->arena, account.groups, own[i]);
    for (char *rest = arena_strdup(exam->arena, unit_property(exam->unit, "SupplementaryGroups")); rest;)
        if ((group = getgrnam(strsep(&rest, " "))))
            LIST_ADD(exam->arena, account.groups, group->gr_gid);
    return account;
}

enum { CHILD_CAN_READ, CHILD_CANNOT_READ, CHILD_CANNOT_SWITCH };

static int try_reading(const struct account *account, struct route route, int mode)
{
    /* By way of /proc, the mount is reached without walking the folders above it. */
    char path[PATH_MAX];
    int mount = route.mount ? open(route.mount, O_PATH | O_CLOEXEC) : -1;
    if (route.mount)
        snprintf(path, sizeof path, "/proc/self/fd/%d%s%s", mount, *route.rest ? "/" : "", route.rest);
    if (geteuid() != account->uid && (setgroups(account->groups.count, account->groups.items) < 0 ||
                                      setgid(account->gid) < 0 || setuid(account->uid) < 0))
        return CHILD_CANNOT_SWITCH;
    /* What does not exist is for the checks of those files to name. */
    return access(route.mount ? path : route.rest, mode) < 0 && errno == EACCES ? CHILD_CANNOT_READ
                                                                                : CHILD_CAN_READ;
}

/* Returns 1 or 0. In a child, since giving up root cannot be undone. */
static int can_read(struct exam *exam, const struct account *account, const char *path, int mode)
{
    struct route route;
    route_to(exam, path, &route);
    int status;
    pid_t child = fork();
    if (child == 0)
        _exit(try_reading(account, route, mode));
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status) ||
        WEXITSTATUS(status) == CHILD_CANNOT_SWITCH)
        return errorf(-EPERM, "only root can try the files as %s; run this with sudo", account->name);
    return WEXITSTATUS(status) == CHILD_CAN_READ;
}

/* Sets `barred` to the first of the need's paths that cannot be read, if there is one. */
static int find_barred(struct exam *exam, const struct account *account, const struct need *need,
                       const char **barred)
{
    int r = can_read(exam, account, need->path, need->use == AS_FOLDER ? R_OK | X_OK : R_OK);
    *barred = r == 0 ? need->path : NULL;
    string_list paths = {0};
    if (need->use == AS_FOLDER)
        folder_files(exam->arena, need->path, need->suffix, &paths);
    for (size_t i = 0; r > 0 && i < paths.count; i++) {
        r = can_read(exam, account, paths.items[i], R_OK);
        *barred = r == 0 ? paths.items[i] : NULL;
    }
    return r;
}

/* The highest folder on the way that the user may not enter, or NULL. Those above a mount do not count. */
static const char *closed_folder_above(struct exam *exam, const struct account *account, const char *path)
{
    struct route route;
    bool is_bound = route_to(exam, path, &route);
    const char *closed = NULL;
    while (!text_equal(path, "/")) {
        path = path_parent(exam->arena, path);
        if ((is_bound && !route_to(exam, path, &route)) || can_read(exam, account, path, X_OK) != 0)
            break;
        closed = path;
    }
    return closed;
}

static const char *fix_for(struct exam *exam, const struct account *account, const struct need *need)
{
    const char *closed = closed_folder_above(exam, account, need->path);
    if (closed)
        return words(exam, "run `sudo chmod o+x %s`", shell_word(exam->arena, closed));
    const char *path = shell_word(exam->arena, need->path), *user = shell_word(exam->arena, account->name);
    if (need->use == AS_SECRET)
        return words(exam, "run `sudo chown %s %s && sudo chmod 600 %s`", user, path, path);
    if (need->use == AS_FOLDER)
        return words(exam, "run `sudo chmod -R a+rX %s`", path);
    return words(exam, "run `sudo setfacl -m u:%s:r %s`", user, path);
}

struct finding check_unit_access(struct exam *exam)
{
    const struct passwd *user = unit_user(exam->unit);
    if (!user)
        return blocked_by(exam, CHECK_unit_user);
    struct account account = account_of(exam, user);
    need_list needs = needs_of(exam);
    FOR_EACH (need, needs) {
        const char *barred = NULL;
        if (need->use != AS_SOCKET && find_barred(exam, &account, need, &barred) < 0)
            return skipped(exam, "%s", error_message());
        if (barred)
            return failed(exam, fix_for(exam, &account, need), "the user %s cannot read %s: %s", account.name,
                          need->what, barred);
    }
    return passed(exam, "the user %s can read the sidecar's files", account.name);
}
