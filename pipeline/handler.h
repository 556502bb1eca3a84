/* The contract between a mechanic and its host. A handler declares what it has, and the feed, the command
 * line, the site, `.hs` and the director collect that without naming it. Its result must not depend on where
 * batches were cut, so it goes by each event's own time. docs/handlers.md shows how to write one. */
#pragma once

#include "pipeline/batch.h"
#include "pipeline/grant.h"
#include "pipeline/lookup.h"

struct cli_command; /* pipeline/cli/invocation.h */
struct occasion;    /* knowledge/helpers/occasion.h */
struct plot;        /* knowledge/stories/plot.h */

/* A handler runs only for a batch in which one of its hooks matches; of several, the first counts. The folds
 * see events in order, each followed by the facts that earlier stages made of it. They run no SQL, and may
 * both be NULL. */
struct hook {
    const char *kind; /* of event, or "fact:" and a kind of fact. A * stands for any kind */
    void (*fold)(struct batch *batch, void *state, const struct event *event);
    void (*fold_fact)(struct batch *batch, void *state, const struct fact *fact);
    /* Whether to handle the event as a batch of its own, in the same transaction. Every table then holds all
     * that came before it and nothing later, as an answer from those tables needs. */
    bool (*is_alone)(const struct batch *batch, const struct event *event);
};
#define HOOKS(...) ARRAY_OF(struct hook, __VA_ARGS__)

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
    bool is_live_only;      /* a replay leaves it out, as it does one that holds no locks */
};
#define JOBS(...) ARRAY_OF(struct job, __VA_ARGS__)

/* A column that files rows under a character. The host moves them when the character changes race. */
struct persona_column {
    const char *table, *column;
    /* What becomes of them when the character is deleted. History is disowned: it stays, under a persona that
     * nobody can have. */
    enum { DROP_ROWS, DISOWN_ROWS, CLEAR_COLUMN, LEAVE_TO_HANDLER } when_gone;
    bool is_erasable; /* `.hs forget` drops them */
};
#define PERSONA_COLUMNS(...) ARRAY_OF(struct persona_column, __VA_ARGS__)

static inline bool is_disowned(uint64_t persona)
{
    return persona % 10000 == 0;
}

/* What a replay starts with in a table; one that is not listed starts empty. Both are SQL, in which @start is
 * the moment that the replay starts from. */
struct past {
    const char *table;
    const char *rows;      /* a condition on the live table */
    const char *rewinding; /* assignments that undo in the copy what has happened since, or NULL */
};
#define PAST(...) ARRAY_OF(struct past, __VA_ARGS__)

/* A number of rows that `status` shows under `mechanics`, and the metrics as hearsay_NAME. */
struct count {
    const char *name, *help;
    const char *rows; /* SQL to put after FROM, with a WHERE */
    const char *key;  /* if they grow without bound: a rising column, by which to count them ahead */
};
#define COUNTS(...) ARRAY_OF(struct count, __VA_ARGS__)

/* Each handler takes the whole batch before the next one does: by stage, and then by name. */
enum handler_stage {
    STAGE_USUAL, /* STAGE_EVENTS, or STAGE_FACTS for one that hooks a fact */
    STAGE_FIRST, /* the others rely on it, so its failure holds up the feed */
    STAGE_EVENTS,
    STAGE_LATE_EVENTS, /* it sees the facts made so far, and may add its own before they are stored */
    STAGE_FACTS,       /* they are stored by now, and have their ids */
    STAGE_SPEECH,      /* it answers from what the others have stored */
};

/* Each member but the name is optional, and each array ends with a zeroed item. */
struct handler {
    const char *name; /* also its folder, its section of the settings and its line of migrations */
    enum handler_stage stage;
    bool is_always_on;  /* otherwise it has the setting `enabled`, declared or not */
    bool needs_bots;    /* doctor fails if it is on and playerbots is off */
    const char *flaw;   /* why it could not be loaded as it is written */
    const char *tables; /* those that nothing outside its folder may name, with spaces between */

    /* Or in settings.def, which makes them members of struct settings. */
    const struct setting *settings;
    /* A section whose keys are the admin's own. Those are in settings->entries. */
    const char *open_section;
    int (*check_entry)(struct arena *arena, const char *key, const char *value);

    /* Adds further handlers to the settings. `entries` are all that the admin has set, yet to be checked, and
     * `previous` are the settings that a reload replaces, or NULL. */
    int (*bring)(struct arena *arena, struct settings *settings, ini_entries entries,
                 const struct settings *previous);

