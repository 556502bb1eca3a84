/* `.hs forget`, in the sidecar's own tables, whichever mechanics are on. erasure.c does the script's. */
#include "handlers/console/erasure.h"
#include "handlers/console/verbs.h"

#include <ctype.h>

typedef LIST_OF(const char *) name_list;

static bool is_in_word(char byte)
{
    return isalnum((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

static bool holds_name(const char *text, const char *name)
{
    for (const char *at = text; *name && (at = strstr(at, name)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(name)]))
            return true;
    return false;
}

/* The rows whose first column has the name as a whole word. The ? of `query` is the name. */
static int find_naming(struct batch *batch, const char *query, const char *name, struct rows *naming)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows, query, name));
    *naming = (struct rows){0};
    FOR_EACH (row, rows)
        if (holds_name(row_text(row, 0), name))
            LIST_ADD(batch->arena, *naming, *row);
    return 0;
}

static id_list keys_of(struct arena *arena, struct rows rows)
{
    id_list keys = {0};
    FOR_EACH (row, rows)
        LIST_ADD(arena, keys, row_uint(row, 1));
    return keys;
}

static int drop_facts(struct batch *batch, id_list facts)
{
    if (!facts.count)
        return 0;
    TRY(db_exec(batch->db, "DELETE FROM hearsay_beliefs WHERE fact_id IN (?)", facts));
    return db_exec(batch->db, "DELETE FROM hearsay_facts WHERE id IN (?)", facts);
}

/* Where only a sentence is kept. What other players said themselves is theirs, and stays. */
static int drop_mentions(struct batch *batch, const char *name)
{
    struct rows naming;
    TRY(find_naming(batch, "SELECT text, id FROM hearsay_facts WHERE kind = 'planted' AND LOCATE(?, text)",
                    name, &naming));
    TRY(drop_facts(batch, keys_of(batch->arena, naming)));
    TRY(find_naming(batch, "SELECT text, id FROM hearsay_memories WHERE kind = 'deed' AND LOCATE(?, text)",
                    name, &naming));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_memories WHERE id IN (?)", keys_of(batch->arena, naming)));
    TRY(find_naming(batch, "SELECT text, lineup_id, number FROM hearsay_deeds WHERE LOCATE(?, text)", name,
                    &naming));
    FOR_EACH (deed, naming)
        TRY(db_exec(batch->db, "DELETE FROM hearsay_deeds WHERE lineup_id = ? AND number = ?",
                    row_uint(deed, 1), row_uint(deed, 2)));
    return 0;
}

static void add_name(struct arena *arena, name_list *names, const char *name)
{
    FOR_EACH (known, *names)
        if (text_equal(*known, name))
            return;
    if (name)
        LIST_ADD(arena, *names, name);
}

/* The facts also tell what they were called before a rename. */
static int drop_stories(struct batch *batch, const struct character *who)
{
    uint64_t persona = persona_of(who);
    struct rows facts;
    TRY(db_query(
        batch->db, batch->arena, &facts,
        "SELECT IF(doer_persona = ?, doer, object), id FROM hearsay_facts WHERE ? IN (doer_persona, object_persona)",
        persona, persona));
    TRY(drop_facts(batch, keys_of(batch->arena, facts)));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_beliefs WHERE doer_persona = ?", persona));
    name_list names = {0};
    add_name(batch->arena, &names, who->name);
    FOR_EACH (fact, facts)
        add_name(batch->arena, &names, row_text(fact, 0));
    FOR_EACH (name, names)
        TRY(drop_mentions(batch, *name));
    return 0;
}

/* A reply that the model is wording finds its request no longer pending, and is not stored. One that is being
 * stored holds the row, so this waits, and the erasure then covers its command. A wipe's mail is still owed.
 */
static int blank_requests(struct batch *batch, uint64_t persona)
{
    return db_exec(
        batch->db,
        "UPDATE hearsay_requests SET state = IF(state = 'done', 'done', 'dropped'), template = '', brief = '{}',"
        " said = NULL, rejected = NULL, outcome = 'forgotten' WHERE listener = ? AND purpose <> ?",
        persona, purpose_name(PURPOSE_REPORT));
}

int forget_reader(struct notice *notice, const char *argument)
{
    /* "forget help" or "forget Borin" must not cost them everything. */
    if (*argument && strcasecmp(argument, "me") != 0) {
        notice_add(notice, "console.help.forget", NO_SLOTS);
        return 0;
    }
    struct batch *batch = notice->batch;
    uint64_t persona = notice->reader->persona;
    TRY(blank_requests(batch, persona));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_conversations WHERE human = ?", persona));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_memories WHERE human = ?", persona));
    TRY(db_exec(batch->db, "DELETE FROM hearsay_relations WHERE ? IN (holder, other)", persona));
    TRY(drop_stories(batch, &notice->cause->act.who));
    TRY(erasure_order(batch, notice->reader, notice->cause->id));
    notice_add(notice, "console.forget", NO_SLOTS);
    notice_add(notice, "console.forget.kept", NO_SLOTS);
    return 0;
}
