#include "core/string_list.h"

#include <string.h>

int strings_index(const char *const *strings, const char *text)
{
    for (int i = 0; text && strings[i]; i++)
        if (strcmp(text, strings[i]) == 0)
            return i;
    return -1;
}

size_t starts_with_any(const char *text, const char *const *strings)
{
    for (; *strings; strings++)
        if (strncasecmp(text, *strings, strlen(*strings)) == 0)
            return strlen(*strings);
    return 0;
}

bool contains_any(const char *text, const char *const *strings)
{
    while (*strings && !strcasestr(text, *strings))
        strings++;
    return *strings;
}

const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool strings_have(string_list strings, const char *text)
{
    FOR_EACH (string, strings)
        if (strcmp(*string, text) == 0)
            return true;
    return false;
}
