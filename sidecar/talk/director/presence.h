/* What the director knows of each human who is in the game: their presence, wishes and conversations. */
#pragma once

#include "knowledge/people/characters.h"
#include "pipeline/command.h"
#include "pipeline/settings/settings.h"

struct presence {
    struct character human;
    struct place place;
    const char *weather; /* NULL if not known */
    int64_t login_at, combat_at, quest_text_at;
    bool wants_quiet, is_talking;
    character_list bots; /* within say range, of either faction, the closest first */
};

typedef LIST_OF(struct presence) presence_list;

/* A row that cannot be read is passed over. */
MUST_CHECK int presences_load(struct db *db, struct arena *arena, const struct settings *settings,
                              int64_t now, presence_list *presences);

bool presence_includes(const struct presence *presence, uint32_t bot_guid);

/* 1 if a human who has asked for quiet is spoken to, or is within earshot. */
MUST_CHECK int is_heard_by_the_quiet(struct db *db, const struct settings *settings, int64_t now,
                                     const struct command *line);
