/* What must not happen again yet. Cooldowns are rows of hearsay_cooldowns, so they survive a restart. With
 * a Redis, those that ration the model are kept there too, for the other sidecars on it. */
#pragma once

#include "core/db/db.h"
#include "core/expiring/expiring.h"
#include "pipeline/settings/settings.h"

enum cooldown {
    COOLDOWN_SCENES, /* every scene, for an hour, under subject 0; one count for all realms on a Redis */
    COOLDOWN_PLAYER,
    COOLDOWN_BOT,
    COOLDOWN_TAUNT,
    COOLDOWN_TOPIC,
    COOLDOWN_LINE,
    COOLDOWN_GENERAL,
};

struct cooldowns {
    struct db *db;
    struct expiring *expiring;
    const struct settings *settings;
    int64_t now;
};

/* How many are running for the subject. */
MUST_CHECK int cooldown_count(const struct cooldowns *cooldowns, enum cooldown kind, uint64_t subject);

/* Those of the subjects for which any is running. */
MUST_CHECK int cooldowns_running(const struct cooldowns *cooldowns, struct arena *arena, enum cooldown kind,
                                 id_list subjects, id_list *running);

MUST_CHECK int cooldown_start(const struct cooldowns *cooldowns, enum cooldown kind, uint64_t subject,
                              int64_t duration);

MUST_CHECK int cooldowns_prune(const struct cooldowns *cooldowns);
