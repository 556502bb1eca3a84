#include "core/token.h"

#include "core/error.h"
#include "core/file.h"
#include "core/text.h"

int token_read(struct arena *arena, const char *path, const char **token)
{
    enum { LARGEST_FILE = 4096 };
    char *text;
    TRY(file_read_text(arena, path, LARGEST_FILE, &text));
    text = text_trim(text);
    if (strchr(text, '\n'))
        return errorf(-EBADMSG, "%s has several lines; it must hold the token and nothing else", path);
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        if (*c < ' ' || *c > '~')
            return errorf(-EBADMSG, "the token in %s has a character that is not printable ASCII", path);
    if (strlen(text) < SHORTEST_TOKEN || strlen(text) > LONGEST_TOKEN)
        return errorf(-EBADMSG,
                      "the token in %s must have %d to %d characters; `openssl rand -hex 32` makes one", path,
                      SHORTEST_TOKEN, LONGEST_TOKEN);
    *token = text;
    return 0;
}

bool token_matches(const char *token, const char *shown)
{
    unsigned char ours[LONGEST_TOKEN + 1] = {0}, theirs[LONGEST_TOKEN + 1] = {0};
    memcpy(ours, token, strnlen(token, sizeof ours));
    memcpy(theirs, shown, strnlen(shown, sizeof theirs));
    volatile unsigned char difference = 0;
    for (size_t i = 0; i < sizeof ours; i++)
        difference |= ours[i] ^ theirs[i];
    return difference == 0;
}
