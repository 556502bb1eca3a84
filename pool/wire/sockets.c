#include "pool/wire/sockets.h"

#include "core/error.h"
#include "core/log.h"

#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

/* The socket is named after the database and not the account, so that a standby arrives at the same name. */
static const char *name_for(struct arena *arena, const struct connection *database)
{
    const char *server = database->socket ? database->socket : database->host;
    const char *key = arena_printf(arena, "%s;%u;%s", server ? server : "", database->port,
                                   database->database ? database->database : "");
    return arena_printf(arena, "pool-%08x.sock", (unsigned)XXH32(key, strlen(key), 0));
}

static void choose_path(struct arena *arena, const struct settings *settings, struct sockets *sockets)
{
    const char *runtime = getenv("RUNTIME_DIRECTORY"), *temporary = getenv("TMPDIR");
    if (*settings->pool_socket) {
        sockets->path = arena_strdup(arena, settings->pool_socket);
    } else if (runtime && *runtime) {
        sockets->path = arena_printf(arena, "%.*s/pool.sock", (int)strcspn(runtime, ":"), runtime);
    } else {
        const char *folder = arena_printf(arena, "hearsay-%u", (unsigned)geteuid());
        const char *file =
            arena_printf(arena, "/%s/%s", folder, name_for(arena, &settings->realm_characters_database));
        if (!temporary || *temporary != '/' || strlen(temporary) + strlen(file) > LONGEST_SOCKET_PATH)
            temporary = "/tmp";
        sockets->private_folder = arena_printf(arena, "%s/%s", temporary, folder);
        sockets->path = arena_printf(arena, "%s%s", temporary, file);
    }
}

static int read_settings(struct arena *arena, const struct settings *settings, struct sockets *sockets,
                         struct address *remote)
{
    *sockets = (struct sockets){.listen = arena_strdup(arena, settings->pool_listen)};
    *remote = (struct address){0};
    choose_path(arena, settings, sockets);
    if (strlen(sockets->path) > LONGEST_SOCKET_PATH)
        return errorf(-EBADMSG, "pool.socket: %s is longer than %d bytes", sockets->path,
                      LONGEST_SOCKET_PATH);
    struct stat file;
    if (lstat(sockets->path, &file) == 0 && !S_ISSOCK(file.st_mode))
        return errorf(-EEXIST, "pool.socket: %s exists, and is no socket", sockets->path);
    if (*sockets->listen && address_parse(arena, sockets->listen, remote) < 0)
        return errorf(-EBADMSG, "pool.listen: %s", error_message());
    if (remote->path)
        return errorf(-EBADMSG, "pool.listen takes HOST:PORT; a Unix socket's path goes in pool.socket");
    return 0;
}

int sockets_check_settings(const struct settings *settings)
{
    AUTO_ARENA struct arena arena = {0};
    struct sockets sockets;
    struct address remote;
    return read_settings(&arena, settings, &sockets, &remote);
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

static int open_unix_socket(struct sockets *sockets, bool takes_over)
{
    if (sockets->private_folder)
        TRY(make_private_folder(sockets->private_folder));
    struct stat file;
    if (takes_over && lstat(sockets->path, &file) == 0 && S_ISSOCK(file.st_mode) && unlink(sockets->path) < 0)
        return errorf(-EIO, "cannot take %s over: %s", sockets->path, strerror(errno));
    struct server_socket *server = sockets->all.items;
    int opened = address_listen(&server->address, sockets->path);
    TRY(opened);
    if (server->socket >= 0)
        close(server->socket);
    server->socket = opened;
    server->watched = 0;
    if (lstat(sockets->path, &file) == 0) {
        sockets->device = file.st_dev;
        sockets->inode = file.st_ino;
    }
    return 0;
}

static int add_sockets(struct arena *arena, struct sockets *sockets, const struct address *address)
{
    socket_address_list found;
    TRY(address_resolve(arena, address, &found));
    FOR_EACH (one, found)
        LIST_ADD(arena, sockets->all, (struct server_socket){.socket = -1, .address = *one});
    return 0;
}

int sockets_open(struct arena *arena, const struct settings *settings, struct sockets *sockets)
{
    struct address remote;
    TRY(read_settings(arena, settings, sockets, &remote));
    TRY(add_sockets(arena, sockets, &(struct address){.path = sockets->path}));
    if (remote.host && add_sockets(arena, sockets, &remote) < 0)
        return errorf(-EHOSTUNREACH, "pool.listen: %s", error_message());
    TRY(open_unix_socket(sockets, true));
    sockets_mend(sockets);
    return 0;
}

void sockets_mend(struct sockets *sockets)
{
    FOR_EACH (server, sockets->all) {
        struct stat file;
        bool is_unix = server == sockets->all.items;
        if (is_unix ? lstat(sockets->path, &file) == 0 || errno != ENOENT : server->socket >= 0)
            continue;
        int r =
            is_unix ? open_unix_socket(sockets, false) : address_listen(&server->address, sockets->listen);
        if (r >= 0 && !is_unix)
            server->socket = r;
        if (r < 0 && !server->has_warned)
            log_warning("pool: %s; trying again", error_message());
        else if (r >= 0 && server->has_warned)
            log_info("pool: listening on %s", is_unix ? sockets->path : sockets->listen);
        server->has_warned = r < 0;
    }
}

void sockets_close(struct sockets *sockets)
{
    /* A successor may have taken the path. While our socket is open, no other file can have its inode. */
    struct stat file;
    if (sockets->inode && lstat(sockets->path, &file) == 0 && S_ISSOCK(file.st_mode) &&
        file.st_dev == sockets->device && file.st_ino == sockets->inode)
        unlink(sockets->path);
    FOR_EACH (server, sockets->all)
        if (server->socket >= 0)
            close(server->socket);
    *sockets = (struct sockets){0};
}
