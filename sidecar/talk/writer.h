/* Takes requests through recall, the model and the checker, many at a time. It writes no command, and
 * holds no transaction. One thread uses it. */
#pragma once

#include "knowledge/world/cache.h"
#include "sidecar/talk/judgement.h"
#include "sidecar/talk/model/scheduler.h"

struct draft {
    struct arena arena;
    struct request request;
    memory_list unrecorded; /* more to recall from than the table has, newest first */
    struct wording wording; /* once it is finished */

    /* The rest is used by the writer alone. */
    struct writer *writer;
    struct draft *prev, *next;
    enum { DRAFT_WAITING, DRAFT_EMBEDDED, DRAFT_WORDED, DRAFT_FINISHED } stage;
    int64_t now;      /* by the database, when it was begun */
    int64_t deadline; /* by clock_monotonic() */
    struct model_call model_call;
    struct background background;
    memory_pointers unembedded;
    memory_list memories;
    id_list suspects; /* the events of remembered lines that were in a refused prompt */
    struct prompt prompt;
};

struct writer {
    const struct settings *settings;
    struct world_cache *world_cache;
    struct expiring *expiring;
    struct scheduler *scheduler;
    struct draft *drafts;
    struct arena arena;
    const struct lexicon *lexicon;
    const struct world *lexicon_world;
    char outage[256]; /* why the last call to the chat model failed; empty if it was answered */
};

#define AUTO_WRITER __attribute__((cleanup(writer_close)))

/* Close the writer even after an error. */
MUST_CHECK int writer_open(const struct settings *settings, struct world_cache *world_cache,
                           struct writer *writer);
void writer_close(struct writer *writer);

/* Has the world and its names loaded, without waiting, so that they are there before anyone asks. */
void writer_prepare(struct writer *writer);

struct draft *draft_new(void);
void draft_free(struct draft **draft);
#define AUTO_DRAFT __attribute__((cleanup(draft_free)))

/* Takes the draft over. Whatever goes wrong, writer_next returns it finished, at worst with its template. */
void writer_begin(struct writer *writer, struct db *db, struct draft *draft, int64_t now);

/* A finished draft, which is the caller's again. NULL after waiting that long, or being woken.
 * One bot's replies to one human come in the order in which they were begun. */
struct draft *writer_next(struct writer *writer, struct db *db, int64_t milliseconds);
