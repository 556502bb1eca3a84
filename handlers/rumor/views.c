#include "handlers/rumor/views.h"

#include "handlers/rumor/belief.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/discretion.h"
#include "knowledge/people/registry.h"

#include <inttypes.h>
#include <stdio.h>

static json_t *fact_json(struct arena *arena, const struct fact *fact, const struct story *story)
{
    return json_pack("{s:I, s:s, s:s, s:b, s:o}", "fact", (json_int_t)fact->id, "kind", fact->kind->name,
                     "text", fact_words(arena, fact, story), "secret", fact->secret, "happened_at",
                     json_time(clock_to_datetime(fact->at).text));
}

static json_t *changes_between(const struct story *before, const struct story *after)
{
    json_t *changes = json_array();
    if (before->number != after->number)
        json_array_append_new(changes, json_string("number"));
    if (!text_equal(before->place, after->place))
        json_array_append_new(changes, json_string("place"));
    if (!text_equal(before->doer.name, after->doer.name))
        json_array_append_new(changes, json_string("culprit"));
    return changes;
}

static int names_in(struct db *db, struct arena *arena, belief_list beliefs, struct map *names)
{
    id_list personas = {0};
    FOR_EACH (belief, beliefs) {
        LIST_ADD(arena, personas, belief->holder);
        FOR_EACH (earlier, belief->lineage)
            LIST_ADD(arena, personas, *earlier);
    }
    return registry_names(db, arena, personas, names);
}

static json_t *belief_json(struct arena *arena, const struct belief *belief, const struct map *names)
{
    const char *teller = belief->lineage.count ? map_get(names, KEY(LIST_LAST(belief->lineage))) : NULL;
    json_t *json = fact_json(arena, &belief->fact, &belief->story);
    json_object_update_new(json, json_pack("{s:f, s:i, s:s?, s:o}", "confidence", belief->confidence, "hops",
                                           belief->hops, "told_by", teller, "wrong",
                                           changes_between(&belief->fact.story, &belief->story)));
    return json;
}

static int beliefs_list(const struct asking *asking, json_t **list)
{
    struct db *db = asking->db;
    struct view view = asking->view;
    struct character to = {0};
    if (given_text(asking->given, "to") && !view.is_public)
        TRY(character_named(db, asking->arena, given_text(asking->given, "to"), &to));
    uint64_t holder = persona_of(asking->who), listener = persona_of(&to);

    AUTO_ARENA struct arena arena = {0};
    belief_list beliefs;
    struct map names;
    int holder_left = registry_has_left(db, &arena, holder);
    TRY(holder_left);
    int listener_left = listener ? registry_has_left(db, &arena, listener) : 0;
    TRY(listener_left);
    TRY(beliefs_of(db, &arena, (id_list){&holder, !holder_left, 1}, &beliefs));
    TRY(names_in(db, &arena, beliefs, &names));
    *list = json_array();
    if (listener) {
        struct sayable sayable = may_say(&arena, asking->settings, beliefs, holder,
                                         (struct company){.alone = listener_left ? 0 : listener});
        FOR_EACH (belief, sayable.beliefs)
            json_array_append_new(*list, belief_json(&arena, *belief, &names));
    } else {
        FOR_EACH (belief, beliefs)
            if (!view.is_public || !belief->fact.secret)
                json_array_append_new(*list, belief_json(&arena, belief, &names));
    }
    view_cut(view, *list);
    return 0;
}

/* A fact that was never retold has only its few witnesses to count. */
static int describe(const struct catalog *catalog, id_list ids, json_t **list)
{
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(
        catalog->db, &arena, &rows,
        "SELECT COALESCE(believers, (SELECT COUNT(*) FROM hearsay_beliefs b WHERE b.fact_id = f.id)), s.hops, " FACT_COLUMNS
        " FROM hearsay_facts f LEFT JOIN hearsay_spread s ON s.fact_id = f.id WHERE f.id IN (?) ORDER BY FIELD(f.id, ?)",
        ids, ids));
    *list = json_array();
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 2);
        json_t *json = fact_json(&arena, &fact, &fact.story);
        json_object_set_new(json, "believers", json_integer(row_int(row, 0)));
        json_object_set_new(json, "hops", json_integer(row_int(row, 1)));
        json_array_append_new(*list, json);
    }
    return 0;
}

/* What is really going round about a character, and what is wrongly laid on them, each as it is told furthest
 * from its witness. */
