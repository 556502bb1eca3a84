#include "handlers/city/baseline_file.h"

#include "core/clock.h"
#include "handlers/city/attachments.h"

#include <inttypes.h>
#include <xxhash.h>

#define MAGIC "hearsay city baseline "
enum { FORMAT_VERSION = 1, MOST_COLUMNS = 4096 /* as in MySQL */ };

static const char *header_for(struct arena *arena, const char *body, size_t length)
{
    XXH128_hash_t sum = XXH3_128bits(body, length);
    return arena_printf(arena, MAGIC "%d\nxxh128 %016" PRIx64 "%016" PRIx64 "\n", FORMAT_VERSION, sum.high64,
                        sum.low64);
}

static int encode_table(const struct table *table, json_t *tables)
{
    json_t *columns = json_array(), *rows = json_array();
    json_array_append_new(
        tables, json_pack("{s:s, s:o, s:o}", "name", table->name, "columns", columns, "rows", rows));
    FOR_EACH (column, table->columns)
        json_array_append_new(columns, json_pack("[s, s]", column->name, column->type));
    FOR_EACH (row, table->rows) {
        json_t *cells = json_array();
        json_array_append_new(rows, cells);
        for (size_t i = 0; i < table->columns.count; i++) {
            struct cell cell = row->cells[i];
            if (json_array_append_new(cells, cell.text ? json_stringn(cell.text, cell.length) : json_null()) <
                0)
                return errorf(-EBADMSG, "%s.%s holds text that is not valid UTF-8", table->name,
                              table->columns.items[i].name);
        }
    }
    return 0;
}

static int append_to_text(const char *bytes, size_t length, void *text)
{
    text_add_bytes(text, bytes, length);
    return 0;
}

int baseline_encode(struct arena *arena, const struct baseline *baseline, struct cell *file)
{
    json_t *neighbours = json_array(), *covered = json_array(), *tables = json_array();
    AUTO_JSON json_t *json =
        json_pack("{s:s, s:s, s:s, s:s, s:o, s:o, s:o}", "city", baseline->city.name, "box",
                  baseline->city.box, "taken_at", clock_to_datetime(baseline->taken_at).text, "updates",
                  baseline->updates, "neighbours", neighbours, "covered", covered, "tables", tables);
    FOR_EACH (name, baseline->covered)
        json_array_append_new(covered, json_string(*name));
    FOR_EACH (neighbour, baseline->neighbours)
        json_array_append_new(neighbours,
                              json_pack("[I, I]", (json_int_t)neighbour->guid, (json_int_t)neighbour->entry));
    TRY(encode_table(&baseline->spawns, tables));
    FOR_EACH (table, baseline->side_tables)
        TRY(encode_table(table, tables));

    struct text body = {.arena = arena}, whole = {.arena = arena};
    json_dump_callback(json, append_to_text, &body, JSON_COMPACT);
    text_add(&body, "\n");
    text_add(&whole, header_for(arena, body.bytes, body.length));
    text_add_bytes(&whole, body.bytes, body.length);
    if (whole.length > LARGEST_BASELINE)
        return errorf(-EFBIG, "the baseline would be over %d MiB; use a smaller box", LARGEST_BASELINE >> 20);
    *file = (struct cell){whole.bytes, whole.length};
    return 0;
}

static int malformed(const char *part)
{
    return errorf(-EBADMSG, "its checksum is right, but it holds no sound baseline: %s", part);
}

static int decode_row(struct arena *arena, const json_t *cells, struct table *table)
{
    if (json_array_size(cells) != table->columns.count)
        return malformed("a row of the wrong width");
    struct row row = {arena_alloc(arena, table->columns.count * sizeof *row.cells)};
    for (size_t i = 0; i < table->columns.count; i++) {
        const json_t *cell = json_array_get(cells, i);
        size_t length = json_string_length(cell);
        if (json_is_string(cell))
            row.cells[i] = (struct cell){arena_copy(arena, json_string_value(cell), length), length};
        else if (!json_is_null(cell))
            return malformed("a cell that is neither a string nor null");
    }
    LIST_ADD(arena, table->rows, row);
    return 0;
}

static int decode_table(struct arena *arena, json_t *json, struct table *table)
{
    const char *name, *type;
    json_t *columns, *rows;
    if (json_unpack(json, "{s:s, s:o, s:o}", "name", &name, "columns", &columns, "rows", &rows) < 0 ||
        !json_array_size(columns) || !json_is_array(rows))
        return malformed("a table without a name, columns and rows");
    if (json_array_size(columns) > MOST_COLUMNS)
        return malformed(arena_printf(arena, "a table of more than %d columns", MOST_COLUMNS));
    *table = (struct table){.name = arena_strdup(arena, name)};
    for (size_t i = 0; i < json_array_size(columns); i++) {
        if (json_unpack(json_array_get(columns, i), "[s, s]", &name, &type) < 0 ||
            table_find_column(table, name) >= 0)
            return malformed("a column without a name of its own and a type");
        LIST_ADD(arena, table->columns,
                 (struct table_column){arena_strdup(arena, name), arena_strdup(arena, type), false});
    }
    for (size_t i = 0; i < json_array_size(rows); i++)
        TRY(decode_row(arena, json_array_get(rows, i), table));
    return 0;
}

