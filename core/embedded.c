#include "core/embedded.h"

#include <assert.h>
#include <string.h>

const char *embedded_text(const char *path)
{
    const struct embedded_file *file = embedded_files;
    while (file->path && strcmp(file->path, path) != 0)
        file++;
    assert(file->path && "no such file is built in");
    return file->text;
}
