#include "core/ini_file.h"

#include "core/error.h"
#include "core/file.h"
#include "core/text.h"

#include <ctype.h>
#include <ini.h>

enum { LARGEST_FILE = 256 * 1024, LONGEST_LINE = 4096, MOST_ENTRIES = 2000 };

struct reading {
    struct arena *arena;
    char *rest;
    const char *path;
    int line;
    int outcome;
    ini_entries *entries;
};

static bool starts_comment(const char *text)
{
    return *text == '#' || *text == ';';
}

/* inih would silently drop text that follows a [section]. */
static bool has_text_after_heading(const char *line)
{
    const char *close = line[strspn(line, " \t")] == '[' ? strchr(line, ']') : NULL;
    const char *after = close ? close + 1 + strspn(close + 1, " \t\xc2\xa0") : "";
    return *after && !starts_comment(after);
}

static char *next_line(char *buffer, int size, void *context)
{
    struct reading *reading = context;
    if (!reading->rest || reading->outcome < 0)
        return NULL;
    reading->line++;
    const char *line = strsep(&reading->rest, "\n");
    size_t length = strlen(line);
    if (length > LONGEST_LINE || length >= (size_t)size) {
        reading->outcome = errorf(-EBADMSG, "the line is longer than %d bytes", LONGEST_LINE);
        return NULL;
    }
    if (has_text_after_heading(line)) {
        reading->outcome = errorf(-EBADMSG, "a [section] stands on a line of its own");
        return NULL;
    }
    return memcpy(buffer, line, length + 1);
}

/* Outside quotes a comment needs a space before it, since connections and passwords hold ; and #. */
static int unwrap_value(char *raw, const char **value)
{
    if (*raw == '"' || *raw == '\'' || *raw == '`') {
        for (char *close = raw; (close = strchr(close + 1, *raw));) {
            const char *after = close + 1 + strspn(close + 1, " \t");
            if (!*after || starts_comment(after)) {
                *close = '\0';
                *value = raw + 1;
                return 0;
            }
        }
        return errorf(-EBADMSG, "the value starts with a quote but does not end with one");
    }
    char *end = raw;
    while (*end && !(starts_comment(end) && (end == raw || isspace((unsigned char)end[-1]))))
        end++;
    *end = '\0';
    *value = text_trim(raw);
    return 0;
}

static int add_entry(struct reading *reading, const char *section, const char *key, const char *raw)
{
    struct arena *arena = reading->arena;
    section = text_trim(arena_strdup(arena, section));
    struct ini_entry entry = {
        .name =
            arena_printf(arena, "%s%s%s", section, *section ? "." : "", text_trim(arena_strdup(arena, key))),
        .where = arena_printf(arena, "%s:%d", reading->path, reading->line),
    };
    if (!raw || strchr(key, ';'))
        return errorf(-EBADMSG, "expected [section] or key = value");
    if (reading->entries->count == MOST_ENTRIES)
        return errorf(-EBADMSG, "the file has more than %d settings", MOST_ENTRIES);
    TRY(unwrap_value(text_trim(arena_strdup(arena, raw)), &entry.value));
    FOR_EACH (earlier, *reading->entries)
        if (strcasecmp(earlier->name, entry.name) == 0 && !text_equal(earlier->value, entry.value))
            return errorf(-EBADMSG, "%s already has another value at %s", entry.name, earlier->where);
    LIST_ADD(arena, *reading->entries, entry);
    return 0;
}

static int take_entry(void *context, const char *section, const char *key, const char *raw)
{
    struct reading *reading = context;
    reading->outcome = add_entry(reading, section, key, raw);
    return reading->outcome >= 0;
}

int ini_file_read(struct arena *arena, const char *path, ini_entries *entries)
{
    *entries = (ini_entries){0};
    struct reading reading = {.arena = arena, .path = path, .entries = entries};
    TRY(file_read_text(arena, path, LARGEST_FILE, &reading.rest));

    ini_use_stack = true;
    ini_max_line = LONGEST_LINE + 1;
    ini_allow_multiline = false;
    ini_allow_inline_comments = false;
    ini_stop_on_first_error = true;
    int bad_line = ini_parse_stream(next_line, &reading, take_entry, &reading);

    if (reading.outcome < 0)
        return errorf(reading.outcome, "%s:%d: %s", path, reading.line, error_message());
    if (bad_line)
        return errorf(-EBADMSG, "%s:%d: expected [section] or key = value", path, bad_line);
    return 0;
}
