/* What bots near a human talk about, and their lines from lines/scenes.txt. */
#pragma once

#include "pipeline/handler.h"
#include "sidecar/talk/director/cooldowns.h"
#include "sidecar/talk/director/presence.h"

struct stage {
    struct batch *batch; /* in a transaction */
    const struct cooldowns *cooldowns;
    const struct presence *presence;
    character_list bots; /* those who are free to speak */
    id_list audience;    /* the human, and the others who would hear */
};

/* Needs two bots or more, of one faction. Returns 0 if the human has heard all that they could say. */
MUST_CHECK int scene_compose(const struct stage *stage, struct request *scene);

/* Returns 1 if a bot of the zone has news for its General channel. */
MUST_CHECK int news_compose(struct stage stage, struct request *speech);

/* Returns 1 if one of the bots has something to say on meeting the human, and has not said it lately. */
MUST_CHECK int encounter_compose(const struct stage *stage, struct request *speech);
