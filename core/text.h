/* Building strings, and the UTF-8 rules for text that comes from users. */
#pragma once

#include "core/arena.h"

/* A string that grows in an arena. Start with `struct text text = {.arena = arena}`. */
struct text {
    struct arena *arena;
    char *bytes;
    size_t length, capacity;
};

/* Room for `length` more bytes and a NUL. The caller writes there and adds to text->length. */
char *text_reserve(struct text *text, size_t length);
void text_add_bytes(struct text *text, const char *bytes, size_t length);
void text_add(struct text *text, const char *more);
void text_addf(struct text *text, const char *format, ...) PRINTF_LIKE(2, 3);
const char *text_string(const struct text *text);

/* Steps over one character, or over one byte that is not UTF-8, which reads as U+FFFD. */
int32_t text_next_character(const char **cursor);

/* Whether it can steer a terminal, break a line or turn the direction of the text around. */
bool text_is_control(int32_t character);

/* Valid UTF-8 on one line: bad bytes become U+FFFD, and control characters become spaces. */
char *text_plain(struct arena *arena, const char *text);

/* Cuts valid UTF-8 to at most `limit` bytes, between characters. Returns its argument. */
char *text_cut(char *text, size_t limit);

/* Cuts white space off both ends, in place. */
char *text_trim(char *text);

/* Case-folded, for matching names. Accents are kept: they tell characters apart in the game. */
char *text_fold(struct arena *arena, const char *text);

/* Folded, and without spaces and punctuation: "Thunder Bluff" and "thunder-bluff" have one key. */
char *text_key(struct arena *arena, const char *name);

/* A letter or digit of any script, and one that can be seen. */
bool text_is_alphanumeric(int32_t character);

/* Whether it shows as nothing, like a zero-width space. A mark on the character before it does not count. */
bool text_is_invisible(int32_t character);

bool text_is_utf8(const char *text);
size_t text_words(const char *text);
size_t text_characters(const char *text);
size_t text_columns(const char *text);

/* How many bytes must be added, dropped or changed to turn one into the other. */
size_t text_edit_distance(const char *a, const char *b);

/* Equal, or apart by one byte added, dropped or changed, or by two neighbours swapped. */
bool text_within_a_typo(const char *a, size_t a_length, const char *b, size_t b_length);

/* Of two words that are a typo apart: whether that is two neighbours swapped. */
bool text_is_swap(const char *a, const char *b);

/* "Did you mean": the likeliest of the words that are offered for one that was typed. Start with `typed`. */
struct guess {
    const char *typed, *meant;
    size_t distance;
};

/* `meant` becomes `meaning` if the word is close, and closer than those before it. */
void guess_offer(struct guess *guess, const char *word, const char *meaning);

/* True if all of the text is a decimal integer that fits. */
bool text_to_integer(const char *text, int64_t *value);

/* Equal, or both NULL. */
bool text_equal(const char *a, const char *b);
