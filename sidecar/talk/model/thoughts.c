#include "sidecar/talk/model/thoughts.h"

#include "core/text.h"

#include <ctype.h>

size_t length_through(const char *text, const char *end, size_t limit)
{
    const char *at = memmem(text, strnlen(text, limit), end, strlen(end));
    return at ? (size_t)(at - text) + strlen(end) : 0;
}

struct tag {
    size_t length; /* 0 if there is none */
    enum { OPENS, CLOSES, CLOSES_ALL } effect;
};

/* <think>, </mm:thinking>, [THINK], ◁think▷ and their like. */
static struct tag named_tag_at(const char *text)
{
    const char *at = text + STARTS_WITH(text, "<|", "<", "[", "◁");
    if (at == text)
        return (struct tag){0};
    at += strspn(at, " ");
    struct tag tag = {.effect = *at == '/' ? CLOSES : OPENS};
    at += strspn(at, "/ ");
    size_t prefix = strspn(at, "abcdefghijklmnopqrstuvwxyz");
    at += at[prefix] == ':' ? prefix + 1 : 0;
    if (*text == '[') { /* "[thinking]" is a stage direction */
        tag.length = STARTS_WITH(at, "think]") ? (size_t)(at - text) + strlen("think]") : 0;
        return tag;
    }
    size_t name = STARTS_WITH(at, "thinking", "think", "thoughts", "thought", "reasoning", "reason",
                              "reflection", "analysis", "scratchpad", "inner_monologue", "plan", "tool_call");
    if (name && !isalpha((unsigned char)at[name]))
        tag.length = at[name] ? length_through(text, *text == '<' ? ">" : "▷", LONGEST_TAG) : strlen(text);
    return tag;
}

static struct tag tag_at(const char *text)
{
    size_t length = STARTS_WITH(text, "<|end_of_thought|>", "<|channel|>final", "<|channel>final",
                                "<channel|>", "<|END_THINKING|>", "<unused95>", "...done thinking.",
                                "assistantfinal", "[BEGIN FINAL RESPONSE]");
    if (length)
        return (struct tag){length, CLOSES_ALL};
    /* Every channel but the final one is the model's own business. */
    length = STARTS_WITH(text, "<|channel>thought", "<|channel>", "<|channel|>", "<|begin_of_thought|>",
                         "<|START_THINKING|>", "<unused94>");
    return length ? (struct tag){length, OPENS} : named_tag_at(text);
}

/* A server that drops special tokens leaves the bare name of the channel that a reply starts in. */
static size_t bare_channel_at(const char *text)
{
    size_t length = strlen("analysis");
    if (strncmp(text, "analysis", length) == 0 && text[length] != ' ')
        return length;
    return STARTS_WITH(text, "thought\n", "Thinking...\n", "Thinking Process:");
}

struct thoughtless without_thoughts(struct arena *arena, const char *text)
{
    struct text out = {.arena = arena};
    bool has_thought = false;
    size_t bare = bare_channel_at(text + strspn(text, " \r\n"));
    text += bare ? strspn(text, " \r\n") + bare : 0;
    for (int depth = bare > 0; *text || depth;) {
        if (!*text)
            return (struct thoughtless){NULL, true};
        struct tag tag = tag_at(text);
        if (!tag.length && !depth) {
            text_add_bytes(&out, text, 1);
        } else if (!tag.length) {
            has_thought |= !isspace((unsigned char)*text);
        } else if (tag.effect != OPENS && !depth) { /* the prompt's template opened it */
            has_thought |= text_words(text_string(&out)) > 0;
            out = (struct text){.arena = arena};
        } else {
            depth = tag.effect == OPENS ? depth + 1 : tag.effect == CLOSES ? depth - 1 : 0;
        }
        text += MAX(tag.length, 1U);
    }
    return (struct thoughtless){text_string(&out), has_thought};
}
