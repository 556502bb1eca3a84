#include "sidecar/install/script.h"

#include "core/embedded.h"
#include "core/error.h"
#include "core/file.h"
#include "core/text.h"
#include "sidecar/install/paths.h"

#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 1024 * 1024, FOLDER_MODE = 0755, FILE_MODE = 0644 };

/* The engine passes over names that start with a dot. */
#define DRAFT "." SCRIPT_SUBFOLDER ".part"

/* The only file that starts anything when loaded. */
#define MAIN_FILE "hearsay_main.lua"

#define AUTO_CLOSE __attribute__((cleanup(close_file)))

static void close_file(const int *file)
{
    if (*file >= 0)
        close(*file);
}

/* NULL for a built-in file that is no part of the script. The installed copy has no subfolders: the engine
 * refuses a second file of one base name, so a file that moved would be shadowed by a copy left behind. */
static const char *name_of(const struct embedded_file *file)
{
    return after_prefix(file->path, "lua/") ? path_name(file->path) : NULL;
}

static bool is_ours(const char *name)
{
    return fnmatch("hearsay_*.@(lua|ext)", name, FNM_EXTMATCH) == 0;
}

static bool is_in_this_version(const char *name)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (text_equal(name_of(file), name))
            return true;
    return false;
}

/* The engine loads only one file of a base name, whichever of these it ends in. */
static bool clashes(struct arena *arena, const char *name)
{
    static const char *const endings[] = {".lua", ".ext", ".moon", ".out", ".so", ".dll"};
    const char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && i < COUNT_OF(endings); i++)
        if (text_equal(dot, endings[i]))
            return is_in_this_version(arena_printf(arena, "%.*s.lua", (int)(dot - name), name)) ||
                   is_in_this_version(arena_printf(arena, "%.*s.ext", (int)(dot - name), name));
    return false;
}

static string_list names_in(struct arena *arena, int folder)
{
    string_list names = {0};
    struct dirent **entries;
    int count = scandirat(folder, ".", &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (!text_equal(entries[i]->d_name, ".") && !text_equal(entries[i]->d_name, ".."))
            LIST_ADD(arena, names, arena_strdup(arena, entries[i]->d_name));
        free(entries[i]);
    }
    if (count >= 0)
        free((void *)entries);
    return names;
}

static void find_copies(struct arena *arena, const char *folder, string_list *copies)
{
    char *roots[] = {path_parent(arena, folder), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry; walk && (entry = fts_read(walk));) {
        bool is_in_place = entry->fts_level == 2 && is_ours(entry->fts_name) &&
                           text_equal(entry->fts_parent->fts_name, path_name(folder));
        if (entry->fts_level > 0 && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_F && !is_in_place && clashes(arena, entry->fts_name))
            LIST_ADD(arena, *copies, arena_strdup(arena, entry->fts_path));
    }
    if (walk)
        fts_close(walk);
}

const char *script_folder_at(struct arena *arena, const char *path)
{
    bool is_ours_already =
        text_equal(path_name(path), SCRIPT_SUBFOLDER) && access(path_from(arena, path, MAIN_FILE), F_OK) == 0;
    return is_ours_already ? path : path_from(arena, path, SCRIPT_SUBFOLDER);
}

/* Root can read anything, and which user the game runs as is not known. */
static bool is_open_to_all(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && (file.st_mode & S_IRUSR) && (file.st_mode & S_IROTH);
}

int script_inspect(struct arena *arena, const char *folder, struct script_state *state)
{
    *state = (struct script_state){0};
    folder = path_from(arena, NULL, folder);
    AUTO_CLOSE int opened = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0 && errno != ENOENT)
        return errorf(-EIO, "cannot read %s: %s", folder, strerror(errno));

    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        const char *name = name_of(file);
        if (!name)
            continue;
        AUTO_ARENA struct arena scratch = {0};
        const char *path = path_from(&scratch, folder, name);
        char *bytes;
        size_t length;
        if (access(path, F_OK) != 0)
            LIST_ADD(arena, state->missing, name);
        else if (!is_open_to_all(path) || file_read(&scratch, path, LARGEST_FILE, &bytes, &length) < 0 ||
                 length != strlen(file->text) || !text_equal(bytes, file->text))
            LIST_ADD(arena, state->different, name);
        else
            state->same++;
    }
    string_list names = names_in(arena, opened);
    FOR_EACH (name, names)
        if (is_ours(*name) && !is_in_this_version(*name))
            LIST_ADD(arena, state->stale, *name);
    find_copies(arena, folder, &state->copies);
    return 0;
}

