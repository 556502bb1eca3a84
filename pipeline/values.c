#include "pipeline/values.h"

#include "core/db/bulk.h"
#include "pipeline/handler.h"

#include <xxhash.h>

struct entry {
    const char *handler, *name;
    uint64_t persona;
    struct value value;
    bool is_changed;
};

struct change {
    struct entry *entry, before;
};

struct values {
    struct map entries; /* by the hash of handler and name, and the persona */
    struct map names;   /* those that have been read for the batch's cast */
    LIST_OF(struct change) changes;
    int outcome;
    const char *error;
};

static struct entry *entry_at(struct batch *batch, uint64_t name, uint64_t persona)
{
    return map_ensure(batch->arena, &batch->values->entries, PAIR_KEY(name, persona), sizeof(struct entry));
}

/* The batch's actors and targets who are bots, or are humans, as this one is. None if this one is not among
 * them. */
static id_list peers_of(const struct batch *batch, uint64_t persona)
{
    id_list by_kind[2] = {0};
    const id_list *own = NULL;
    FOR_EACH (event, batch->events) {
        const struct character *parts[] = {event->actor, event->target};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            if (!parts[i])
                continue;
            LIST_ADD(batch->arena, by_kind[parts[i]->bot], persona_of(parts[i]));
            own = persona_of(parts[i]) == persona ? &by_kind[parts[i]->bot] : own;
        }
    }
    return own ? *own : (id_list){0};
}

/* A name's first use reads it for the character's peers too, which mostly saves a second look. */
static void load(struct batch *batch, const char *name, uint64_t hash, uint64_t persona)
{
    struct values *values = batch->values;
    id_list personas = {0};
    if (!map_get(&values->names, KEY(hash))) {
        map_put(batch->arena, &values->names, KEY(hash), values);
        personas = peers_of(batch, persona);
    }
    LIST_ADD(batch->arena, personas, persona);
    name = arena_strdup(batch->arena, name);
    FOR_EACH (each, personas)
        *entry_at(batch, hash, *each) = (struct entry){batch->handler->name, name, *each};

    struct rows rows = {0};
    if (values->outcome >= 0) {
        values->outcome = db_query(
            batch->db, batch->arena, &rows,
            "SELECT persona, number, text FROM hearsay_values WHERE handler = ? AND name = ? AND persona IN (?)",
            batch->handler->name, name, personas);
        values->error = values->outcome < 0 ? arena_strdup(batch->arena, error_message()) : NULL;
    }
    FOR_EACH (row, rows)
        entry_at(batch, hash, row_uint(row, 0))->value = (struct value){row_int(row, 1), row_text(row, 2)};
}

static struct entry *entry_for(struct batch *batch, const char *name, uint64_t persona)
{
    if (!batch->values)
        batch->values = ARENA_NEW(batch->arena, struct values);
    const char *handler = batch->handler->name;
    uint64_t hash = XXH64(name, strlen(name), XXH64(handler, strlen(handler), 0));
    struct entry *entry = entry_at(batch, hash, persona);
    if (!entry->name)
        load(batch, name, hash, persona);
    return entry;
}

struct value value_get(struct batch *batch, const char *name, uint64_t persona)
{
    return entry_for(batch, name, persona)->value;
}

void value_set(struct batch *batch, const char *name, uint64_t persona, struct value value)
{
    struct entry *entry = entry_for(batch, name, persona);
    LIST_ADD(batch->arena, batch->values->changes, (struct change){entry, *entry});
    entry->is_changed = true;
    entry->value = (struct value){value.number, value.text ? arena_strdup(batch->arena, value.text) : NULL};
}

int64_t batch_count(struct batch *batch, const char *name, const struct character *who, int64_t by)
{
    struct value value = value_get(batch, name, persona_of(who));
    if (__builtin_add_overflow(value.number, by, &value.number))
        value.number = by < 0 ? INT64_MIN : INT64_MAX;
    if (by)
        value_set(batch, name, persona_of(who), value);
    return value.number;
}

