#include "core/log.h"

#include "core/terminal.h"
#include "core/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <syslog.h>
#include <unistd.h>

/* JOURNAL_STREAM is inherited by programs whose output goes elsewhere, so it has to match ours. */
static bool writes_to_journal(struct arena *arena)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat stream;
    if (!journal || fstat(STDERR_FILENO, &stream) < 0)
        return false;
    return text_equal(journal,
                      arena_printf(arena, "%ju:%ju", (uintmax_t)stream.st_dev, (uintmax_t)stream.st_ino));
}

PRINTF_LIKE(3, 0) static void write_line(int priority, const char *label, const char *format, va_list values)
{
    AUTO_ARENA struct arena arena = {0};
    const char *line = text_plain(&arena, arena_vprintf(&arena, format, values));
    if (*label)
        label = terminal_paint(&arena, stderr, priority == LOG_ERR ? TONE_BAD : TONE_NOTABLE, label);
    flockfile(stderr);
    progress_clear();
    if (writes_to_journal(&arena))
        fprintf(stderr, "<%d>%s\n", priority, line);
    else
        fprintf(stderr, "hearsay: %s%s\n", label, line);
    funlockfile(stderr);
}

#define DEFINE_LOG(name, priority, label)            \
    void name(const char *format, ...)               \
    {                                                \
        va_list values;                              \
        va_start(values, format);                    \
        write_line(priority, label, format, values); \
        va_end(values);                              \
    }

DEFINE_LOG(log_error, LOG_ERR, "error: ")
DEFINE_LOG(log_warning, LOG_WARNING, "warning: ")
DEFINE_LOG(log_info, LOG_INFO, "")
