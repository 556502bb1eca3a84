#include "knowledge/people/memory.h"

#include "core/db/bulk.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "embeddings are stored as they lie in memory");

static const char *const kind_names[] = {"deed", "say", "party", "whisper"};

/* A withheld memory is never embedded, so its mark stands where the embedding model's name would. */
static const char withheld[] = "(withheld)";

int memories_store(struct db *db, struct arena *arena, memory_list memories)
{
    struct bulk rows = bulk_new(
        db, arena,
        "INSERT INTO hearsay_memories (holder, human, kind, happened_at, event_id, importance, text, doer_persona, object_persona) VALUES ?");
    FOR_EACH (memory, memories)
        bulk_add(&rows, memory->holder, memory->human, kind_names[memory->kind], db_time(memory->at),
                 db_id(memory->event_id), memory->importance, memory->text, db_id(memory->doer),
                 db_id(memory->object));
    return bulk_finish(&rows);
}

enum memory_kind memory_kind_named(const char *name)
{
    enum memory_kind kind = MEMORY_DEED;
    while (kind < MEMORY_WHISPER && !text_equal(name, kind_names[kind]))
        kind++;
    return kind;
}

#define ITS_REQUEST                                                                \
    "FROM hearsay_requests r FORCE INDEX (by_event) WHERE r.event_id = m.event_id" \
    " AND r.listener = m.human AND m.kind <> 'deed' AND r.speaker_guid = m.holder DIV 10000"

/* A reply that went to fewer ears than its line may not be recalled with that line. */
#define AS_WIDELY \
    " AND (m.kind = 'whisper' OR r.kind = m.kind OR r.kind NOT IN ('whisper', 'party', 'guild'))"

int memories_of(struct db *db, struct arena *arena, uint64_t holder, uint64_t human,
                const char *embedding_model, memory_list *memories)
{
    enum { MOST = 1000 }; /* between prunings there can be more than memory.most */
    struct rows rows;
    TRY(db_query(
        db, arena, &rows,
        "SELECT id, event_id, kind, happened_at, importance, text, IF(embedded_by = ?, embedding, NULL),"
        " (SELECT said " ITS_REQUEST AS_WIDELY " LIMIT 1), (SELECT by_model " ITS_REQUEST
        " LIMIT 1), embedded_by <=> ?"
        " FROM hearsay_memories m WHERE holder = ? AND human = ? ORDER BY id DESC LIMIT ?",
        embedding_model, withheld, holder, human, (int)MOST));
    *memories = (memory_list){0};
    FOR_EACH (row, rows) {
        struct cell bytes = row->cells[6]; /* in the arena, and so aligned */
        LIST_ADD(arena, *memories,
                 (struct memory){.id = row_uint(row, 0),
                                 .holder = holder,
                                 .human = human,
                                 .event_id = row_uint(row, 1),
                                 .kind = memory_kind_named(row_text(row, 2)),
                                 .at = row_time(row, 3),
                                 .importance = (int)row_int(row, 4),
                                 .text = row_text(row, 5),
                                 .embedding = {(const void *)bytes.text, bytes.length / sizeof(float)},
                                 .reply = row_text(row, 7),
                                 .is_accepted = row_int(row, 8),
                                 .is_withheld = row_int(row, 9)});
    }
    return 0;
}

int memories_keep_embeddings(struct db *db, struct arena *arena, memory_pointers memories, const char *model)
{
    id_list ids = {0};
    struct sql embeddings = sql_new(db, arena);
    FOR_EACH (item, memories) {
        size_t length = (*item)->embedding.count * sizeof(float);
        /* What the columns cannot take is worked out again each time. */
        if (!(*item)->id || length > UINT16_MAX || strlen(model) > UINT8_MAX)
            continue;
        LIST_ADD(arena, ids, (*item)->id);
        sql_add(&embeddings, " WHEN ? THEN ?", (*item)->id, db_bytes((*item)->embedding.values, length));
    }
    if (!ids.count)
        return 0;
    return db_exec(db,
                   "UPDATE hearsay_memories SET embedding = CASE id ? END, embedded_by = ? WHERE id IN (?)"
                   " AND NOT embedded_by <=> ?",
                   embeddings, model, ids, withheld);
}

int memories_withhold(struct db *db, uint64_t holder, uint64_t human, id_list events)
{
    if (!events.count)
        return 0;
    return db_exec(db,
                   "UPDATE hearsay_memories SET embedding = NULL, embedded_by = ?"
                   " WHERE holder = ? AND human = ? AND kind <> 'deed' AND event_id IN (?)",
                   withheld, holder, human, events);
}
