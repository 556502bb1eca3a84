#include "core/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { REPLACEMENT_CHARACTER = 0xfffd };

char *text_reserve(struct text *text, size_t length)
{
    size_t needed = text->length + length + 1;
    if (!text->bytes || needed > text->capacity) {
        text->capacity = MAX(2 * needed, (size_t)128);
        char *larger = arena_alloc(text->arena, text->capacity);
        text->bytes = text->bytes ? memcpy(larger, text->bytes, text->length) : larger;
    }
    return text->bytes + text->length;
}

void text_add_bytes(struct text *text, const char *bytes, size_t length)
{
    memcpy(text_reserve(text, length), bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add(struct text *text, const char *more)
{
    text_add_bytes(text, more, strlen(more));
}

void text_addf(struct text *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    text_add(text, arena_vprintf(text->arena, format, values));
    va_end(values);
}

const char *text_string(const struct text *text)
{
    return text->length ? text->bytes : "";
}

int32_t text_next_character(const char **cursor)
{
    int32_t character;
    ssize_t length = utf8proc_iterate((const uint8_t *)*cursor, (ssize_t)strnlen(*cursor, 4), &character);
    *cursor += length > 0 ? length : 1;
    return length > 0 ? character : REPLACEMENT_CHARACTER;
}

static char *translate(struct arena *arena, const char *text, int32_t (*change)(int32_t))
{
    char *result = arena_alloc(arena, 4 * strlen(text) + 1);
    for (char *end = result; *text;)
        end += utf8proc_encode_char(change(text_next_character(&text)), (uint8_t *)end);
    return result;
}

bool text_is_control(int32_t character)
{
    /* The property Bidi_Control: marks, embeddings and overrides, and isolates. */
    bool reorders = character == 0x061c || character == 0x200e || character == 0x200f ||
                    (character >= 0x202a && character <= 0x202e) ||
                    (character >= 0x2066 && character <= 0x2069);
    utf8proc_category_t category = utf8proc_category(character);
    bool breaks_line = category == UTF8PROC_CATEGORY_ZL || category == UTF8PROC_CATEGORY_ZP;
    return category == UTF8PROC_CATEGORY_CC || breaks_line || reorders;
}

static int32_t blank_control(int32_t character)
{
    return text_is_control(character) ? ' ' : character;
}

char *text_plain(struct arena *arena, const char *text)
{
    return translate(arena, text, blank_control);
}

static int32_t fold_case(int32_t character)
{
    return utf8proc_tolower(utf8proc_toupper(character));
}

char *text_fold(struct arena *arena, const char *text)
{
    return translate(arena, text, fold_case);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

char *text_cut(char *text, size_t limit)
{
    if (strlen(text) <= limit)
        return text;
    while (limit > 0 && continues_character(text[limit]))
        limit--;
    text[limit] = '\0';
    return text;
}

/* Text pasted from a web page brings no-break spaces. */
static size_t space_at(const char *text)
{
    return strncmp(text, "\xc2\xa0", 2) == 0 ? 2 : isspace((unsigned char)*text) != 0;
}

char *text_trim(char *text)
{
    while (space_at(text))
        text += space_at(text);
    char *end = text;
    for (char *c = text; *c; c += MAX(space_at(c), 1U))
        if (!space_at(c))
            end = c + 1;
    *end = '\0';
    return text;
}

char *text_key(struct arena *arena, const char *name)
{
    char *key = text_fold(arena, name);
    char *end = key;
    for (const char *c = key; *c; c++)
        if (!isascii(*c) || isalnum(*c))
            *end++ = *c;
    *end = '\0';
    return key;
}

bool text_is_invisible(int32_t character)
{
    const utf8proc_property_t *property = utf8proc_get_property(character);
    return property->category == UTF8PROC_CATEGORY_CF ||
           (property->ignorable && property->category != UTF8PROC_CATEGORY_MN);
}

bool text_is_alphanumeric(int32_t character)
{
    return strchr("LN", *utf8proc_category_string(character)) && !text_is_invisible(character);
}

size_t text_words(const char *text)
{
    size_t count = 0;
    for (const char *c = text; *c; c++)
        count += !isspace((unsigned char)*c) && (c == text || isspace((unsigned char)c[-1]));
    return count;
}

bool text_is_utf8(const char *text)
{
    for (const char *start = text; *text; start = text)
        if (text_next_character(&text) == REPLACEMENT_CHARACTER && text == start + 1)
            return false;
    return true;
}

size_t text_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += !continues_character(*text);
    return count;
}

size_t text_columns(const char *text)
{
    size_t columns = 0;
    while (*text)
        columns += (size_t)utf8proc_charwidth(text_next_character(&text));
    return columns;
}

size_t text_edit_distance(const char *a, const char *b)
{
    AUTO_ARENA struct arena arena = {0};
    size_t length = strlen(b);
    size_t *costs = arena_alloc(&arena, (length + 1) * sizeof *costs);
    for (size_t j = 0; j <= length; j++)
        costs[j] = j;
    for (; *a; a++) {
        size_t diagonal = costs[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (*a != b[j - 1]);
            diagonal = costs[j];
            costs[j] = MIN(changed, MIN(costs[j], costs[j - 1]) + 1);
        }
    }
    return costs[length];
}

bool text_within_a_typo(const char *a, size_t a_length, const char *b, size_t b_length)
{
    for (; a_length && b_length && *a == *b; a_length--, b_length--) {
        a++;
        b++;
    }
    for (; a_length && b_length && a[a_length - 1] == b[b_length - 1]; a_length--)
        b_length--;
    return (a_length <= 1 && b_length <= 1) ||
           (a_length == 2 && b_length == 2 && a[0] == b[1] && a[1] == b[0]);
}

bool text_to_integer(const char *text, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    return errno == 0 && end != text && *end == '\0';
}

bool text_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

void guess_offer(struct guess *guess, const char *word, const char *meaning)
{
    enum { SHORTEST_PREFIX = 3, LONG_WORD = 5, VERY_LONG_WORD = 9 };
    const char *typed = guess->typed;
    size_t length = strlen(typed), shared = MIN(length, strlen(word));
    size_t distance = text_edit_distance(typed, word);
    if (distance && text_within_a_typo(typed, length, word, strlen(word)))
        distance = 1;
    /* Names with dots often start alike, so that says nothing of them. */
    bool starts_alike = shared >= SHORTEST_PREFIX && !strchr(word, '.') &&
                        strncmp(typed, word, MIN(shared, (size_t)LONG_WORD)) == 0;
    size_t allowed = 1U + (length >= LONG_WORD) + (length >= VERY_LONG_WORD);
    if ((distance <= allowed || starts_alike) && (!guess->meant || distance < guess->distance))
        *guess = (struct guess){typed, meaning, distance};
}

bool text_is_swap(const char *a, const char *b)
{
    size_t at = 0;
    while (a[at] && a[at] == b[at])
        at++;
    return a[at] && b[at] && a[at] == b[at + 1] && a[at + 1] == b[at] && strlen(a) == strlen(b);
}