bool batch_rested(struct batch *batch, const char *name, uint64_t persona, int64_t at, int64_t gap)
{
    if (llabs(at - value_get(batch, name, persona).number) < gap)
        return false;
    value_set(batch, name, persona, (struct value){at});
    return true;
}

/* What the batch has changed is not in the table yet, so it stands in for those rows. */
int values_top(struct batch *batch, const char *name, int64_t limit, json_t **rows)
{
    id_list changed = {0};
    struct sql unstored = sql_new(batch->db, batch->arena);
    LIST_ADD(batch->arena, changed, 0);
    for (size_t i = 0; i < values_mark(batch); i++) {
        const struct change *change = &batch->values->changes.items[i];
        if (change->before.is_changed || change->entry->handler != batch->handler->name ||
            !text_equal(change->entry->name, name))
            continue;
        LIST_ADD(batch->arena, changed, change->entry->persona);
        sql_add(&unstored, " UNION ALL SELECT ?, ?", change->entry->persona, change->entry->value.number);
    }
    return db_query_json(
        batch->db, rows,
        "SELECT guid, c.name, number FROM ((SELECT v.persona, number FROM hearsay_values v FORCE INDEX (by_number)"
        " STRAIGHT_JOIN hearsay_characters c ON c.persona = v.persona WHERE handler = ? AND v.name = ? AND number <> 0"
        " AND v.persona NOT IN (?) ORDER BY number DESC, v.persona DESC LIMIT ?) ?) AS top"
        " STRAIGHT_JOIN hearsay_characters c ON c.persona = top.persona WHERE number <> 0 ORDER BY number DESC, c.persona DESC LIMIT ?",
        batch->handler->name, name, changed, limit, unstored, limit);
}

int values_erase(struct batch *batch, uint64_t persona, const char *name)
{
    (void)name;
    return db_exec(batch->db, "DELETE FROM hearsay_values WHERE persona = ? AND handler = ?", persona,
                   batch->handler->name);
}

int values_outcome(const struct batch *batch, int outcome)
{
    const struct values *values = batch->values;
    return values && values->outcome < 0 ? errorf(values->outcome, "%s", values->error) : outcome;
}

int values_store(struct batch *batch)
{
    if (!batch->values)
        return 0;
    struct bulk rows = bulk_upsert(batch->db, batch->arena,
                                   "INSERT INTO hearsay_values (handler, name, persona, number, text) VALUES",
                                   "number, text");
    FOR_EACH (change, batch->values->changes) {
        const struct entry *entry = change->entry;
        if (change->before.is_changed)
            continue;
        if (entry->value.number || entry->value.text)
            bulk_add(&rows, entry->handler, entry->name, entry->persona, entry->value.number,
                     entry->value.text);
        else
            TRY(db_exec(batch->db,
                        "DELETE FROM hearsay_values WHERE handler = ? AND name = ? AND persona = ?",
                        entry->handler, entry->name, entry->persona));
    }
    return bulk_finish(&rows);
}

size_t values_mark(const struct batch *batch)
{
    return batch->values ? batch->values->changes.count : 0;
}

void values_undo(struct batch *batch, size_t mark)
{
    for (struct values *values = batch->values; values && values->changes.count > mark;
         values->changes.count--)
        *LIST_LAST(values->changes).entry = LIST_LAST(values->changes).before;
}

json_t *values_changed(const struct batch *batch)
{
    json_t *list = json_array();
    for (size_t i = 0; i < values_mark(batch); i++) {
        const struct entry *entry = batch->values->changes.items[i].entry;
        if (!batch->values->changes.items[i].before.is_changed && entry->handler == batch->handler->name)
            json_array_append_new(list,
                                  json_pack("{s:s, s:I, s:I, s:s?}", "name", entry->name, "guid",
                                            (json_int_t)guid_of_persona(entry->persona), "number",
                                            (json_int_t)entry->value.number, "text", entry->value.text));
    }
    return list;
}
