#include "core/units.h"
#include "knowledge/language/gaps.h"
#include "knowledge/language/genders.h"
#include "knowledge/language/lines.h"
#include "knowledge/language/topics.h"
#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"

#include <stdio.h>

/* A slot that has no sample stands for itself. */
static const char *sample_of(struct arena *arena, const char *slot)
{
    const char *key = arena_printf(arena, "\n%s: ", slot);
    const char *line = strstr(language_file(language_now(), "slot_samples.txt"), key);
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

static int no_such_language(struct arena *arena, const char *name)
{
    struct text names = {.arena = arena};
    language_list all = languages();
    FOR_EACH (language, all)
        text_addf(&names, "%s%s", names.length ? ", " : "", language->name);
    return errorf(-ESRCH, "'%s' is none of the shipped languages: %s", name, text_string(&names));
}

static int show(struct invocation *call)
{
    const char *name = cli_option(call, "language");
    if (name && !language_named(name))
        return no_such_language(call->arena, name);
    gender_note("Ada", FEMALE);
    ADDRESSING((struct addressing){name ? language_named(name) : NULL, "Brom", "Ada"});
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

/* A language that is not shipped is the realm's own translation. */
static int find_gaps(struct invocation *call, const char *name, gap_list *gaps)
{
    bool is_own = !realm_language()->is_shipped && *call->settings.text_folder &&
                  text_equal(text_key(call->arena, name), text_key(call->arena, realm_language()->name));
    if (is_own || strchr(name, '/'))
        return gaps_in_folder(call->arena, is_own ? call->settings.text_folder : name, gaps);
    if (!language_named(name))
        return no_such_language(call->arena, name);
    *gaps = gaps_in_language(call->arena, language_named(name));
    return 0;
}

static int check(struct invocation *call)
{
    static const struct column columns[] = {{"PART", "part"}, {"WHAT", "what"}, {"PROBLEM", "problem"}, {0}};
    const char *name = cli_phrase(call);
    gap_list gaps = {0};
    TRY(find_gaps(call, name, &gaps));
    AUTO_JSON json_t *rows = json_array();
    FOR_EACH (gap, gaps)
        json_array_append_new(rows, json_pack("{s:s, s:s, s:s}", "part", gap->part, "what",
                                              text_plain(call->arena, gap->what), "problem",
                                              text_plain(call->arena, gap->problem)));
    TRY(print_list(call, rows, columns, "It lacks nothing."));
    return gaps.count
               ? errorf(-ENODATA, "%s has %s", name, count_words(call->arena, (int64_t)gaps.count, "gap"))
               : 0;
}

const struct cli_command lines_commands[] = {
    {"lines show", "[TOPIC]", "Preview a topic's wordings, your own too, with sample names filled in.",
     PARAMS({"language", PARAM_TEXT, "LANGUAGE", "in this language, and not the realm's"}), NEEDS_SETTINGS,
     show, .about = "What the realm says", .section = "Talking",
     .examples =
         EXAMPLES({"greeting.away", "Read one topic"}, {"greeting", "Read every topic that starts so"})},
    {"lines check", "LANGUAGE", "List what a language, or a folder with a translation, lacks.", NULL,
     NEEDS_SETTINGS, check,
     .examples = EXAMPLES({"German", "Check a shipped language"},
                          {"/etc/hearsay/text", "Check a translation of your own"})},
    {0},
};
