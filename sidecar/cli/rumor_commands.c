#include "core/units.h"
#include "handlers/rumor/actions.h"
#include "handlers/rumor/views.h"
#include "knowledge/people/characters.h"
#include "sidecar/cli/output.h"

#include <inttypes.h>
#include <stdio.h>

static int plant(struct invocation *call)
{
    struct character holder;
    uint64_t fact;
    TRY(character_named(call->db, call->arena, cli_shift(call), &holder));
    bool secret = call->options[OPTION_SECRET];
    TRY(db_begin(call->db));
    TRY(db_end(call->db, rumor_plant(call->db, call->arena, &holder, cli_phrase(call), secret, &fact)));
    AUTO_JSON json_t *result = json_pack("{s:I}", "fact", (json_int_t)fact);
    return print_result(call, result, "%s believes it%s. It is fact %" PRIu64 ".", holder.name,
                        secret ? ", and will tell nobody" : "", fact);
}

static int tell(struct invocation *call)
{
    struct character from, to;
    TRY(character_named(call->db, call->arena, call->arguments[0], &from));
    TRY(character_named(call->db, call->arena, call->arguments[1], &to));
    TRY(db_begin(call->db));
    int told = db_end(call->db, rumor_tell(call->db, call->arena, &call->settings, &from, &to));
    TRY(told);
    AUTO_JSON json_t *result = json_pack("{s:i}", "told", told);
    return print_result(call, result, "%s told %s %s.", from.name, to.name,
                        told ? count_words(call->arena, told, "thing") : "nothing new");
}

static int beliefs(struct invocation *call)
{
    static const struct heading headings[] = {
        {"FACT", "fact", AS_IS},     {"SURE", "confidence", AS_PERCENT},
        {"HOPS", "hops", AS_IS},     {"TOLD BY", "told_by", AS_IS},
        {"SECRET", "secret", AS_IS}, {"WRONG", "wrong", AS_IS},
        {"BELIEF", "text", AS_IS},   {0},
    };
    struct character holder, listener;
    const char *to = call->options[OPTION_TO];
    AUTO_JSON json_t *list = NULL;
    TRY(character_named(call->db, call->arena, call->arguments[0], &holder));
    if (to)
        TRY(character_named(call->db, call->arena, to, &listener));
    TRY(beliefs_list(call->db, &call->settings, persona_of(&holder), to ? persona_of(&listener) : 0,
                     WHOLE_VIEW, &list));
    return print_list(call, list, headings, to ? "Nothing to tell." : "No beliefs.");
}

static int list(struct invocation *call)
{
    static const struct heading headings[] = {
        {"FACT", "fact", AS_IS},
        {"WHEN (UTC)", "happened_at", AS_TIME},
        {"BELIEVERS", "believers", AS_IS},
        {"HOPS", "hops", AS_IS},
        {"SECRET", "secret", AS_IS},
        {"WHAT HAPPENED", "text", AS_IS},
        {0},
    };
    struct view view;
    AUTO_CATALOG struct catalog facts = {0};
    TRY(cli_view(call, 20, &view));
    TRY(rumor_list(call->db, call->options[OPTION_ALL], view, &facts));
    return print_catalog(call, &facts, headings,
                         call->options[OPTION_ALL] ? "No facts." : "Nothing is being retold.");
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

static int trace(struct invocation *call)
{
    int64_t id;
    AUTO_JSON json_t *fact = NULL;
    TRY(cli_number("a fact's id", call->arguments[0], &id));
    TRY(rumor_trace(call->db, (uint64_t)id, WHOLE_VIEW, &fact));
    print_result(call, fact, "Fact %" PRId64 "%s: %s", id,
                 json_is_true(json_object_get(fact, "secret")) ? " (secret)" : "",
                 member_words(call->arena, fact, "text", AS_IS));
    const json_t *tree = json_object_get(fact, "tree");
    for (size_t i = 0; !call->json && i < json_array_size(tree); i++)
        print_node(call, json_array_get(tree, i), "", i + 1 == json_array_size(tree));
    return 0;
}

const struct cli_command rumor_commands[] = {
    {"beliefs", "NAME", "Show what a character thinks happened.", TAKES(TO), NEEDS_SCHEMA, beliefs},
    {"rumor list", "", "List the 20 most retold facts, or with --all the newest.", TAKES(ALL) | TAKES(LIMIT),
     NEEDS_SCHEMA, list},
    {"rumor trace", "FACT", "Draw who told whom, and where the story changed.", 0, NEEDS_SCHEMA, trace},
    {"rumor plant", "NAME TEXT...", "Make a character believe something.", TAKES(SECRET), NEEDS_SCHEMA,
     plant},
    {"rumor tell", "FROM TO", "Have one character tell another all that they may.", 0, NEEDS_SCHEMA, tell},
    {0},
};
