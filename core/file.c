#include "core/file.h"

#include "core/error.h"
#include "core/text.h"

#include <dirent.h>
#include <iconv.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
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

static bool convert_utf16(struct arena *arena, char **bytes, size_t *length)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    size_t room = 2 * *length;
    char *converted = arena_alloc(arena, room + 1);
    char *end = converted;
    bool whole = iconv(converter, bytes, length, &end, &room) != (size_t)-1;
    iconv_close(converter);
    *bytes = converted;
    *length = (size_t)(end - converted);
    return whole;
}

static void unify_line_ends(char *text)
{
    char *end = text;
    for (; *text; text++) {
        if (*text != '\r')
            *end++ = *text;
        else if (text[1] != '\n')
            *end++ = '\n';
    }
    *end = '\0';
}

int file_read_text(struct arena *arena, const char *path, size_t limit, char **text)
{
    size_t length;
    TRY(file_read(arena, path, limit, text, &length));

    bool utf16 = strncmp(*text, "\xff\xfe", 2) == 0 || strncmp(*text, "\xfe\xff", 2) == 0;
    if ((utf16 && !convert_utf16(arena, text, &length)) || strlen(*text) != length)
        return errorf(-EBADMSG, "%s is not a text file; save it as UTF-8", path);
    while (strncmp(*text, "\xef\xbb\xbf", 3) == 0)
        *text += 3;
    unify_line_ends(*text);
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

int folder_files(struct arena *arena, const char *folder, const char *suffix, path_list *paths)
{
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    if (count < 0)
        return errorf(-EIO, "cannot read %s: %s", folder, strerror(errno));
    *paths = (path_list){0};
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name, *dot = strrchr(name, '.');
        if (*name != '.' && dot && strcasecmp(dot, suffix) == 0)
            LIST_ADD(arena, *paths, arena_printf(arena, "%s/%s", folder, name));
        free(entries[i]);
    }
    free(entries);
    return 0;
}
