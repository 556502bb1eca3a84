/* One transaction: a batch of events, or one run of a periodic job; and what handlers can add to it. */
#pragma once

#include "core/clock.h"
#include "core/map.h"
#include "pipeline/fact.h"
#include "pipeline/request.h"
#include "pipeline/settings/settings.h"

struct handler;

/* What all the parts of one transaction share. */
struct failures {
    string_list behind;            /* the handlers for whom events wait: see pipeline/missed.h */
    struct rows faults;            /* handler and part */
    int64_t script_time;           /* that Lua has taken so far, in microseconds */
    bool may_be_halved;            /* by -E2BIG, if that grows long */
    const struct handler *culprit; /* whose failure ended the transaction, if one's did */
    bool is_rewriting;             /* a history is half rewritten: see pipeline/rewrite.h */
    uint64_t first_put_off;        /* because of that, this event and the later ones are not handled; or 0 */
    struct arena *arena;           /* that these are in */
};

struct batch {
    struct db *db;
    struct arena *arena; /* reset afterwards */
    const struct settings *settings;
    const struct world *world;       /* NULL if it is not loaded */
    struct world_cache *world_cache; /* NULL if nothing can be known of the world */
    int64_t now;
    struct failures *failures;     /* NULL outside the feed */
    const struct handler *handler; /* the one that is running */
    const struct job *job;         /* and its job, if this is one */
    int64_t room;                  /* how many more rows its `forget`, `move` or `erase` may change */

    LIST_OF(struct event) events; /* in id order */
    fact_list facts;              /* what handlers have made of them so far */
    command_list commands;
    request_list requests, unworded; /* those for the model, and those that went out as they were */
    struct values *values;           /* see pipeline/values.h */
};

/* Runs the handlers that are on over the batch's events and facts, and writes all that they have added.
 * Returns how many requests wait for the model. -ERESTART asks for the same batch again, and -E2BIG for half
 * of it. It may stop short: see `first_put_off`. */
MUST_CHECK int batch_work(struct batch *batch);
/* The same for what one handler has missed. The others see only the facts that it makes now. */
MUST_CHECK int batch_make_up(struct batch *batch, const struct handler *handler);

/* Only that handler's load, folds and store. What it adds stays in the batch, and is not written. */
MUST_CHECK int batch_try(struct batch *batch, const struct handler *handler);

/* For taking back all that has been added to the batch since, values too. */
struct batch_mark {
    size_t facts, commands, requests, unworded, values;
};
struct batch_mark batch_mark(const struct batch *batch);
void batch_undo(struct batch *batch, struct batch_mark mark);

/* Whether speech about the event would still be in time. After an outage it is not. */
bool is_fresh(const struct batch *batch, const struct event *event);

/* Speech about an event, if that is fresh. */
void batch_speak(struct batch *batch, const struct event *cause, struct command command);
void batch_announce(struct batch *batch, const struct event *cause, uint32_t except_races, const char *text);
void batch_notify(struct batch *batch, const struct event *cause, uint32_t guid, const char *text);

/* Text that the model may word. With no model it becomes a command at once, unless it is empty. */
void batch_request(struct batch *batch, struct request request);

void batch_mail(struct batch *batch, uint64_t event_id, uint32_t guid, const char *subject, const char *body,
                int64_t copper);

/* A command whose fate comes back as an `outcome` event, with this name under `act`. */
void batch_act(struct batch *batch, const char *name, struct command command);

void batch_add_fact(struct batch *batch, struct fact fact);