bool script_is_current(const struct script_state *state)
{
    return !state->missing.count && !state->different.count && !state->stale.count;
}

/* Root works here in a folder of the game's user, so a link in it is never followed. */
static int open_subfolder(int parent, const char *name)
{
    return openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

/* Only root may give a file away, and not on every file system. The mode lets the game read it anyway. */
static bool hand_over(int file, const struct stat *like, mode_t mode)
{
    return (fchown(file, like->st_uid, like->st_gid) == 0 || errno == EPERM) && fchmod(file, mode) == 0;
}

/* Returns how many went, or -1. The main file goes first, so that a reload meanwhile starts nothing. */
static int remove_ours(int folder, bool only_stale)
{
    AUTO_ARENA struct arena arena = {0};
    int count = !only_stale && unlinkat(folder, MAIN_FILE, 0) == 0;
    string_list names = names_in(&arena, folder);
    FOR_EACH (name, names) {
        if (!is_ours(*name) || (only_stale && is_in_this_version(*name)))
            continue;
        if (unlinkat(folder, *name, 0) != 0)
            return -1;
        count++;
    }
    return count;
}

static void discard_draft(int parent)
{
    AUTO_CLOSE int draft = open_subfolder(parent, DRAFT);
    if (draft >= 0 && remove_ours(draft, false) >= 0)
        unlinkat(parent, DRAFT, AT_REMOVEDIR);
}

static bool fill_draft(int draft, const struct stat *like)
{
    for (const struct embedded_file *file = embedded_files; file->path; file++) {
        if (!name_of(file))
            continue;
        AUTO_CLOSE int copy =
            openat(draft, name_of(file), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, FILE_MODE);
        if (copy < 0 || dprintf(copy, "%s", file->text) < 0 || !hand_over(copy, like, FILE_MODE) ||
            fsync(copy) != 0)
            return false;
    }
    return hand_over(draft, like, FOLDER_MODE);
}

/* In one step, so that a reload never meets half of each version. File by file where the folder also holds
 * somebody else's files, or the file system cannot swap two folders. */
static bool put_in_place(int parent, int draft, const char *name)
{
    AUTO_ARENA struct arena arena = {0};
    AUTO_CLOSE int old = open_subfolder(parent, name);
    if (old < 0)
        return errno == ENOENT && renameat(parent, DRAFT, parent, name) == 0;
    bool is_shared = false;
    string_list names = names_in(&arena, old);
    FOR_EACH (present, names)
        is_shared |= !is_ours(*present);
    if (!is_shared && renameat2(parent, DRAFT, parent, name, RENAME_EXCHANGE) == 0)
        return true;
    names = names_in(&arena, draft);
    FOR_EACH (fresh, names)
        if (renameat(draft, *fresh, old, *fresh) != 0)
            return false;
    return remove_ours(old, true) >= 0;
}

static bool make_like_its_parent(struct arena *arena, const char *folder)
{
    struct stat like;
    if (path_is_folder(folder))
        return true;
    if (stat(path_parent(arena, folder), &like) != 0 || mkdir(folder, FOLDER_MODE) != 0)
        return false;
    AUTO_CLOSE int made = open_subfolder(AT_FDCWD, folder);
    return made >= 0 && hand_over(made, &like, FOLDER_MODE);
}

int script_install(const char *folder)
{
    AUTO_ARENA struct arena arena = {0};
    folder = path_from(&arena, NULL, folder);
    const char *script_path = path_parent(&arena, folder);
    AUTO_CLOSE int parent = make_like_its_parent(&arena, script_path)
                                ? open(script_path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                                : -1;
    struct stat like;
    if (parent < 0 || fstat(parent, &like) != 0)
        return errorf(-EIO, "cannot use %s: %s", script_path, strerror(errno));

    discard_draft(parent);
    AUTO_CLOSE int draft = mkdirat(parent, DRAFT, S_IRWXU) == 0 ? open_subfolder(parent, DRAFT) : -1;
    bool done = draft >= 0 && fill_draft(draft, &like) && put_in_place(parent, draft, path_name(folder));
    int failure = errno;
    discard_draft(parent);
    return done ? 0 : errorf(-EIO, "cannot write the script to %s: %s", folder, strerror(failure));
}

int script_remove(const char *folder)
{
    AUTO_CLOSE int opened = open_subfolder(AT_FDCWD, folder);
    if (opened < 0 && errno == ENOENT)
        return 0;
    int count = opened < 0 ? -1 : remove_ours(opened, false);
    if (count < 0)
        return errorf(-EIO, "cannot remove the script from %s: %s", folder, strerror(errno));
    rmdir(folder); /* fails, as it should, if somebody else's files are left */
    return count;
}
