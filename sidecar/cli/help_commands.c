#include "pipeline/cli/output.h"
#include "sidecar/cli/cli.h"
#include "sidecar/cli/completions.h"
#include "sidecar/cli/man_page.h"
#include "sidecar/cli/parse.h"

enum { PAGE_WIDTH = 80, INDENT = 2, NOUN_WIDTH = 11, OPTION_WIDTH = 18 };

/* Goes on from `column`, and continues each further line at `margin`. What is in [brackets] stays together.
 */
static void print_wrapped(const char *text, size_t column, size_t margin)
{
    for (bool is_first = true; *text; is_first = false) {
        size_t length = *text == '[' ? strcspn(text, "]") : 0;
        length += strcspn(text + length, " ");
        if (!is_first && column + 1 + length > PAGE_WIDTH) {
            printf("\n%*s", (int)margin, "");
            column = margin;
        } else if (!is_first) {
            putchar(' ');
            column++;
        }
        printf("%.*s", (int)length, text);
        column += length;
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

static void print_term(const char *term, size_t width, const char *meaning)
{
    printf("%*s%-*s", INDENT, "", (int)width, term);
    if (strlen(term) >= width)
        printf("\n%*s", (int)(INDENT + width), "");
    print_wrapped(meaning, INDENT + width, INDENT + width);
}

static void print_heading(struct arena *arena, const char *title)
{
    printf("\n%s\n", toned(arena, TONE_HEADING, arena_printf(arena, "%s:", title)));
}

static void print_overview(const struct invocation *call)
{
    struct arena *arena = call->arena;
    printf("%s hearsay [--config FILE] COMMAND [--json]\n", toned(arena, TONE_HEADING, "Usage:"));
    noun_list nouns = all_nouns(call);
    FOR_EACH (noun, nouns) {
        if (noun->section)
            print_heading(arena, noun->section);
        struct text verbs = {.arena = arena};
        cli_command_list commands = commands_of(call, noun->name);
        FOR_EACH (command, commands)
            if (verb_of(*command))
                text_addf(&verbs, "%s%s", verbs.length ? ", " : ": ", verb_of(*command));
        print_term(noun->name, NOUN_WIDTH, arena_printf(arena, "%s%s", noun->help, text_string(&verbs)));
    }
    puts("\n`hearsay COMMAND --help` has examples, and `man hearsay` has everything.\n"
         "Exit status: 0 done, 1 failed or refused, 2 wrong usage.");
}

static void print_options(struct arena *arena, cli_command_list commands)
{
    print_heading(arena, "Options");
    option_list options = options_of(arena, commands);
    FOR_EACH (option, options)
        if (!text_equal((*option)->name, "help") && !text_equal((*option)->name, "version"))
            print_term(spelling_of(arena, *option), OPTION_WIDTH, (*option)->help);
}

static void print_details(struct arena *arena, cli_command_list commands)
{
    puts(toned(arena, TONE_HEADING, "Usage:"));
    FOR_EACH (command, commands) {
        size_t column = (size_t)printf("%*shearsay ", INDENT, "");
        print_wrapped(usage_of(arena, *command), column, column + strlen((*command)->name) + 1);
        print_term("", 2 * (size_t)INDENT, (*command)->summary);
    }
    print_options(arena, commands);
    print_heading(arena, "Examples");
    FOR_EACH (command, commands) {
        FOR_EACH_UNTIL (example, (*command)->examples, rest) {
            printf("%*s%s\n", INDENT, "", example_line(arena, *command, example));
            print_term("", 2 * (size_t)INDENT, example->help);
        }
    }
}

static json_t *describe(struct arena *arena, const struct cli_command *command)
{
    json_t *lines = json_array();
    FOR_EACH_UNTIL (example, command->examples, rest)
        json_array_append_new(lines, json_pack("{s:s, s:s}", "line", example_line(arena, command, example),
                                               "help", example->help));
    return json_pack("{s:s, s:s, s:s, s:o}", "command", command->name, "usage", usage_of(arena, command),
                     "summary", command->summary, "examples", lines);
}

static int help(struct invocation *call)
{
    cli_command_list commands;
    TRY(parse_topic(call, &commands));
    if (call->json) {
        AUTO_JSON json_t *list = json_array();
        FOR_EACH (command, commands)
            json_array_append_new(list, describe(call->arena, *command));
        print_json(list);
    } else if (call->argument_count) {
        print_details(call->arena, commands);
    } else {
        print_overview(call);
    }
    return 0;
}

static int version(struct invocation *call)
{
    AUTO_JSON json_t *result = json_pack("{s:s}", "version", HEARSAY_VERSION);
    return print_result(call, result, "hearsay " HEARSAY_VERSION);
}

const struct cli_command help_commands[] = {
    {"help", "[COMMAND...]", "List the commands, or show one with its examples.", NULL, NEEDS_NOTHING, help,
     .about = "A command's options and examples", .section = "About",
     .examples = EXAMPLES({"city", "Show all the city commands"}, {"city restore", "Show one of them"})},
    {"version", "", "Show the version.", NULL, NEEDS_NOTHING, version, .about = "The version",
     .section = "About", .examples = EXAMPLES({"", "Quote it in a bug report"})},
    {0},
};

const struct cli_command hidden_commands[] = {
    {"generate man", "", "Print the reference sections of the man page.", NULL, NEEDS_NOTHING,
     print_man_sections},
    {"generate completions", "", "Print the table that the shell completions read.", NULL, NEEDS_NOTHING,
     print_completions},
    {0},
};
