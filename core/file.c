#include "core/file.h"

#include "core/error.h"
#include "core/text.h"

#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unicode/ucnv.h>
#include <unistd.h>

int file_read(struct arena *arena, const char *path, size_t limit, char **bytes, size_t *length)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return errorf(-EIO, "cannot read %s: %s", path, strerror(errno));

    enum { CHUNK = 16 * 1024 };
    struct text content = {.arena = arena};
    do
        content.length += fread(text_reserve(&content, CHUNK), 1, CHUNK, file);
    while (!feof(file) && !ferror(file) && content.length <= limit);
    int failure = ferror(file) ? errno : 0;
    fclose(file);

    if (failure)
        return errorf(-EIO, "cannot read %s: %s", path, strerror(failure));
    if (content.length > limit)
        return errorf(-EFBIG, "%s is larger than the limit of %zu KiB", path, limit / 1024);
    *bytes = content.bytes;
    *length = content.length;
    return 0;
}

/* A file with a byte order mark is in the encoding that the mark names. UTF-8 is left as it is, since a
 * conversion would hide its bad bytes from the reader, who can name their line. */
static bool decode(struct arena *arena, char **bytes, size_t *length)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t mark, size = (int32_t)*length, room = 3 * size;
    const char *encoding = ucnv_detectUnicodeSignature(*bytes, size, &mark, &status),
               *source = *bytes += mark;
    *length -= (size_t)mark;
    if (encoding && !text_equal(encoding, "UTF-8")) {
        *bytes = arena_alloc(arena, (size_t)room + 1);
        *length = (size_t)ucnv_convert("UTF-8", encoding, *bytes, room, source, size - mark, &status);
    }
    return U_SUCCESS(status);
}

int file_read_text(struct arena *arena, const char *path, size_t limit, char **text)
{
    size_t length;
    TRY(file_read(arena, path, limit, text, &length));
    if (!decode(arena, text, &length) || strlen(*text) != length)
        return errorf(-EBADMSG, "%s is not a text file; save it as UTF-8", path);
    char *end = *text;
    for (const char *c = *text; *c; c++)
        if (*c != '\r' || c[1] != '\n')
            *end++ = (char)(*c == '\r' ? '\n' : *c);
    *end = '\0';
    return 0;
}

static bool write_to_disk(const char *path, const char *bytes, size_t length)
{
    FILE *file = fopen(path, "wbxe");
    if (!file)
        return false;
    bool written = fwrite(bytes, 1, length, file) == length && fflush(file) == 0 && fsync(fileno(file)) == 0;
    return fclose(file) == 0 && written;
}

int file_write(const char *path, const char *bytes, size_t length, bool replace)
{
    struct stat existing;
    if (lstat(path, &existing) == 0) {
        if (!S_ISREG(existing.st_mode))
            return errorf(-EIO, "cannot write %s: it is not a plain file", path);
        if (!replace)
            return errorf(-EEXIST, "%s exists", path);
    }
    AUTO_ARENA struct arena arena = {0};
    const char *draft = arena_printf(&arena, "%s.%d.part", path, getpid());
    if (write_to_disk(draft, bytes, length) && rename(draft, path) == 0)
        return 0;
    int failure = errno;
    unlink(draft);
    return errorf(-EIO, "cannot write %s: %s", path, strerror(failure));
}

int folder_files(struct arena *arena, const char *folder, const char *suffix, string_list *paths)
{
    *paths = (string_list){0};
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return errorf(-EIO, "cannot read %s: %s", folder, strerror(errno));
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *dot = strrchr(name, '.');
        if (*name != '.' && dot && strcasecmp(dot, suffix) == 0)
            LIST_ADD(arena, *paths, arena_printf(arena, "%s/%s", folder, name));
        free(entries[i]);
    }
    free(entries);
    return 0;
}