/* A file cannot make us write to any other table. */
static int check_side_table(const struct table *table)
{
    if (text_equal(table->name, WAYPOINT_TABLE))
        return table_require_column(table, WAYPOINT_PATH);
    for (const struct attachment *attachment = attachments; attachment->table; attachment++)
        if (text_equal(table->name, attachment->table))
            return attachment_check(attachment, table);
    return errorf(-EBADMSG, "%s is no side table of spawns", table->name);
}

static int decode_tables(struct arena *arena, const json_t *tables, struct baseline *baseline)
{
    holder_list residents;
    TRY(decode_table(arena, json_array_get(tables, 0), &baseline->spawns));
    if (!text_equal(baseline->spawns.name, SPAWN_TABLE) ||
        holders_of(arena, &baseline->spawns, &residents) < 0)
        return malformed("its first table is not " SPAWN_TABLE ", with guids and entries");
    for (size_t i = 1; i < json_array_size(tables); i++) {
        struct table side;
        TRY(decode_table(arena, json_array_get(tables, i), &side));
        if (check_side_table(&side) < 0)
            return malformed(error_message());
        if (baseline_side_table(baseline, side.name)->name)
            return malformed("a table that comes twice");
        LIST_ADD(arena, baseline->side_tables, side);
    }
    return 0;
}

static int decode_covered(struct arena *arena, const json_t *names, struct baseline *baseline)
{
    /* What a snapshot looked at before files listed it. */
    static const char *const at_first[] = {
        "creature_addon",         "creature_formations",   "creature_movement_override",
        "creature_multispawn",    "creature_sparring",     "game_event_creature",
        "game_event_model_equip", "game_event_npc_vendor", "game_event_npcflag",
        "linked_respawn",         "pool_creature",         "smart_scripts",
        "vehicle_accessory",      "waypoint_data",
    };
    for (size_t i = 0; !names && i < COUNT_OF(at_first); i++)
        LIST_ADD(arena, baseline->covered, at_first[i]);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!name)
            return malformed("a covered table without a name");
        LIST_ADD(arena, baseline->covered, arena_strdup(arena, name));
    }
    return names && !json_is_array(names) ? malformed("the covered tables are no list") : 0;
}

static int decode_body(struct arena *arena, const char *body, size_t length, struct baseline *baseline)
{
    json_error_t fault;
    const char *name, *box, *taken_at, *updates;
    json_t *neighbours, *tables;
    AUTO_JSON json_t *json = json_loadb(body, length, JSON_ALLOW_NUL, &fault);
    if (!json || json_unpack_ex(json, &fault, 0, "{s:s, s:s, s:s, s:s, s:o, s:o}", "city", &name, "box", &box,
                                "taken_at", &taken_at, "updates", &updates, "neighbours", &neighbours,
                                "tables", &tables) < 0)
        return malformed(fault.text);

    *baseline =
        (struct baseline){.taken_at = clock_from_datetime(taken_at), .updates = arena_strdup(arena, updates)};
    if (baseline->taken_at == NEVER)
        return malformed("taken_at is no time");
    if (city_parse(arena, name, box, &baseline->city) < 0)
        return malformed(error_message());
    for (size_t i = 0; i < json_array_size(neighbours); i++) {
        json_int_t guid, entry;
        if (json_unpack(json_array_get(neighbours, i), "[I, I]", &guid, &entry) < 0)
            return malformed("a neighbour without a guid and an entry");
        LIST_ADD(arena, baseline->neighbours, (struct holder){(uint64_t)guid, entry});
    }
    TRY(decode_covered(arena, json_object_get(json, "covered"), baseline));
    return decode_tables(arena, tables, baseline);
}

int baseline_decode(struct arena *arena, struct cell file, struct baseline *baseline)
{
    if (strncmp(file.text, MAGIC, strlen(MAGIC)) != 0)
        return errorf(-EBADMSG, "it does not begin like a city baseline");
    long version = strtol(file.text + strlen(MAGIC), NULL, 10);
    if (version > FORMAT_VERSION)
        return errorf(-EBADMSG, "it is of format %ld, and this hearsay reads up to %d; upgrade hearsay",
                      version, FORMAT_VERSION);

    size_t header_length = MIN(strlen(header_for(arena, "", 0)), file.length);
    const char *body = file.text + header_length;
    size_t body_length = file.length - header_length;
    const char *expected = header_for(arena, body, body_length);
    if (strncmp(file.text, expected, strlen(expected)) != 0)
        return errorf(-EBADMSG, "its checksum does not match, so it is damaged or cut short%s",
                      strchr(file.text, '\r') ? " (something has changed its line ends to CRLF)" : "");
    return decode_body(arena, body, body_length, baseline);
}
