#include "sidecar/install/paths.h"

#include "core/error.h"
#include "core/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

char *path_from(struct arena *arena, const char *base, const char *path)
{
    char buffer[PATH_MAX];
    if (!base)
        base = getcwd(buffer, sizeof buffer) ? buffer : "";
    char *rest = arena_printf(arena, "%s/%s", *path == '/' ? "" : base, path);
    char *result = arena_strdup(arena, "/");
    for (const char *name; (name = strsep(&rest, "/"));) {
        if (text_equal(name, ".."))
            result = path_parent(arena, realpath(result, buffer) ? buffer : result);
        else if (*name && !text_equal(name, "."))
            result = arena_printf(arena, "%s/%s", result[1] ? result : "", name);
    }
    return result;
}

char *path_parent(struct arena *arena, const char *path)
{
    size_t length = (size_t)(path_name(path) - path);
    return arena_copy(arena, path, length > 1 ? length - 1 : length);
}

const char *path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_real(struct arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_strdup(arena, real) : path;
}

bool path_is_folder(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

bool path_is_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (!path[length] || path[length] == '/');
}

char *path_of_system(struct arena *arena, const char *path)
{
    const char *root = getenv("HEARSAY_ROOT");
    return path_from(arena, NULL, arena_printf(arena, "%s%s", root ? root : "", path));
}

int path_require_writable(struct arena *arena, const char *folder)
{
    while (folder[1] && access(folder, F_OK) != 0 && errno == ENOENT)
        folder = path_parent(arena, folder);
    if (access(arena_printf(arena, "%s/", folder), W_OK | X_OK) == 0)
        return 0;
    return errorf(-EACCES, "cannot write in %s: %s%s", folder, strerror(errno),
                  errno == EACCES && geteuid() != 0 ? "; try sudo" : "");
}

int path_require_changeable(struct arena *arena, const char *folder)
{
    struct stat entry;
    if (lstat(folder, &entry) == 0 && !S_ISDIR(entry.st_mode))
        return errorf(-EIO, "%s is a link or a file, not a folder; remove it yourself", folder);
    return path_require_writable(arena, folder);
}

int path_make_folder(struct arena *arena, const char *folder)
{
    enum { MODE = 0755 };
    for (const char *end = folder; *end;) {
        end = strchrnul(end + 1, '/');
        const char *step = arena_copy(arena, folder, (size_t)(end - folder));
        if (!path_is_folder(step) && (mkdir(step, MODE) != 0 || chmod(step, MODE) != 0))
            return errorf(-EIO, "cannot make %s: %s", step, strerror(errno));
    }
    return 0;
}

const char *shell_word(struct arena *arena, const char *text)
{
    bool is_plain = *text;
    struct text quoted = {.arena = arena};
    for (const char *c = text; *c; c++) {
        is_plain &= isalnum((unsigned char)*c) || strchr("/._-@:+", *c);
        text_addf(&quoted, *c == '\'' ? "'\\'%c" : "%c", *c);
    }
    return is_plain ? text : arena_printf(arena, "'%s'", text_string(&quoted));
}
