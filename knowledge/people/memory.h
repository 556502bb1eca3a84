/* What a bot has shared with a human: a row of hearsay_memories. */
#pragma once

#include "core/db/db.h"
#include "core/vector.h"

enum memory_kind {
    MEMORY_DEED,    /* a fact, in our words */
    MEMORY_SAY,     /* what the human said aloud, which need not be true */
    MEMORY_PARTY,   /* the same, among friends */
    MEMORY_WHISPER, /* the same, in confidence */
};

struct memory {
    uint64_t id, holder, human, event_id;
    enum memory_kind kind;
    int64_t at;
    int importance; /* 1 to 10 */
    const char *text;
    uint64_t doer, object; /* the personas that a deed names, or 0; not loaded */

    /* Only when loaded. */
    const char *reply;       /* what the bot said to those words, while that is on record */
    bool is_accepted;        /* that reply was the model's, so its server has taken these words */
    bool is_withheld;        /* a model server has refused them, so they go to none again */
    struct vector embedding; /* empty unless made by the model asked for */
};

typedef LIST_OF(struct memory) memory_list;

/* The kind for a chat channel's name. Any other name gives MEMORY_WHISPER, the most private. */
enum memory_kind memory_kind_named(const char *name);

MUST_CHECK int memories_store(struct db *db, struct arena *arena, memory_list memories);

/* Newest first. */
MUST_CHECK int memories_of(struct db *db, struct arena *arena, uint64_t holder, uint64_t human,
                           const char *embedding_model, memory_list *memories);

typedef LIST_OF(struct memory *) memory_pointers;

MUST_CHECK int memories_keep_embeddings(struct db *db, struct arena *arena, memory_pointers memories,
                                        const char *model);

/* Marks what the human said to the holder in these events as withheld, for as long as it is remembered. */
MUST_CHECK int memories_withhold(struct db *db, uint64_t holder, uint64_t human, id_list events);