    const struct event_kind *events;
    const struct fact_kind *facts;
    /* For how long facts of every kind must be kept. */
    int64_t (*needs_facts)(const struct settings *settings);

    const struct hook *on;
    size_t state_size; /* `state` is so many zeroed bytes, kept for one batch */
    int (*load)(struct batch *batch, void *state);
    int (*store)(struct batch *batch, void *state);
    /* As a hook's is_alone, where it takes SQL to tell: adds the ids of such events. */
    int (*single_out)(struct batch *batch, id_list *events);
    const struct job *jobs;

    const struct lookup *lookups;
    const struct cli_command *commands; /* those that change something, and so are no look-ups */
    const struct count *counts;
    int (*offer)(struct occasion *occasion);
    /* Whether a line of chat is meant for it. A bot then answers only with the topic talk.request.NAME. */
    bool (*takes_line)(const struct batch *batch, const struct event *line);
    /* Adds the facts that its tables still tell of humans, from before that time: the newest, and at most so
     * many. */
    int (*recall)(struct batch *batch, int64_t before, int64_t most, fact_list *facts);
    const struct plot *plot; /* a story that the storyteller may pick */
    const struct past *past;

    void (*add_grants)(struct arena *arena,
                       grant_list *grants); /* beyond its tables, and reading the world */
    const struct count *losses;             /* what to warn of before its tables are dropped */

    /* These run even while it is off, before the persona columns are seen to. One that uses up batch->room is
     * called again, and must then find the next rows; so may any other. */
    const struct persona_column *persona_columns;
    int (*forget)(struct batch *batch, id_list personas);
    int (*move)(struct batch *batch, uint64_t from, uint64_t to);
    int (*erase)(struct batch *batch, uint64_t persona, const char *name);
};

/* Takes a statement's rows from batch->room, or passes its error on. */
static inline int use_room(struct batch *batch, int rows)
{
    batch->room -= MAX(rows, 0);
    return rows;
}

#define SETTINGS(...) ARRAY_OF(struct setting, __VA_ARGS__)
/* One of the `settings` of the handler that is running. */
union setting_value own_setting(const struct batch *batch, const char *key);

/* For a look-up to read its handler's values with. */
static inline struct batch batch_for(const struct asking *asking)
{
    return (struct batch){asking->db, asking->arena, asking->settings, .now = asking->now,
                          .handler = asking->handler};
}

/* Declares a built-in handler: HANDLER(falls, .on = HOOKS(...)); */
#define HANDLER(id, ...)                                                   \
    static const struct handler id##_handler = {#id, __VA_ARGS__};         \
    __attribute__((constructor)) static void register_##id##_handler(void) \
    {                                                                      \
        handler_register(&id##_handler);                                   \
    }                                                                      \
    struct handler
void handler_register(const struct handler *handler);

// NOLINTNEXTLINE(bugprone-macro-parentheses): `item` is being declared
#define FOR_EACH_HANDLER(item, handlers) for (const struct handler *const *item = (handlers); *item; item++)

/* Arrays of handlers are in the order in which they run, and end with NULL. settings->handlers has those in
 * use. */
const struct handler *const *built_in_handlers(void);
const struct handler *const *handlers_with(struct arena *arena, const struct handler *const *handlers,
                                           const struct handler *another);

enum handler_stage stage_of(const struct handler *handler);
bool handler_is_on(const struct handler *handler, const struct settings *settings);
/* NULL if there is none. */
const struct handler *handler_named(const struct handler *const *handlers, const char *name);
/* False too if there is none of that name. */
bool is_handler_on(const struct settings *settings, const char *name);

bool hook_takes_event(const struct hook *hook, const char *kind);
bool hook_takes_fact(const struct hook *hook, const char *kind);

/* The shared kinds, and those that these handlers declare. */
typedef LIST_OF(const struct event_kind *) event_kind_list;
event_kind_list event_kinds(struct arena *arena, const struct handler *const *handlers);

/* NULL if it is neither declared nor hooked by name. */
const struct event_kind *event_kind_named(struct arena *arena, const struct handler *const *handlers,
                                          const char *name);

/* event_read, by the kind's name. An unknown kind is -EBADMSG. */
MUST_CHECK int event_parse(struct arena *arena, const struct handler *const *handlers, const char *kind,
                           struct cell payload, struct event *event);
