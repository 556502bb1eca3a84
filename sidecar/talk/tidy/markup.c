#include "sidecar/talk/tidy/passes.h"

#include "core/text.h"
#include "knowledge/language/phrases.h"
#include "sidecar/talk/model/thoughts.h"

#include <ctype.h>
#include <stdio.h>
#include <utf8proc.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define HEX_DIGITS "0123456789abcdefABCDEF"

enum { LONGEST_SPAN = 400, LONGEST_ASIDE = 4000 };

static size_t add_escape(struct text *out, const char *text)
{
    static const char *const escapes[][2] = {
        {"\\n", "\n"},  {"\\r", "\r"},    {"\\t", " "},   {"\\\"", "\""},  {"\\'", "'"},
        {"\\/", "/"},   {"\\*", "*"},     {"\\_", "_"},   {"&lt;", "<"},   {"&gt;", ">"},
        {"&amp;", "&"}, {"&quot;", "\""}, {"&#39;", "'"}, {"&apos;", "'"}, {"&nbsp;", " "}};
    size_t slashes = strspn(text, "\\"), surplus = slashes ? slashes - 1 : 0;
    text += surplus;
    if (slashes && text[1] == 'u' && strspn(text + 2, HEX_DIGITS) >= 4) {
        int32_t code = (int32_t)strtol(arena_copy(out->arena, text + 2, 4), NULL, 16);
        char bytes[4];
        if (code && utf8proc_codepoint_valid(code))
            text_add_bytes(out, bytes, (size_t)utf8proc_encode_char(code, (uint8_t *)bytes));
        return surplus + 6;
    }
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        if (strncmp(text, escapes[i][0], strlen(escapes[i][0])) == 0) {
            text_add(out, escapes[i][1]);
            return surplus + strlen(escapes[i][0]);
        }
    text_add_bytes(out, text, 1);
    return surplus + 1;
}

const char *unescaped(struct arena *arena, const char *text)
{
    struct text out = {.arena = arena};
    while (*text) {
        size_t plain = strcspn(text, "\\&");
        text_add_bytes(&out, text, plain);
        text += plain;
        if (*text)
            text += add_escape(&out, text);
    }
    return text_string(&out);
}

/* An element such as <action>...</action> holds no speech, unless it only marks speech up or names it. */
static size_t aside_length(const char *text)
{
    size_t length = *text == '<' ? strspn(text + 1, LETTERS "_") : 0;
    char end[LONGEST_TAG];
    if (!length || length + sizeof "</>" > sizeof end)
        return 0;
    snprintf(end, sizeof end, "</%.*s>", (int)length, text + 1);
    if (STARTS_WITH(end + 2, "b>", "i>", "u>", "s>", "p>", "q>", "em>", "strong>", "span>", "div>", "font>",
                    "say>", "speech>", "dialogue>", "line>", "reply>", "response>", "answer>", "output>",
                    "final>", "message>", "text>"))
        return 0;
    return length_through(text, end, LONGEST_ASIDE);
}

static size_t token_length(const char *text)
{
    size_t length = STARTS_WITH(text, "[INST]", "[/INST]", "<<SYS>>", "<</SYS>>");
    if (length || *text != '<' || !(isalpha((unsigned char)text[1]) || STARTS_WITH(text + 1, "/", "|", "｜")))
        return length;
    length = length_through(text, ">", LONGEST_TAG);
    if (!length) /* cut off by the limit on tokens */
        return strpbrk(text, " \n") ? 0 : strlen(text);
    if (STARTS_WITH(text, "<|im_start|>", "<start_of_turn>", "<|start_header_id|>", "<|start|>"))
        length += STARTS_WITH(text + length, "assistant", "model");
    return length;
}

static size_t client_code_length(const char *text)
{
    if (*text == '$') {
        if (STARTS_WITH(text, "$g") && length_through(text, ":", LONGEST_TAG) &&
            length_through(text, ";", LONGEST_TAG))
            return length_through(text, ";", LONGEST_TAG);
        return strspn(text + 1, LETTERS) && !islower((unsigned char)text[2]) ? 2 : 1;
    }
    if (*text != '|')
        return 0;
    if (text[1] == 'c' && strspn(text + 2, HEX_DIGITS) >= 8)
        return 10;
    size_t length = text[1] == 'H'   ? length_through(text, "|h", LONGEST_SPAN)
                    : text[1] == 'T' ? length_through(text, "|t", LONGEST_SPAN)
                                     : 0;
    return length ? length : (text[1] == 'h' || text[1] == 'r') && !islower((unsigned char)text[2]) ? 2 : 1;
}

/* "<Mira> hello", as in a chat log; but "<Sigh>" is a stage direction. */
static bool is_name_tag(const struct text *before, const char *text, size_t length)
{
    AUTO_ARENA struct arena scratch = {0};
    bool opens_line = !before->length || before->bytes[before->length - 1] == '\n';
    return opens_line && *text == '<' && isupper((unsigned char)text[1]) && islower((unsigned char)text[2]) &&
           strspn(text + 1, LETTERS) + 2 == length &&
           !is_in(words_in(&scratch, arena_copy(&scratch, text, length)).items, GESTURES);
}

