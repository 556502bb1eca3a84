#include "core/db/rows.h"

#include "core/clock.h"
#include "core/text.h"

const char *row_text(const struct row *row, size_t column)
{
    return row->cells[column].text;
}

int64_t row_int(const struct row *row, size_t column)
{
    const char *text = row_text(row, column);
    return text ? strtoll(text, NULL, 10) : 0;
}

uint64_t row_uint(const struct row *row, size_t column)
{
    const char *text = row_text(row, column);
    return text ? strtoull(text, NULL, 10) : 0;
}

double row_real(const struct row *row, size_t column)
{
    const char *text = row_text(row, column);
    return text ? strtod(text, NULL) : 0;
}

int64_t row_time(const struct row *row, size_t column)
{
    const char *text = row_text(row, column);
    return text ? clock_from_datetime(text) : NEVER;
}

static json_t *cell_json(const struct row *row, size_t column, enum cell_type type)
{
    const char *text = row_text(row, column);
    if (!text)
        return json_null();
    switch (type) {
    case CELL_INTEGER:
        return json_integer(row_int(row, column));
    case CELL_REAL:
        return json_real(row_real(row, column));
    case CELL_BOOLEAN:
        return json_boolean(row_int(row, column));
    case CELL_TIME:
        return json_time(text);
    case CELL_TEXT:
        break;
    }
    /* MariaDB stores some sequences that are not UTF-8, such as lone surrogates. */
    json_t *string = json_stringn(text, row->cells[column].length);
    AUTO_ARENA struct arena arena = {0};
    return string ? string : json_string(text_plain(&arena, text));
}

static json_t *row_json(const struct rows *rows, const struct row *row)
{
    json_t *object = json_object();
    for (size_t i = 0; i < rows->columns.count; i++) {
        const struct result_column *column = &rows->columns.items[i];
        json_object_set_new(object, column->name, cell_json(row, i, column->type));
    }
    return object;
}

json_t *rows_json(const struct rows *rows)
{
    json_t *array = json_array();
    FOR_EACH (row, *rows)
        json_array_append_new(array, row_json(rows, row));
    return array;
}
