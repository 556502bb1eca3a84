#include "pool/worker/command_line.h"

#include "core/error.h"
#include "core/list.h"
#include "core/text.h"

#include <sys/stat.h>
#include <unistd.h>

#define SPACES " \t\n"

struct blank {
    const char *mark, *value;
    bool is_filled;
};

enum { BLANKS = 2 };

static bool fill_blank(const char **cursor, struct blank blanks[BLANKS], struct text *word)
{
    for (struct blank *blank = blanks; blank < blanks + BLANKS; blank++) {
        if (strncmp(*cursor, blank->mark, strlen(blank->mark)) != 0)
            continue;
        text_add(word, blank->value);
        *cursor += strlen(blank->mark);
        blank->is_filled = true;
        return true;
    }
    return false;
}

static int read_word(const char **cursor, struct blank blanks[BLANKS], struct text *word)
{
    char quote = '\0';
    while (**cursor && (quote || !strchr(SPACES, **cursor))) {
        if (fill_blank(cursor, blanks, word))
            continue;
        char c = *(*cursor)++;
        if (c == quote)
            quote = '\0';
        else if (!quote && (c == '\'' || c == '"'))
            quote = c;
        else if (c == '\\' && quote != '\'' && **cursor)
            text_add_bytes(word, (*cursor)++, 1);
        else
            text_add_bytes(word, &c, 1);
    }
    return quote ? errorf(-EBADMSG, "a %c is not closed", quote) : 0;
}

static bool is_program(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode) && access(path, X_OK) == 0;
}

static int find_program(struct arena *arena, const char *name, const char **program)
{
    *program = name;
    if (strchr(name, '/'))
        return is_program(name) ? 0 : errorf(-ENOENT, "%s is no program that this user can run", name);
    const char *path = getenv("PATH");
    char *rest = arena_strdup(arena, path ? path : "/usr/local/bin:/usr/bin:/bin");
    for (const char *folder; (folder = strsep(&rest, ":"));) {
        *program = arena_printf(arena, "%s/%s", folder, name);
        if (*folder && is_program(*program))
            return 0;
    }
    return errorf(-ENOENT, "there is no program '%s' on the PATH", name);
}

int template_fill(struct arena *arena, const char *template, const char *address, const char *identity,
                  struct command_line *line)
{
    struct blank blanks[BLANKS] = {{"{address}", address, false}, {"{identity}", identity, false}};
    LIST_OF(char *) words = {0};
    for (const char *cursor = template; *(cursor += strspn(cursor, SPACES));) {
        struct text word = {.arena = arena};
        TRY(read_word(&cursor, blanks, &word));
        LIST_ADD(arena, words, arena_strdup(arena, text_string(&word)));
    }
    if (!words.count)
        return errorf(-EBADMSG, "it names no program");
    for (size_t i = 0; i < BLANKS; i++)
        if (!blanks[i].is_filled)
            LIST_ADD(arena, words, arena_strdup(arena, blanks[i].value));
    LIST_ADD(arena, words, NULL);

    /* The link holds even when an upgrade has replaced the file, so workers match their coordinator. */
    *line = (struct command_line){"/proc/self/exe", words.items, text_equal(words.items[0], "hearsay")};
    return line->is_hearsay ? 0 : find_program(arena, words.items[0], &line->program);
}
