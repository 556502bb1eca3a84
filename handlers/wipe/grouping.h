/* Which deaths make an incident. The rule takes deaths in order of time; when a row comes late, the deaths
 * around it are taken again. Runs no SQL. */
#pragma once

#include "handlers/wipe/casualty.h"

struct incident {
    uint64_t id;
    int64_t opened_at, latest_at;
    struct place place; /* of the first death */
    bool changed;
    bool dissolved; /* its deaths were grouped anew, and no new incident has taken its id */
    bool is_spare;  /* one still may, in the regrouping under way */
};

struct scene {
    struct arena *arena;
    const struct settings *settings;
    LIST_OF(struct incident) incidents; /* in id order */
    casualty_list casualties;           /* those of the incidents, and loose ones that may yet be in one */
    int64_t last_incident_id;
    casualty_list nearby; /* scratch */
};

int64_t closing_time(const struct incident *incident, const struct settings *settings);

/* How long after a death it can still change the grouping. The scene has to reach that far. */
int64_t regrouping_reach(const struct settings *settings);

void scene_add(struct scene *scene, struct casualty *casualty);
