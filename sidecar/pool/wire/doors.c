#include "sidecar/pool/wire/doors.h"

#include "core/error.h"
#include "core/log.h"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* By the database and not by the account, so that a standby arrives at the same name. */
static const char *name_for(struct arena *arena, const struct connection *database)
{
    const char *server = database->socket ? database->socket : database->host;
    const char *key = arena_printf(arena, "%s;%u;%s", server ? server : "", database->port,
                                   database->database ? database->database : "");
    return arena_printf(arena, "pool-%08x.sock", (unsigned)XXH32(key, strlen(key), 0));
}

static void choose_path(struct arena *arena, const struct settings *settings, struct doors *doors)
{
    const char *runtime = getenv("RUNTIME_DIRECTORY"), *temporary = getenv("TMPDIR");
    if (*settings->pool_socket) {
        doors->path = arena_strdup(arena, settings->pool_socket);
    } else if (runtime && *runtime) {
        doors->path = arena_printf(arena, "%.*s/pool.sock", (int)strcspn(runtime, ":"), runtime);
    } else {
        const char *folder = arena_printf(arena, "hearsay-%u", (unsigned)geteuid());
        const char *file =
            arena_printf(arena, "/%s/%s", folder, name_for(arena, &settings->realm_characters_database));
        if (!temporary || *temporary != '/' || strlen(temporary) + strlen(file) > LONGEST_SOCKET_PATH)
            temporary = "/tmp";
        doors->private_folder = arena_printf(arena, "%s/%s", temporary, folder);
        doors->path = arena_printf(arena, "%s%s", temporary, file);
    }
}

static int read_settings(struct arena *arena, const struct settings *settings, struct doors *doors,
                         struct address *remote)
{
    *doors = (struct doors){.listen = arena_strdup(arena, settings->pool_listen)};
    *remote = (struct address){0};
    choose_path(arena, settings, doors);
    if (strlen(doors->path) > LONGEST_SOCKET_PATH)
        return errorf(-EBADMSG, "pool.socket: %s is longer than %d bytes", doors->path, LONGEST_SOCKET_PATH);
    struct stat file;
    if (lstat(doors->path, &file) == 0 && !S_ISSOCK(file.st_mode))
        return errorf(-EEXIST, "pool.socket: %s exists, and is no socket", doors->path);
    if (*doors->listen && address_parse(arena, doors->listen, remote) < 0)
        return errorf(-EBADMSG, "pool.listen: %s", error_message());
    if (remote->path)
        return errorf(-EBADMSG, "pool.listen takes HOST:PORT; a Unix socket's path goes in pool.socket");
    return 0;
}

int doors_check_settings(const struct settings *settings)
{
    AUTO_ARENA struct arena arena = {0};
    struct doors doors;
    struct address remote;
    return read_settings(&arena, settings, &doors, &remote);
}

static int make_private_folder(const char *path)
{
    struct stat folder;
    if ((mkdir(path, S_IRWXU) < 0 && errno != EEXIST) || lstat(path, &folder) < 0)
        return errorf(-EIO, "cannot make %s: %s; set pool.socket", path, strerror(errno));
    if (!S_ISDIR(folder.st_mode) || folder.st_uid != geteuid() || folder.st_mode & (S_IRWXG | S_IRWXO))
        return errorf(-EPERM, "%s is not a folder of this user's alone; remove it, or set pool.socket", path);
    return 0;
}

static int open_unix_door(struct doors *doors, bool takes_over)
{
    if (doors->private_folder)
        TRY(make_private_folder(doors->private_folder));
    struct stat file;
    if (takes_over && lstat(doors->path, &file) == 0 && S_ISSOCK(file.st_mode) && unlink(doors->path) < 0)
        return errorf(-EIO, "cannot take %s over: %s", doors->path, strerror(errno));
    struct door *door = doors->all.items;
    int opened = address_listen(&door->address, doors->path);
    TRY(opened);
    if (door->socket >= 0)
        close(door->socket);
    door->socket = opened;
    door->watched = 0;
    if (lstat(doors->path, &file) == 0) {
        doors->device = file.st_dev;
        doors->inode = file.st_ino;
    }
    return 0;
}

static int add_doors(struct arena *arena, struct doors *doors, const struct address *address)
{
    socket_address_list found;
    TRY(address_resolve(arena, address, &found));
    FOR_EACH (one, found)
        LIST_ADD(arena, doors->all, (struct door){.socket = -1, .address = *one});
    return 0;
}

int doors_open(struct arena *arena, const struct settings *settings, struct doors *doors)
{
    struct address remote;
    TRY(read_settings(arena, settings, doors, &remote));
    TRY(add_doors(arena, doors, &(struct address){.path = doors->path}));
    if (remote.host && add_doors(arena, doors, &remote) < 0)
        return errorf(-EHOSTUNREACH, "pool.listen: %s", error_message());
    TRY(open_unix_door(doors, true));
    doors_mend(doors);
    return 0;
}

void doors_mend(struct doors *doors)
{
    FOR_EACH (door, doors->all) {
        struct stat file;
        bool is_unix = door == doors->all.items;
        if (is_unix ? lstat(doors->path, &file) == 0 || errno != ENOENT : door->socket >= 0)
            continue;
        int r = is_unix ? open_unix_door(doors, false) : address_listen(&door->address, doors->listen);
        if (r >= 0 && !is_unix)
            door->socket = r;
        if (r < 0 && !door->has_warned)
            log_warning("pool: %s; trying again", error_message());
        else if (r >= 0 && door->has_warned)
            log_info("pool: listening on %s", is_unix ? doors->path : doors->listen);
        door->has_warned = r < 0;
    }
}

void doors_close(struct doors *doors)
{
    /* A successor may have taken the path. While our socket is open, no other file can have its inode. */
    struct stat file;
    if (doors->inode && lstat(doors->path, &file) == 0 && S_ISSOCK(file.st_mode) &&
        file.st_dev == doors->device && file.st_ino == doors->inode)
        unlink(doors->path);
    FOR_EACH (door, doors->all)
        if (door->socket >= 0)
            close(door->socket);
    *doors = (struct doors){0};
}
