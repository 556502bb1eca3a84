/* A city's baseline: as a whole file, and as a body under a header whose checksum is right. */
#include "handlers/city/attachments.h"
#include "handlers/city/baseline_file.h"
#include "tests/fuzz/fuzz.h"

#include <inttypes.h>
#include <xxhash.h>

static void check_table(const struct table *table)
{
    EXPECT(table->columns.count);
    FOR_EACH (row, table->rows) {
        row_fingerprint(table, row, false);
        for (size_t i = 0; i < table->columns.count; i++) {
            AUTO_ARENA struct arena arena = {0};
            AUTO_JSON json_t *shown = cell_json(&arena, &table->columns.items[i], row->cells[i]);
            EXPECT(shown && cells_equal(&table->columns.items[i], row->cells[i], row->cells[i]));
        }
    }
}

/* A restore writes to each table that the file names. */
static void check_side_table(struct arena *arena, const struct table *table)
{
    check_table(table);
    const struct attachment *attachment = attachments;
    while (attachment->table && !text_equal(attachment->table, table->name))
        attachment++;
    EXPECT(attachment->table || text_equal(table->name, WAYPOINT_TABLE));
    FOR_EACH (row, table->rows)
        EXPECT(!attachment->table || attachment_spawns(attachment, table, row).count <= MOST_ENDS);
    if (text_equal(table->name, ADDON_TABLE))
        EXPECT(paths_of(arena, table).count <= table->rows.count);
}

static void check_file(struct arena *arena, struct cell file)
{
    struct baseline baseline, again;
    if (is_refusal(baseline_decode(arena, file, &baseline)))
        return;
    holder_list residents;
    EXPECT(text_equal(baseline.spawns.name, SPAWN_TABLE) &&
           holders_of(arena, &baseline.spawns, &residents) == 0);
    check_table(&baseline.spawns);
    FOR_EACH (table, baseline.side_tables)
        check_side_table(arena, table);

    /* What was imported can be exported, and imported elsewhere. */
    struct cell first, second;
    EXPECT(baseline_encode(arena, &baseline, &first) == 0 && baseline_decode(arena, first, &again) == 0);
    EXPECT(again.taken_at == baseline.taken_at && baseline_encode(arena, &again, &second) == 0);
    EXPECT(text_equal(first.text, second.text));
}

void fuzz_begin(void)
{
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    check_file(arena, (struct cell){bytes, length});

    XXH128_hash_t sum = XXH3_128bits(bytes, length);
    struct text file = {.arena = arena};
    text_addf(&file, "hearsay city baseline 1\nxxh128 %016" PRIx64 "%016" PRIx64 "\n", sum.high64, sum.low64);
    text_add_bytes(&file, bytes, length);
    error_set("%s", "");
    check_file(arena, (struct cell){arena_copy(arena, file.bytes, file.length), file.length});
    EXPECT(!strstr(error_message(), "checksum does not match, so") || strstr(bytes, "checksum"));
}
