/* The parts of profile_read. */
#pragma once

#include "pool/profile/node.h"
#include "pool/profile/profile.h"

/* Tasks come first, since the roster and the set-up may refer to the hunt. */
MUST_CHECK int read_tasks(struct node tasks, struct profile *profile);
MUST_CHECK int read_roster(struct node roster, size_t most_bots, struct profile *profile);
MUST_CHECK int read_setup(struct node setup, struct profile *profile);
MUST_CHECK int read_behaviour(struct node behaviour, pb_plan *plan);

MUST_CHECK int read_point(struct node node, pb_point **point);
MUST_CHECK int read_class(struct node node, const char *name, uint32_t *class_id);

/* The index of a task's or a step's "do" among the verbs. */
MUST_CHECK int read_verb(struct node node, const char *const *verbs);

MUST_CHECK int require_hunt(struct node node, const struct profile *profile);