const char *without_codes(struct arena *arena, const char *text)
{
    struct text out = {.arena = arena};
    for (bool has_spoken = false; *text;) {
        /* What follows the end of its turn is the model playing somebody else. */
        if (has_spoken && STARTS_WITH(text, "<|im_end|>", "<|im_start|>", "<|eot_id|>", "<|end|>",
                                      "<|endoftext|>", "<|end_of_text|>", "<|user|>", "<end_of_turn>",
                                      "<start_of_turn>", "</s>", "<eos>", "[INST]", "<｜end"))
            break;
        size_t length = aside_length(text);
        length = length ? length : MAX(token_length(text), client_code_length(text));
        if (!length) {
            has_spoken |= !isspace((unsigned char)*text);
            text_add_bytes(&out, text, 1);
        } else if (STARTS_WITH(text, "<br", "</p>", "$b")) {
            text_add(&out, "\n");
        } else if (is_name_tag(&out, text, length)) {
            text_addf(&out, "%.*s:", (int)length - 2, text + 1);
        } else if (*text == '|' && length == 1) {
            text_add(&out, " ");
        }
        text += MAX(length, 1U);
    }
    return text_string(&out);
}

static bool is_between_sentences(const struct text *before)
{
    size_t length = before->length;
    while (length && strchr(" \"'", before->bytes[length - 1]))
        length--;
    return !length || strchr(".!?:", before->bytes[length - 1]);
}

/* Tells "*spits* Move on" from "I *said* move on" and "*Never* again". */
static bool is_stage_direction(const struct text *before, const char *mark, const char *inside,
                               const char *after)
{
    AUTO_ARENA struct arena scratch = {0};
    word_row words = words_in(&scratch, inside);
    if (!words.count)
        return false;
    const struct word *first = words.items,
                      *verb = first + (words.count > 1 && set_has(PERSONS, first->hash));
    bool is_gesture = set_has(GESTURES, verb->hash), stands_apart = is_between_sentences(before);
    bool is_stress = strchr("*_", *mark), is_bold = is_stress && mark[1];
    after += strspn(after, " ");
    bool sentence_goes_on = islower((unsigned char)*after) || (*after && strchr(",.!?;:'-", *after));
    if (!stands_apart) {
        bool is_mid_clause =
            isalnum((unsigned char)text_string(before)[before->length - MIN(before->length, 2U)]);
        return is_gesture && !(is_stress && is_mid_clause && sentence_goes_on && words.count == 1);
    }
    bool is_remark = *mark == '(' && !sentence_goes_on &&
                     (strchr(inside, ':') || plays(first + (words.count > 1), "present"));
    if (is_gesture || is_remark || (!is_bold && !first->is_capitalised && plays(first, "present")))
        return true;
    return !is_bold && !sentence_goes_on && (is_stress || !first->is_capitalised);
}

/* Takes a marked span off the front of the text, and returns its length, or 0 if none starts there. */
static size_t add_span(struct text *out, const char *text)
{
    bool is_bracket = *text == '(' || *text == '[';
    bool follows_letter = out->length && isalnum((unsigned char)out->bytes[out->length - 1]);
    size_t width = is_bracket ? 1 : strspn(text, (char[]){*text, '\0'});
    if (!width || width > 3 || (*text == '_' && follows_letter))
        return 0;
    AUTO_ARENA struct arena scratch = {0};
    const char *mark = arena_copy(&scratch, text, width);
    size_t length = length_through(text + width,
                                   *text == '('   ? ")"
                                   : *text == '[' ? "]"
                                                  : mark,
                                   LONGEST_SPAN);
    if (!length) /* an action that the limit on tokens cut short */
        return *text == '*' && islower((unsigned char)text[1]) &&
                       is_stage_direction(out, mark, arena_copy(&scratch, text, strnlen(text, LONGEST_SPAN)),
                                          "")
                   ? strlen(text)
                   : 0;
    const char *inside = arena_copy(&scratch, text + width, length - width), *after = text + width + length;

    size_t address = *text == '[' && *after == '(' ? length_through(after, ")", LONGEST_SPAN) : 0;
    if (!address && is_stage_direction(out, mark, inside, after))
        return width + length + (is_between_sentences(out) ? strspn(after, ".,") : 0);
    if (is_bracket && !address)
        return 0;
    for (; *inside; inside++)
        text_add_bytes(out, inside, !strchr("*_`", *inside));
    return width + length + address;
}

static const char *after_block_marks(const char *line)
{
    for (size_t length = 1; length; line += length) {
        line += strspn(line, " ");
        length = STARTS_WITH(line, "```") ? 3 + strspn(line + 3, LETTERS) * !strchr(line + 3, '`')
                                          : STARTS_WITH(line, "#", ">", "- ", "+ ", "• ");
        if (!length && STARTS_WITH(line, "* ") && !strstr(line + 1, " * "))
            length = 2;
    }
    return line[strspn(line, "-=_* ")] ? line : "";
}

const char *without_markdown(struct arena *arena, const char *line)
{
    struct text out = {.arena = arena};
    for (line = after_block_marks(line); *line;) {
        size_t span = strchr("*_~([", *line) ? add_span(&out, line) : 0;
        if (!span && !strchr("*`~", *line))
            text_add_bytes(&out, *line == '_' ? " " : line, 1);
        line += MAX(span, 1U);
    }
    return text_string(&out);
}
