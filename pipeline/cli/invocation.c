#include "pipeline/cli/invocation.h"

#include "pipeline/control.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

const char *cli_option(const struct invocation *call, const char *name)
{
    return given_text(call->options, name);
}

int cli_batch(struct invocation *call, struct batch *batch)
{
    *batch = (struct batch){call->db, call->arena, &call->settings};
    return control_now(call->db, &batch->now);
}

int cli_number(const char *what, const char *text, int64_t *number)
{
    if (!text_to_integer(text, number) || *number < 1)
        return errorf(-EINVAL, "%s must be a whole number above 0, not '%s'", what, text);
    return 0;
}

int cli_option_number(const struct invocation *call, const char *option, int64_t *number)
{
    const char *name = arena_printf(call->arena, "--%s", option);
    return cli_option(call, option) ? cli_number(name, cli_option(call, option), number) : 0;
}

int cli_view(const struct invocation *call, int64_t usual, struct view *view)
{
    *view = ADMIN_VIEW(usual);
    return cli_option_number(call, "limit", &view->limit);
}

const char *cli_shift(struct invocation *call)
{
    call->argument_count--;
    return *call->arguments++;
}

const char *cli_phrase(const struct invocation *call)
{
    struct text phrase = {.arena = call->arena};
    for (size_t i = 0; i < call->argument_count; i++)
        text_addf(&phrase, "%s%s", i ? " " : "", call->arguments[i]);
    return text_string(&phrase);
}

int cli_confirm(const struct invocation *call)
{
    if (cli_option(call, "yes"))
        return 0;
    if (!isatty(STDIN_FILENO))
        return errorf(-ECANCELED,
                      "nothing was changed: there is no terminal to ask on; add --yes to go ahead");
    char *answer = NULL;
    fputs("\nGo ahead? [y/N] ", stderr);
    /* A whole line, so that none of it is left over to answer the next question. */
    const char *word = getline(&answer, &(size_t){0}, stdin) > 0 ? text_trim(answer) : "";
    bool agrees = strcasecmp(word, "y") == 0 || strcasecmp(word, "yes") == 0;
    free(answer);
    return agrees ? 0 : errorf(-ECANCELED, "nothing was changed");
}
