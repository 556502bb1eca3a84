#include "core/embedded.h"

#include <assert.h>
#include <fnmatch.h>
#include <string.h>

const char *embedded_text(const char *path)
{
    const struct embedded_file *file = embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    assert(file->path && "no such file is built in");
    return file->text;
}

const struct embedded_file *embedded_next(const struct embedded_file *last, const char *pattern)
{
    for (const struct embedded_file *file = last ? last + 1 : embedded_files; file->path; file++)
        if (fnmatch(pattern, file->path, FNM_PATHNAME | FNM_EXTMATCH) == 0)
            return file;
    return NULL;
}
