#include "knowledge/world/dbc.h"

#include "core/error.h"
#include "core/file.h"
#include "core/text.h"

#include <endian.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEADER_BYTES = 20, LANGUAGES = 16, LARGEST_FILE = 16 * 1024 * 1024 };

/* Bytes. Every record may point at one and the same string, and each gets a copy. */
enum { LONGEST_NAME = 400 };

static uint32_t word_at(const unsigned char *bytes, size_t index)
{
    uint32_t word;
    memcpy(&word, bytes + 4 * index, sizeof word);
    return le32toh(word);
}

static int dbc_of_bytes(const char *file, size_t length, const char *path, uint32_t width, struct dbc *dbc)
{
    const unsigned char *bytes = (const unsigned char *)file;
    if (length < HEADER_BYTES || memcmp(bytes, "WDBC", 4) != 0)
        return errorf(-EBADMSG, "%s is damaged: it does not begin like a DBC file", path);
    if (word_at(bytes, 2) != width || word_at(bytes, 3) != 4 * width)
        return errorf(-EBADMSG, "%s is damaged, or not of version 3.3.5a: it should have %u fields", path,
                      width);

    *dbc = (struct dbc){.path = path,
                        .records = bytes + HEADER_BYTES,
                        .count = word_at(bytes, 1),
                        .width = width,
                        .string_bytes = word_at(bytes, 4)};
    uint64_t record_bytes = (uint64_t)dbc->count * 4 * width;
    if (HEADER_BYTES + record_bytes + dbc->string_bytes != length || (dbc->string_bytes && file[length - 1]))
        return errorf(-EBADMSG, "%s is damaged: its size does not agree with its header", path);
    dbc->strings = file + HEADER_BYTES + record_bytes;
    return 0;
}

int dbc_read(struct arena *arena, const char *path, uint32_t width, struct dbc *dbc)
{
    char *file;
    size_t length;
    TRY(file_read(arena, path, LARGEST_FILE, &file, &length));
    return dbc_of_bytes(file, length, path, width, dbc);
}

uint32_t dbc_uint(const struct dbc *dbc, uint32_t record, uint32_t field)
{
    return word_at(dbc->records, (size_t)record * dbc->width + field);
}

float dbc_float(const struct dbc *dbc, uint32_t record, uint32_t field)
{
    union {
        uint32_t bits;
        float number;
    } value = {dbc_uint(dbc, record, field)};
    return value.number;
}

static int first_name(const struct dbc *dbc, uint32_t record, uint32_t field, uint32_t languages,
                      const char **name)
{
    *name = "";
    for (uint32_t language = 0; language < languages && !**name; language++) {
        uint32_t offset = dbc_uint(dbc, record, field + language);
        if (offset >= dbc->string_bytes || strnlen(dbc->strings + offset, LONGEST_NAME + 1) > LONGEST_NAME ||
            !text_is_utf8(dbc->strings + offset))
            return errorf(-EBADMSG, "%s is damaged: record %u has no readable name", dbc->path, record);
        *name = dbc->strings + offset;
    }
    return 0;
}

int dbc_name(struct arena *arena, const struct dbc *dbc, uint32_t record, uint32_t field, const char **name)
{
    TRY(first_name(dbc, record, field, LANGUAGES, name));
    *name = text_trim(arena_strdup(arena, *name));
    return 0;
}

int dbc_read_if_there(struct arena *arena, const char *data_dir, const char *name, uint32_t width,
                      struct dbc *dbc)
{
    const char *path = arena_printf(arena, "%s/dbc/%s.dbc", data_dir, name);
    *dbc = (struct dbc){0};
    return *data_dir && access(path, F_OK) == 0 ? dbc_read(arena, path, width, dbc) : 0;
}

/* The pages that have been read are given back as it goes. */
static int pick_names(struct arena *arena, char *file, size_t length, const struct dbc *dbc,
                      struct dbc_names where, const id_list *ids, dbc_name_list *names)
{
    enum { RECORDS_HELD = 2048 };
    for (uint32_t record = 0; record < dbc->count; record++) {
        const char *name = "";
        if (!ids || sorted_ids_have(*ids, dbc_uint(dbc, record, 0)))
            TRY(first_name(dbc, record, where.field, where.is_one_language ? 1 : LANGUAGES, &name));
        if (*name)
            LIST_ADD(arena, *names,
                     (struct dbc_name){dbc_uint(dbc, record, 0), text_trim(arena_strdup(arena, name))});
        if (record % RECORDS_HELD == 0)
            madvise(file, length, MADV_DONTNEED);
    }
    return 0;
}

int dbc_pick_names(struct arena *arena, const char *data_dir, struct dbc_names where, const id_list *ids,
                   dbc_name_list *names)
{
    const char *path = arena_printf(arena, "%s/dbc/%s.dbc", data_dir, where.name);
    struct stat status;
    if (!*data_dir || stat(path, &status) < 0)
        return 0;
    size_t length = (size_t)status.st_size;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char *file =
        descriptor < 0 ? MAP_FAILED : mmap(NULL, MAX(length, 1U), PROT_READ, MAP_PRIVATE, descriptor, 0);
    int r = file == MAP_FAILED ? errorf(-EIO, "cannot read %s: %s", path, strerror(errno)) : 0;
    if (descriptor >= 0)
        close(descriptor);
    TRY(r);
    struct dbc dbc;
    r = dbc_of_bytes(file, length, path, where.width, &dbc);
    r = r < 0 ? r : pick_names(arena, file, length, &dbc, where, ids, names);
    munmap(file, MAX(length, 1U));
    return r;
}
