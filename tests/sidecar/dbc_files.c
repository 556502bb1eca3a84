#include "tests/sidecar/dbc_files.h"

#include <endian.h>

static void add_word(struct text *file, uint32_t word)
{
    word = htole32(word);
    text_add_bytes(file, (const char *)&word, sizeof word);
}

struct text dbc_of(uint32_t width, uint32_t name_field, const struct record *records, uint32_t count)
{
    struct text file = {.arena = &test_arena}, body = file, strings = file;
    text_add_bytes(&strings, "", 1);
    for (const struct record *record = records; record < records + count; record++) {
        for (uint32_t i = 0; i < width; i++)
            add_word(&body, record->name && i == name_field ? (uint32_t)strings.length : record->fields[i]);
        if (record->name)
            text_add_bytes(&strings, record->name, strlen(record->name) + 1);
    }
    text_add(&file, "WDBC");
    const uint32_t header[] = {count, width, 4 * width, (uint32_t)strings.length};
    for (size_t i = 0; i < COUNT_OF(header); i++)
        add_word(&file, header[i]);
    text_add_bytes(&file, body.bytes, body.length);
    text_add_bytes(&file, strings.bytes, strings.length);
    return file;
}
