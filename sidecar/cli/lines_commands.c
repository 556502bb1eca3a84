#include "sidecar/cli/cli.h"

#include "core/embedded.h"
#include "knowledge/language/lines.h"
#include "knowledge/language/topics.h"
#include "pipeline/cli/output.h"

#include <stdio.h>

/* A slot that has no sample stands for itself. */
static const char *sample_of(struct arena *arena, const char *slot)
{
    const char *key = arena_printf(arena, "\n%s: ", slot);
    const char *line = strstr(embedded_text("knowledge/language/english/slot_samples.txt"), key);
    return line ? arena_copy(arena, line + strlen(key), strcspn(line + strlen(key), "\n"))
                : arena_printf(arena, "<%s>", slot);
}

static void add_wordings(struct arena *arena, const struct topic *topic, json_t *rows)
{
    LIST_OF(struct slot) slots = {0};
    FOR_EACH (slot, topic->slots) {
        const char *name = arena_copy(arena, *slot, strcspn(*slot, "?"));
        LIST_ADD(arena, slots, (struct slot){name, sample_of(arena, name)});
    }
    LIST_ADD(arena, slots, (struct slot){0});
    FOR_EACH (wording, topic->templates)
        json_array_append_new(rows, json_pack("{s:s, s:s, s:s}", "topic", topic->name, "wording", *wording,
                                              "text", line_fill(arena, *wording, slots.items)));
}

static void print_topic(struct arena *arena, const struct topic *topic, const json_t *rows, size_t first)
{
    printf("%s%s", first ? "\n" : "", toned(arena, TONE_HEADING, arena_printf(arena, "[%s]", topic->name)));
    FOR_EACH (slot, topic->slots)
        printf(" %s", *slot);
    putchar('\n');
    for (size_t i = first; i < json_array_size(rows); i++)
        puts(member_words(arena, json_array_get(rows, i), "text", AS_IS));
}

static int show(struct invocation *call)
{
    const char *wanted = text_fold(call->arena, cli_phrase(call));
    size_t length = strlen(wanted);
    AUTO_JSON json_t *rows = json_array();
    FOR_EACH (topic, *line_topics()) {
        size_t first = json_array_size(rows);
        if (topic_named(wanted)
                ? !text_equal(topic->name, wanted)
                : length && (strncmp(topic->name, wanted, length) != 0 || topic->name[length] != '.'))
            continue;
        add_wordings(call->arena, topic, rows);
        if (!call->json)
            print_topic(call->arena, topic, rows, first);
    }
    if (!json_array_size(rows))
        return no_such_topic(wanted);
    if (call->json)
        print_json(rows);
    return 0;
}

const struct cli_command lines_commands[] = {
    {"lines show", "[TOPIC]", "Preview a topic's wordings, your own too, with sample names filled in.", NULL,
     NEEDS_SETTINGS, show, .about = "What the realm says", .section = "Talking",
     .examples =
         EXAMPLES({"greeting.away", "Read one topic"}, {"greeting", "Read every topic that starts so"})},
    {0},
};