static int rumors_about(const struct asking *asking, json_t **list)
{
    enum { CONSIDERED = 200 };
    uint64_t persona = persona_of(asking->who);
    struct rows rows;
    TRY(db_query(
        asking->db, asking->arena, &rows,
        "SELECT believers, b.doer_persona, b.doer, b.place, b.number, " FACT_COLUMNS " FROM ("
        "(SELECT id FROM hearsay_facts FORCE INDEX (by_doer) WHERE doer_persona = ? ORDER BY happened_at DESC LIMIT ?)"
        " UNION (SELECT id FROM hearsay_facts FORCE INDEX (by_object) WHERE object_persona = ? ORDER BY happened_at DESC LIMIT ?)"
        " UNION (SELECT fact_id FROM hearsay_beliefs FORCE INDEX (by_doer) WHERE doer_persona = ? LIMIT ?)) AS about"
        " STRAIGHT_JOIN hearsay_spread s ON s.fact_id = about.id STRAIGHT_JOIN hearsay_facts f ON f.id = about.id"
        " STRAIGHT_JOIN hearsay_beliefs b ON b.fact_id = f.id AND b.holder = (SELECT holder FROM hearsay_beliefs far FORCE INDEX (by_fact)"
        " WHERE far.fact_id = f.id ORDER BY far.fact_id DESC, far.hops DESC, holder DESC LIMIT 1)"
        " WHERE NOT f.secret ORDER BY hearers DESC, f.id DESC LIMIT ? OFFSET ?",
        persona, (int)CONSIDERED, persona, (int)CONSIDERED, persona, (int)CONSIDERED, asking->view.limit,
        asking->view.offset));
    *list = json_array();
    FOR_EACH (row, rows) {
        struct fact fact = fact_from_row(row, 5);
        struct story told = {row_text(row, 2) ? (struct named){row_uint(row, 1), row_text(row, 2)}
                                              : fact.story.doer,
                             row_text(row, 3) ? row_text(row, 3) : fact.story.place,
                             row_text(row, 4) ? row_int(row, 4) : fact.story.number};
        json_t *json = fact_json(asking->arena, &fact, &told);
        json_object_update_new(json, json_pack("{s:I, s:o}", "believers", (json_int_t)row_int(row, 0),
                                               "wrong", changes_between(&fact.story, &told)));
        json_array_append_new(*list, json);
    }
    return 0;
}

static int rumor_list(const struct asking *asking, struct catalog *catalog)
{
    struct view view = asking->view;
    bool all = given_text(asking->given, "all");
    *catalog = (struct catalog){.db = asking->db, .describe = describe};
    return catalog_find(
        catalog,
        all ? "SELECT id FROM hearsay_facts FORCE INDEX (PRIMARY) WHERE NOT (? AND secret) ORDER BY id DESC LIMIT ? OFFSET ?"
            : "SELECT fact_id FROM hearsay_spread FORCE INDEX (by_hearers) WHERE NOT (? AND secret)"
              " ORDER BY hearers DESC, fact_id DESC LIMIT ? OFFSET ?",
        view.is_public, view.limit, view.offset);
}

/* The tree is made of the beliefs' lineages, so it reaches the witness even through someone who has since
 * forgotten the story or heard it better. Such a node has no belief. */
struct node {
    uint64_t persona;
    const struct belief *belief;
    LIST_OF(struct node *) told;
};

static struct node *child_of(struct arena *arena, struct node *parent, uint64_t persona)
{
    FOR_EACH (child, parent->told)
        if ((*child)->persona == persona)
            return *child;
    LIST_ADD(arena, parent->told, ARENA_NEW(arena, struct node));
    LIST_LAST(parent->told)->persona = persona;
    return LIST_LAST(parent->told);
}

static json_t *branches_json(struct arena *arena, const struct node *parent, const struct story *last_known,
                             const struct map *names)
{
    json_t *branches = json_array();
    FOR_EACH (item, parent->told) {
        const struct belief *belief = (*item)->belief;
        const struct story *story = belief ? &belief->story : last_known;
        json_array_append_new(branches, json_pack("{s:s?, s:o?, s:o?, s:s?, s:I, s:o, s:o}", "name",
                                                  map_get(names, KEY((*item)->persona)), "confidence",
                                                  belief ? json_real(belief->confidence) : NULL, "hops",
                                                  belief ? json_integer(belief->hops) : NULL, "text",
                                                  belief ? fact_words(arena, &belief->fact, story) : NULL,
                                                  "zone", (json_int_t)(belief ? belief->heard_in : 0),
                                                  "changed", changes_between(last_known, story), "told",
                                                  branches_json(arena, *item, story, names)));
    }
    return branches;
}

