#include "sidecar/talk/director/cooldowns.h"

#include <inttypes.h>

static const char *const kind_names[] = {"scenes", "player", "bot", "taunt", "topic", "line", "general"};

/* NULL if it is not shared. */
static const char *pool_of(const struct cooldowns *cooldowns, struct arena *arena, enum cooldown kind,
                           uint64_t subject)
{
    const struct connection *realm = &cooldowns->settings->realm_characters_database;
    if (!*cooldowns->settings->redis_url || kind > COOLDOWN_BOT)
        return NULL;
    if (kind == COOLDOWN_SCENES)
        return kind_names[kind];
    return arena_printf(arena, "%s:%" PRIu64 ":%s@%s", kind_names[kind], subject, realm->database,
                        realm->host ? realm->host : realm->socket);
}

static int64_t shared_count(const struct cooldowns *cooldowns, enum cooldown kind, uint64_t subject)
{
    AUTO_ARENA struct arena arena = {0};
    const char *pool = pool_of(cooldowns, &arena, kind, subject);
    return pool ? expiring_count(cooldowns->expiring, pool) : 0;
}

int cooldown_count(const struct cooldowns *cooldowns, enum cooldown kind, uint64_t subject)
{
    int64_t count, shared = shared_count(cooldowns, kind, subject);
    TRY(db_query_int(cooldowns->db, &count,
                     "SELECT COUNT(*) FROM hearsay_cooldowns WHERE kind = ? AND subject = ? AND ends_at > ?",
                     kind_names[kind], subject, db_time(cooldowns->now)));
    return (int)MAX(count, shared);
}

int cooldowns_running(const struct cooldowns *cooldowns, struct arena *arena, enum cooldown kind,
                      id_list subjects, id_list *running)
{
    *running = (id_list){0};
    TRY(db_query_ids(
        cooldowns->db, arena, running,
        "SELECT subject FROM hearsay_cooldowns WHERE kind = ? AND subject IN (?) AND ends_at > ?",
        kind_names[kind], subjects, db_time(cooldowns->now)));
    FOR_EACH (subject, subjects)
        if (!ids_have(*running, *subject) && shared_count(cooldowns, kind, *subject))
            LIST_ADD(arena, *running, *subject);
    return 0;
}

int cooldown_start(const struct cooldowns *cooldowns, enum cooldown kind, uint64_t subject, int64_t duration)
{
    if (duration <= 0)
        return 0;
    AUTO_ARENA struct arena arena = {0};
    const char *pool = pool_of(cooldowns, &arena, kind, subject);
    if (pool)
        expiring_take(cooldowns->expiring, pool, INT32_MAX, duration);
    return db_exec(cooldowns->db, "INSERT INTO hearsay_cooldowns (kind, subject, ends_at) VALUES (?, ?, ?)",
                   kind_names[kind], subject, db_time(cooldowns->now + duration));
}

int cooldowns_prune(const struct cooldowns *cooldowns)
{
    return db_exec(cooldowns->db, "DELETE FROM hearsay_cooldowns WHERE ends_at <= ?",
                   db_time(cooldowns->now));
}
