#include "sidecar/cli/completions.h"

#include "knowledge/language/traits.h"
#include "pipeline/event.h"
#include "pipeline/handler.h"
#include "sidecar/cli/help.h"

#include <stdio.h>

static void print_word(const char *context, const char *word, const char *description)
{
    printf("%s|%s|", context, word);
    for (const char *c = description; *c; c++) {
        if (*c == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*c);
    }
    putchar('\n');
}

static void print_words(const char *context, const char *const *words, size_t count)
{
    for (size_t i = 0; i < count; i++)
        print_word(context, words[i], "");
}

/* What can stand for a placeholder of the help, such as FILE. Returns false if we cannot know. */
static bool print_choices(struct arena *arena, const char *context, const char *placeholder)
{
    static const char *const states[] = {"pending", "done", "failed"};
    event_kind_list kinds = event_kinds(arena, built_in_handlers());
    if (text_equal(placeholder, "FILE") || text_equal(placeholder, "PATH"))
        print_word(context, "@file", "");
    else if (text_equal(placeholder, "DIR") || text_equal(placeholder, "FOLDER"))
        print_word(context, "@folder", "");
    else if (text_equal(placeholder, "STATE"))
        print_words(context, states, COUNT_OF(states));
    else if (text_equal(placeholder, "TRAIT"))
        print_words(context, trait_kind_names, TRAIT_KINDS);
    else if (text_equal(context, "--kind")) /* an argument KIND may be of anything */
        FOR_EACH (kind, kinds)
            print_word(context, (*kind)->name, "");
    else
        return false;
    return true;
}

static void print_options(struct arena *arena, const char *path, const struct cli_command *command)
{
    option_list options = options_of_one(arena, command);
    FOR_EACH (option, options)
        print_word(arena_printf(arena, "%s -", path), arena_printf(arena, "--%s", (*option)->name),
                   (*option)->help);
}

static void print_arguments(struct arena *arena, const char *path, const struct cli_command *command)
{
    bool repeats = false;
    char *rest = arena_strdup(arena, command->arguments);
    for (int position = 0; rest; position++) {
        char *word = strsep(&rest, " ");
        repeats |= strstr(word, "...") != NULL;
        word += *word == '[';
        print_choices(arena,
                      repeats ? arena_printf(arena, "%s #*", path)
                              : arena_printf(arena, "%s #%d", path, position),
                      strsep(&word, ".]"));
    }
}

/* The nouns and verbs below `root`; and unless they are only named there, what each command takes. */
static void print_tree(const struct invocation *call, const char *root, bool names_only)
{
    struct arena *arena = call->arena;
    noun_list nouns = all_nouns(call);
    FOR_EACH (noun, nouns) {
        const char *noun_path = arena_printf(arena, "%s %s", root, noun->name);
        print_word(arena_printf(arena, "%s #0", root), noun->name, noun->help);
        const struct cli_command *without_verb = NULL;
        cli_command_list commands = commands_of(call, noun->name);
        FOR_EACH (command, commands) {
            const char *path = arena_printf(arena, "%s %s", root, (*command)->name);
            if (verb_of(*command))
                print_word(arena_printf(arena, "%s #0", noun_path), verb_of(*command), (*command)->summary);
            if (names_only)
                continue;
            print_arguments(arena, path, *command);
            if (verb_of(*command))
                print_options(arena, path, *command);
            else
                without_verb = *command;
        }
        print_options(arena, noun_path, without_verb);
    }
}

int print_completions(struct invocation *call)
{
    print_options(call->arena, "hearsay", NULL);
    print_tree(call, "hearsay", false);
    print_tree(call, "hearsay help", true);
    option_list options = options_of(call->arena, commands_of(call, NULL));
    FOR_EACH (option, options) {
        const char *context = arena_printf(call->arena, "--%s", (*option)->name);
        if ((*option)->shown && !print_choices(call->arena, context, (*option)->shown))
            print_word(context, "", "");
    }
    return 0;
}