static int rumor_trace(const struct asking *asking, json_t **trace)
{
    struct db *db = asking->db;
    struct view view = asking->view;
    uint64_t fact_id = (uint64_t)given_number(asking->given, "id");
    AUTO_ARENA struct arena arena = {0};
    struct rows rows;
    TRY(db_query(db, &arena, &rows,
                 "SELECT " FACT_COLUMNS " FROM hearsay_facts f WHERE f.id = ? AND NOT (? AND secret)",
                 fact_id, view.is_public));
    if (!rows.count)
        return errorf(-ESRCH, "there is no fact %" PRIu64, fact_id);
    struct fact fact = fact_from_row(rows.items, 0);

    belief_list beliefs;
    struct map names;
    TRY(beliefs_about(db, &arena, fact_id, &beliefs));
    TRY(names_in(db, &arena, beliefs, &names));
    struct node root = {0};
    FOR_EACH (belief, beliefs) {
        struct node *teller = &root;
        /* A whisperer is in the lineage but no hop, and holds no belief. */
        for (size_t i = belief->lineage.count - MIN((size_t)belief->hops, belief->lineage.count);
             i < belief->lineage.count; i++)
            teller = child_of(&arena, teller, belief->lineage.items[i]);
        child_of(&arena, teller, belief->holder)->belief = belief;
    }
    *trace = fact_json(&arena, &fact, &fact.story);
    json_object_set_new(*trace, "tree", branches_json(&arena, &root, &fact.story, &names));
    return 0;
}

static void print_node(const struct invocation *call, const json_t *node, const char *indent, bool is_last)
{
    struct arena *arena = call->arena;
    const json_t *confidence = json_object_get(node, "confidence"), *told = json_object_get(node, "told");
    printf("%s%s %s", indent, is_last ? "└─" : "├─",
           json_is_null(json_object_get(node, "name")) ? "(someone now gone)"
                                                       : member_words(arena, node, "name", AS_IS));
    if (json_is_null(confidence))
        puts(", who has since forgotten it or heard it better");
    else if (!member_number(node, "hops"))
        puts(", first hand");
    else
        printf(", %s%s\n", member_words(arena, node, "confidence", AS_PERCENT),
               json_number_value(confidence) < (double)call->settings.rumor_floor_percent / 100
                   ? ", too unsure to repeat it"
                   : "");

    indent = arena_printf(arena, "%s%s", indent, is_last ? "   " : "│  ");
    if (json_array_size(json_object_get(node, "changed")))
        printf("%s%s the %s changed: %s\n", indent, json_array_size(told) ? "│" : " ",
               member_words(arena, node, "changed", AS_IS), member_words(arena, node, "text", AS_IS));
    for (size_t i = 0; i < json_array_size(told); i++)
        print_node(call, json_array_get(told, i), indent, i + 1 == json_array_size(told));
}

static int print_trace(const struct invocation *call, json_t *fact)
{
    printf("Fact %" PRId64 "%s: %s\n", member_number(fact, "fact"),
           json_is_true(json_object_get(fact, "secret")) ? " (secret)" : "",
           member_words(call->arena, fact, "text", AS_IS));
    const json_t *tree = json_object_get(fact, "tree");
    for (size_t i = 0; i < json_array_size(tree); i++)
        print_node(call, json_array_get(tree, i), "", i + 1 == json_array_size(tree));
    return 0;
}

const struct lookup rumor_lookups[] = {
    {"beliefs", "Show what a character thinks happened.", ON_COMMAND_LINE | ON_SITE,
     PARAMS(CHARACTER_ARGUMENT,
            {"to", PARAM_TEXT, "NAME", "only what they may say to this character, in private"}),
     .run = beliefs_list,
     .columns =
         TABLE_COLUMNS({"FACT", "fact"}, {"SURE", "confidence", AS_PERCENT}, {"HOPS", "hops"},
                       {"TOLD BY", "told_by"}, {"SECRET", "secret"}, {"WRONG", "wrong"}, {"BELIEF", "text"}),
     .if_empty = "No beliefs.", .about = "What a character thinks happened", .section = "Characters",
     .examples = EXAMPLES({"Brom", "Show all that Brom believes, and who told him"},
                          {"Brom --to Ada", "Only what he may tell Ada"})},
    {"rumor list", "List the 20 most retold facts, or with --all the newest.", ON_COMMAND_LINE | ON_SITE,
     PARAMS(ALL_OPTION), .usual_limit = 20, .list = rumor_list,
     .columns =
         TABLE_COLUMNS({"FACT", "fact"}, {"WHEN (UTC)", "happened_at", AS_TIME}, {"BELIEVERS", "believers"},
                       {"HOPS", "hops"}, {"SECRET", "secret"}, {"WHAT HAPPENED", "text"}),
     .if_empty = "Nothing is being retold.", .verb = "rumors", .tell = tell_rumors, .question = "news",
     .answer = answer_news, .about = "Stories going round", .section = "Characters",
     .examples = EXAMPLES({"--limit 5", "Show the five most retold stories"})},
    {"rumor about", "What is said about a character.", ON_SITE, PARAMS(CHARACTER_ARGUMENT),
     .run = rumors_about},
    {"rumor trace", "Draw who told whom, and where the story changed.", ON_COMMAND_LINE | ON_SITE,
     PARAMS({"id", PARAM_NUMBER, "FACT"}), .run = rumor_trace, .print = print_trace, .question = "source",
     .answer = answer_source, .examples = EXAMPLES({"87", "Draw how fact 87 spread"})},
    {0},
};
