/* A mechanic. The feed claims, parses, commits and retries; a handler only says what events mean.
 * Its result must not depend on where batches were cut, so it goes by each event's own time. */
#pragma once

#include "core/clock.h"
#include "knowledge/answers/answer.h"
#include "knowledge/people/fact.h"
#include "knowledge/world/cache.h"
#include "pipeline/request.h"
#include "pipeline/settings/settings.h"

/* One transaction: a batch of events, or one run of a periodic job. */
struct batch {
    struct db *db;
    struct arena *arena; /* reset afterwards */
    const struct settings *settings;
    const struct world *world;       /* NULL if it is not loaded */
    struct world_cache *world_cache; /* NULL if nothing can be known of the world */
    int64_t now;
    LIST_OF(struct event) events; /* in id order */
    fact_list facts;              /* what handlers have made of them so far, for later handlers to read */
    command_list commands;
    request_list requests, unworded; /* those for the model, and those that went out as they were */
};

struct job {
    const char *name;
    int64_t every;
    /* No event from before `feed_time` is still to come, so deadlines before it have passed.
     * Returns 1 to be run again at once, if it stopped to keep its transaction small. */
    int (*run)(struct batch *batch, int64_t feed_time);
    const struct setting *every_setting; /* if given, in place of `every` */
    bool waits_for_backlog; /* it looks at the realm as it is now, which pending events are not */
    bool follows_batches;   /* it is also due once a batch has been handled */
    bool holds_no_locks;    /* it runs outside a transaction, since the script may write the same rows */
};

struct persona_column {
    const char *table, *column;
};

#define PERSONA_COLUMNS(...) ((const struct persona_column[]){__VA_ARGS__, {0}})

/* For `forget`, where the rows are history that stays: files them under a persona that nobody can have. */
#define DISOWN(column) column " = " column " - " column " % 10000"

/* The same for a table whose rows have a doer_persona and an object_persona. */
MUST_CHECK int disown_stories(struct batch *batch, const char *table, id_list personas);

static inline bool is_disowned(uint64_t persona)
{
    return persona % 10000 == 0;
}

/* Each member but the name is optional. `state` is `state_size` zeroed bytes, kept for one batch. */
struct handler {
    const char *name;
    bool (*enabled)(const struct settings *settings);
    size_t state_size;
    /* Adds the ids of events that it answers from other handlers' tables. Each is handled as a batch of its
     * own, in the same transaction: the tables then hold all that came before it, and nothing later. */
    int (*single_out)(struct batch *batch, id_list *events);
    int (*load)(struct batch *batch, void *state);
    void (*fold)(struct batch *batch, void *state, const struct event *event); /* runs no SQL */
    int (*store)(struct batch *batch, void *state);
    /* Drops what is filed under them, even while off. The batch may have no settings. */
    int (*forget)(struct batch *batch, id_list personas);
    const struct persona_column *persona_columns; /* which follow a character who changes race */
    int (*moved)(struct batch *batch,
                 uint64_t persona); /* after that, for what is worked out from personas */
    int (*answer)(const struct inquiry *inquiry, struct answer *answer); /* if it is about its tables */
    const struct job *jobs;                                              /* ends with a NULL name */
};

/* The handlers of registry.def, in order; ends with NULL. */
extern const struct handler *const handler_registry[];

#define HANDLER(name) extern const struct handler name##_handler;
#include "handlers/registry.def"
#undef HANDLER

bool handler_is_on(const struct handler *handler, const struct settings *settings);

/* Runs each handler that is on over the batch's events, or over the facts that a job has found. */
MUST_CHECK int batch_handle(struct batch *batch, const struct handler *const *handlers);

/* batch_handle and batch_send, in parts if a handler singles events out. Returns how many requests wait. */
MUST_CHECK int batch_work(struct batch *batch, const struct handler *const *handlers);

/* From the world or from a handler's tables. Returns 0 if all that it has to say is that it does not know. */
MUST_CHECK int answer_inquiry(const struct inquiry *inquiry, struct answer *answer);

/* Speech about an event. If that is already too long ago, as after an outage, nothing is said. */
void batch_announce(struct batch *batch, const struct event *cause, uint32_t except_races, const char *text);
void batch_notify(struct batch *batch, const struct event *cause, uint32_t guid, const char *text);

/* Text that the model may word. With no model it becomes a command at once. */
void batch_request(struct batch *batch, struct request request);

/* Writes the batch's commands and requests. */
MUST_CHECK int batch_send(struct batch *batch);

void batch_add_fact(struct batch *batch, struct fact fact);

void batch_mail(struct batch *batch, uint64_t event_id, uint32_t guid, const char *subject, const char *body,
                int64_t copper);
