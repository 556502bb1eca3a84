#include "sidecar/install/drop_in.h"

#include "core/file.h"
#include "core/text.h"
#include "sidecar/install/paths.h"
#include "sidecar/install/unit.h"

#include <sys/stat.h>

enum { FROM_OTHERS_TO_GROUP = 3 };

const char *drop_in_path(struct arena *arena, const char *unit)
{
    return path_of_system(arena, arena_printf(arena, "/etc/systemd/system/%s.d/10-init.conf", unit));
}

/* The path as the service would name it: without $HEARSAY_ROOT. */
static const char *inside_root(struct arena *arena, const char *path)
{
    const char *root = path_of_system(arena, "/");
    return root[1] && path_is_within(path, root) ? path + strlen(root) : path;
}

bool is_hidden_from_service(struct arena *arena, const char *path)
{
    static const char *const hidden[] = {"/home", "/root", "/run/user", "/tmp", "/var/tmp"};
    for (size_t i = 0; i < COUNT_OF(hidden); i++)
        if (path_is_within(inside_root(arena, path), hidden[i]))
            return true;
    return false;
}

/* `rights` are given as those of others. What does not exist is not closed. */
static bool is_closed(const char *path, mode_t rights)
{
    struct stat file;
    uid_t user;
    gid_t group;
    if (stat(path, &file) != 0)
        return false;
    if (service_user_find(&user, &group) && file.st_gid == group)
        rights <<= FROM_OTHERS_TO_GROUP;
    return (file.st_mode & rights) != rights;
}

/* The highest folder above `path` that the service cannot pass through, or NULL. */
static const char *closed_above(struct arena *arena, const char *path)
{
    const char *closed = NULL;
    for (path = path_parent(arena, path); strlen(inside_root(arena, path)) > 1;
         path = path_parent(arena, path))
        if (is_closed(path, S_IXOTH))
            closed = path;
    return closed;
}

static void add_line(struct text *text, const char *line)
{
    if (!strstr(text_string(text), line))
        text_add(text, line);
}

static void add_path(struct text *text, const char *key, const char *before, const char *path,
                     const char *after)
{
    struct text line = {.arena = text->arena};
    text_addf(&line, "%s=\"%s", key, before);
    for (; *path; path++)
        text_addf(&line, "%s%c", *path == '%' ? "%" : strchr("\"\\", *path) ? "\\" : "", *path);
    text_addf(&line, "%s\"\n", after);
    add_line(text, text_string(&line));
}

/* systemd binds as root, and makes the way to the folder anew, open to all, if that lies on a tmpfs. The unit
 * has one over /home and /tmp; any other closed folder on the way gets one here. The dash lets the service
 * start without the folder. */
static void add_bind(struct plan *plan, struct text *text, const char *folder)
{
    const char *closed =
        is_hidden_from_service(plan->arena, folder) ? NULL : closed_above(plan->arena, folder);
    if (closed && strpbrk(closed, ":\\"))
        PLAN_ADD(plan, warnings, "the service cannot pass through %s; open it with chmod o+x", closed);
    else if (closed)
        add_path(text, "TemporaryFileSystem", "", closed, ":ro");
    add_path(text, "BindReadOnlyPaths", "-", folder, "");
}

/* A link that the service can see leads it to the real folder; one that it cannot see is replaced by it. */
static void add_binds(struct plan *plan, struct text *text, const char *folder)
{
    struct arena *arena = plan->arena;
    bool is_unseen = is_hidden_from_service(arena, folder) || closed_above(arena, folder);
    add_bind(plan, text, is_unseen ? folder : path_real(arena, folder));
}

static bool has_closed_files(struct arena *arena, const char *folder)
{
    string_list paths;
    folder_files(arena, folder, ".dbc", &paths);
    bool found = is_closed(folder, S_IXOTH);
    FOR_EACH (path, paths)
        found |= is_closed(*path, S_IROTH);
    return found;
}

/* Binds the socket's folder, and not the socket itself, which the server makes anew at each start. */
static void add_socket(struct plan *plan, struct text *text, const char *socket)
{
    struct arena *arena = plan->arena;
    if (!socket)
        return;
    const char *folder = path_parent(arena, path_from(arena, NULL, socket));
    if (text_equal(inside_root(arena, folder), "/tmp") || text_equal(inside_root(arena, folder), "/var/tmp"))
        add_line(text, "PrivateTmp=no\n");
    else if (is_hidden_from_service(arena, folder) ||
             is_hidden_from_service(arena, path_real(arena, folder)) || closed_above(arena, folder))
        add_binds(plan, text, folder);
    if (is_closed(folder, S_IXOTH))
        PLAN_ADD(plan, warnings,
                 "the service cannot reach the socket in %s; open that with chmod o+x, or use TCP", folder);
}

const char *drop_in_text(struct plan *plan, const struct settings *settings)
{
    struct text text = {.arena = plan->arena};
    text_add(&text, "# `hearsay init` writes this file anew. Put changes of your own in another beside it.\n"
                    "[Service]\n");
    if (*settings->realm_data_dir) {
        const char *dbc =
            path_from(plan->arena, NULL, arena_printf(plan->arena, "%s/dbc", settings->realm_data_dir));
        add_binds(plan, &text, dbc);
        if (has_closed_files(plan->arena, dbc))
            PLAN_ADD(plan, warnings, "the service cannot read the DBC files; run: sudo chmod -R o+rX %s",
                     shell_word(plan->arena, dbc));
    }
    const char *characters = settings->realm_characters_database.socket,
               *world = settings->realm_world_database.socket;
    add_socket(plan, &text, characters);
    add_socket(plan, &text, text_equal(world, characters) ? NULL : world);
    return text_string(&text);
}
