#include "tests/support/redis_server.h"

#include <signal.h>
#include <unistd.h>

/* Debian's redis-tools has the whole server without its system service: redis-check-rdb is the same
 * program, which goes by the name that it is run under. */
#define RUN_REDIS \
    "bash -c 'exec -a redis-server \"$(type -P redis-server || type -P redis-check-rdb)\" \"$@\"' -"

void redis_server_start(struct redis_server *server, const char *options)
{
    static int started;
    const char *folder = getenv("SCRATCH_DB");
    if (!folder)
        give_up("SCRATCH_DB is not set; run this under tools/scratch-db.sh with");
    if (!server->socket) {
        server->socket = format("%s/redis-%d-%d", folder, getpid(), ++started);
        server->url = format("unix://%s", server->socket);
    }
    server->process =
        process_start(format("exec " RUN_REDIS " --port 0 --unixsocket '%s' --unixsocketperm 700"
                             " --dir '%s' --save '' %s >&2",
                             server->socket, folder, options));
    while (!strcasestr(process_errors_so_far(server->process), "ready to accept connections")) {
        if (process_has_ended(server->process))
            give_up("Redis did not start: %s", process_finish(server->process).err);
        usleep(5 * 1000);
    }
}

void redis_server_stop(struct redis_server *server)
{
    if (server->process.pid <= 0)
        return;
    kill(server->process.pid, SIGKILL);
    process_finish(server->process);
    server->process.pid = 0;
    unlink(server->socket);
}

const char *redis_server_ask(const struct redis_server *server, const char *command)
{
    struct outcome outcome = shell(format("redis-cli -s '%s' %s", server->socket, command));
    if (outcome.status != 0)
        give_up("redis-cli %s: %s", command, outcome.err);
    return text_trim(format("%s", outcome.out));
}
