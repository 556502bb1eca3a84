#include "pool/simulation/observer.h"

struct watched_bot {
    uint64_t epoch, load, worker;
    bool is_held, has_lapsed;
    int64_t deeds;
};

struct watched_epoch {
    struct map deeds_at_version, sequences_done;
};

static struct watched_bot *watched(struct observer *observer, uint32_t bot)
{
    return map_ensure(&observer->arena, &observer->bots, KEY(bot), sizeof(struct watched_bot));
}

static struct watched_epoch *epoch_of(struct observer *observer, uint32_t bot, uint64_t epoch)
{
    return map_ensure(&observer->arena, &observer->epochs, PAIR_KEY(bot, epoch),
                      sizeof(struct watched_epoch));
}

void observer_close(struct observer *observer)
{
    arena_reset(&observer->arena);
}

void observe_grant(struct observer *observer, uint32_t guid, uint64_t epoch, bool is_held, uint64_t load,
                   uint64_t worker)
{
    struct watched_bot *bot = watched(observer, guid);
    *bot = (struct watched_bot){epoch,     load, worker, is_held, bot->has_lapsed && bot->epoch == epoch,
                                bot->deeds};
}

void observe_lapse(struct observer *observer, uint32_t guid, uint64_t worker)
{
    struct watched_bot *bot = watched(observer, guid);
    bot->has_lapsed |= bot->worker == worker;
}

void observe_snapshot(struct observer *observer, uint32_t bot, uint64_t epoch, uint64_t version)
{
    struct map *deeds_at = &epoch_of(observer, bot, epoch)->deeds_at_version;
    if (!map_get(deeds_at, KEY(version)))
        *(int64_t *)map_ensure(&observer->arena, deeds_at, KEY(version), sizeof(int64_t)) =
            watched(observer, bot)->deeds;
}

void observe_deed(struct observer *observer, struct observed_command command, uint64_t load)
{
    struct watched_bot *bot = watched(observer, command.bot);
    struct watched_epoch *epoch = epoch_of(observer, command.bot, command.epoch);
    bool *is_done = map_ensure(&observer->arena, &epoch->sequences_done, KEY(command.sequence), sizeof(bool));
    observer->applied_twice += *is_done;
    *is_done = true;

    const int64_t *deeds_when_decided = map_get(&epoch->deeds_at_version, KEY(command.version));
    bool has_the_right = bot->is_held && !bot->has_lapsed && bot->epoch == command.epoch && bot->load == load;
    bool knew_the_state = deeds_when_decided && *deeds_when_decided == bot->deeds;
    observer->stale_accepted += !has_the_right || !knew_the_state;
    bot->deeds++;
}
