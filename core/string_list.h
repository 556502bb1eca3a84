/* Lists of strings: those that grow in an arena, and fixed ones to compare a text with. */
#pragma once

#include "core/list.h"

typedef LIST_OF(const char *) string_list;

bool strings_have(string_list strings, const char *text);

/* A fixed list, which ends with NULL. */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The text's place in a fixed list, or -1. The text may be NULL. */
int strings_index(const char *const *strings, const char *text);
#define IS_ONE_OF(text, ...) (strings_index(STRINGS(__VA_ARGS__), text) >= 0)

/* The length of the first of the strings that the text starts with, in any letter case, or 0. */
size_t starts_with_any(const char *text, const char *const *strings);
#define STARTS_WITH(text, ...) starts_with_any(text, STRINGS(__VA_ARGS__))

/* Whether the text has one of the strings anywhere, in any letter case. */
bool contains_any(const char *text, const char *const *strings);
#define CONTAINS(text, ...) contains_any(text, STRINGS(__VA_ARGS__))

/* What follows the prefix, or NULL if the text does not start with exactly that. */
const char *after_prefix(const char *text, const char *prefix);
