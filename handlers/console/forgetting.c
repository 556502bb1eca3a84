/* `.hs forget`, in the sidecar's own tables, whichever mechanics are on. erasure.c does the script's. */
#include "handlers/console/verbs.h"
#include "handlers/erasure.h"
#include "knowledge/people/belief.h"
#include "knowledge/people/relations.h"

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

/* An admin's words are only a sentence, so the name is all there is to go by. */
static int drop_planted(struct batch *batch, const char *name)
{
    struct rows rows;
    TRY(db_query(batch->db, batch->arena, &rows,
                 "SELECT id, text FROM hearsay_facts WHERE kind = 'planted' AND LOCATE(?, text)", name));
    id_list naming = {0};
    FOR_EACH (row, rows)
        if (holds_name(row_text(row, 1), name))
            LIST_ADD(batch->arena, naming, row_uint(row, 0));
    return facts_drop(batch->db, naming);
}

/* What others remember of them. What other players said themselves is theirs, and stays. */
static int drop_mentions(struct batch *batch, uint64_t persona)
{
    static const char *const tables[] = {"hearsay_memories", "hearsay_deeds"};
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        TRY(db_exec(batch->db, "DELETE FROM ? WHERE doer_persona = ?", db_name(tables[i]), persona));
        TRY(db_exec(batch->db, "DELETE FROM ? WHERE object_persona = ?", db_name(tables[i]), persona));
    }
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
    TRY(db_query(batch->db, batch->arena, &facts,
                 "SELECT id, doer FROM hearsay_facts WHERE doer_persona = ?"
                 " UNION ALL SELECT id, object FROM hearsay_facts WHERE object_persona = ?",
                 persona, persona));
    id_list ids = {0};
    name_list names = {0};
    add_name(batch->arena, &names, who->name);
    FOR_EACH (fact, facts) {
        LIST_ADD(batch->arena, ids, row_uint(fact, 0));
        add_name(batch->arena, &names, row_text(fact, 1));
    }
    TRY(facts_drop(batch->db, ids));
    TRY(beliefs_drop_with(batch->db, batch->arena, "doer_persona", (id_list){&persona, 1, 1}));
    FOR_EACH (name, names)
        TRY(drop_planted(batch, *name));
    return drop_mentions(batch, persona);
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
    TRY(relations_forget(batch->db, (id_list){&persona, 1, 1}));
    TRY(drop_stories(batch, &notice->cause->act.who));
    TRY(erasure_order(batch, notice->reader, notice->cause->id));
    notice_add(notice, "console.forget", NO_SLOTS);
    notice_add(notice, "console.forget.kept", NO_SLOTS);
    return 0;
}
