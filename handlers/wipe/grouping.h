/* Which deaths make an incident, which verdict.h then judges. The rule takes deaths in order of time. When a
 * row comes late, what was decided after it is undone as far as it can matter, and decided again. Runs no
 * SQL. */
#pragma once

#include "handlers/wipe/casualty.h"

struct incident {
    uint64_t id;          /* 0 until the regrouping that raised it is over */
    casualty_list deaths; /* in order; the first gives it its time and place */
    bool was_closed;      /* its fact has been made */
    bool changed;
    bool dissolved; /* its deaths were grouped anew, and no new incident has taken its id */
    size_t share;   /* scratch */
};

typedef LIST_OF(struct incident *) incident_pointers;

struct scene {
    struct arena *arena;
    const struct settings *settings;
    incident_pointers incidents;
    casualty_list casualties; /* those of the incidents, and loose ones that may yet be in one */
    int64_t last_incident_id;

    /* Scratch, for one new death. */
    casualty_list placed;  /* the deaths shortly before it, and then those that are placed again */
    casualty_list later;   /* those after it that may be out of its reach */
    casualty_list pending; /* itself, and those that are not */
    casualty_list nearby, by_the_boss; /* loose ones that may open an incident with the one being placed */
    incident_pointers undone, raised;
};

int64_t closing_time(const struct incident *incident, const struct settings *settings);

/* The scene needs every incident that closes up to this long after a new death. */
int64_t regrouping_reach(const struct settings *settings);

/* Gives what the rows in order of time would, unless one from `wipe.longest` and a lull later is in. */
void scene_add(struct scene *scene, struct casualty *casualty);
