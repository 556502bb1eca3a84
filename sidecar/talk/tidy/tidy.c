#include "sidecar/talk/tidy/tidy.h"

#include "core/db/view.h"
#include "core/error.h"
#include "core/text.h"
#include "pipeline/command.h"
#include "sidecar/talk/model/thoughts.h"
#include "sidecar/talk/tidy/passes.h"

#include <utf8proc.h>

enum { SHORTEST_CUT = 40, LONGEST_TURN = 2000 };

/* What the game's fonts can show in a character's place, or NULL to keep it. */
static const char *stand_in(int32_t code)
{
    switch (code) {
    case '\n':
    case '\r':
    case 0x2028:
    case 0x2029:
        return "\n";
    case U'‘':
    case U'’':
    case U'‚':
    case U'ʼ':
        return "'";
    case U'“':
    case U'”':
    case U'„':
    case U'«':
    case U'»':
    case U'「':
    case U'」':
        return "\"";
    case U'‐':
    case U'‑':
    case U'–':
    case U'−':
        return "-";
    case U'—':
    case U'―':
        return " - ";
    case U'…':
        return "...";
    default:
        break;
    }
    utf8proc_category_t category = utf8proc_category(code);
    bool is_picture = code > 0xffff || (code >= 0x2190 && code <= 0x2bff) ||
                      (code > 0xff && category == UTF8PROC_CATEGORY_SO);
    if (is_picture || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_ZS)
        return " ";
    bool is_invisible = category == UTF8PROC_CATEGORY_CF || category == UTF8PROC_CATEGORY_CO ||
                        category == UTF8PROC_CATEGORY_CN || category == UTF8PROC_CATEGORY_ME ||
                        (code >= 0xfe00 && code <= 0xfe0f);
    return is_invisible ? "" : NULL;
}

static char *showable(struct arena *arena, const char *text)
{
    struct text out = {.arena = arena};
    for (ssize_t length; *text; text += MAX(length, 1)) {
        int32_t code;
        length = utf8proc_iterate((const uint8_t *)text, (ssize_t)strnlen(text, 4), &code);
        const char *other = length < 1 || strncmp(text, "\r\n", 2) == 0 ? "" : stand_in(code);
        text_add_bytes(&out, other ? other : text, other ? strlen(other) : (size_t)length);
    }
    return arena_strdup(arena, text_string(&out));
}

/* Closes the gaps that were left by what was taken out, and drops a start that could be read as a command. */
static char *closed_up(struct arena *arena, const char *line)
{
    char *result = arena_alloc(arena, strlen(line) + 1), *end = result;
    for (line += strspn(line, " .!/@#\\,;:"); *line; line++) {
        bool before_stop = *line == ' ' && line[1] && strchr(",.", line[1]) && (!line[2] || line[2] == ' ');
        if (*line == ' ' && (line[1] == ' ' || !line[1]))
            continue;
        if (before_stop && end > result && end[-1] == ',')
            end--;
        if (!before_stop)
            *end++ = *line;
    }
    *end = '\0';
    return result;
}

static const char *refuse(const char *why)
{
    error_set("%s", why);
    return NULL;
}

static const char *unless_empty(struct arena *arena, const char *text)
{
    AUTO_ARENA struct arena scratch = {0};
    return words_in(&scratch, text).count ? arena_strdup(arena, text)
                                          : refuse("the reply holds nothing to say");
}

static const char *string_under(json_t *object, const char *wanted)
{
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value)
        if (wanted && strcasecmp(key, wanted) == 0)
            return json_string_value(value);
    return NULL;
}

/* Only keys that mean speech are read, since the others hold moods, actions and thoughts. */
static const char *speech_in(json_t *object, const char *speaker)
{
    static const char *const whose[] = {"speaker", "name", "character"};
    const char *const what[] = {"speech", "dialogue", "say",     "says", "line",    "reply",
                                "answer", "response", "message", "text", "content", speaker};
    for (size_t i = 0; speaker && i < COUNT_OF(whose); i++) {
        const char *name = string_under(object, whose[i]);
        if (name && strcasecmp(name, speaker) != 0)
            return NULL;
    }
    const char *speech = NULL;
    for (size_t i = 0; !speech && i < COUNT_OF(what); i++)
        speech = string_under(object, what[i]);
    return speech;
}

/* A reply may come as JSON, fenced or not, though plain speech was asked for. Any other is returned as it is.
 */
static const char *speech_in_json(struct arena *arena, const char *reply, const char *speaker)
{
    const char *start = strchr(reply, '{');
    AUTO_JSON json_t *object = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const char *speech = speech_in(object, speaker);
    return speech ? arena_strdup(arena, speech) : reply;
}

static const char *tidied(struct arena *arena, const char *reply, const char *speaker)
{
    AUTO_ARENA struct arena scratch = {0};
    /* The model's client has taken out the reasoning that it could see. More may hide behind escapes. */
    const char *plain = unescaped(&scratch, speech_in_json(&scratch, reply, speaker));
    const char *spoken = without_thoughts(&scratch, plain).text;
    if (!spoken)
        return refuse("the reply is a thought that is never closed");
    if (STARTS_WITH(spoken + strspn(spoken, " \r\n"), "/me ", "/e ", "/em ", "/emote "))
        return refuse("the reply is narration");
    char *rest = arena_strdup(&scratch, without_codes(&scratch, showable(&scratch, spoken)));
    struct text out = {.arena = &scratch};
    bool after_blank = false;
    for (const char *raw; (raw = strsep(&rest, "\n"));) {
        const char *line = closed_up(&scratch, without_markdown(&scratch, raw));
        if (*line)
            text_addf(&out, "%s%s", !out.length ? "" : after_blank ? "\n\n" : "\n", line);
        after_blank = !raw[strspn(raw, " ")] || (after_blank && !*line);
    }
    return unless_empty(arena, text_string(&out));
}

/* Quotes round a title stay, even if one title starts the line and another ends it. */
static char *unquoted(char *line)
{
    size_t length = strlen(line);
    char quote = *line;
    if (length < 2 || (quote != '"' && quote != '\''))
        return line;
    if (quote == '\'') {
        if (line[length - 1] != quote || strstr(line, " '"))
            return line;
        line[length - 1] = '\0';
        return line + 1;
    }
    char *second = strchr(line + 1, '"'), *last = strrchr(line, '"');
    if (!second)
        return line + 1;
    if (last[1 + strspn(last + 1, ".")] || (second != last && second[-1] != ' '))
        return line;
    memmove(last, last + 1, strlen(last));
    return line + 1;
}

/* Cuts after a sentence, or else after a word, or else after a character. */
static char *cut_to_fit(char *line, size_t longest)
{
    if (strlen(line) <= longest)
        return line;
    size_t after_word = 0;
    for (size_t at = longest; at > 3; at--) {
        size_t stop = at - 1 - (line[at - 1] == '"');
        if ((line[at] == ' ' && strchr(".!?", line[stop]) && (at >= SHORTEST_CUT || !after_word)) ||
            strncmp(line + at - 3, "。", 3) == 0)
            return text_cut(line, at);
        if (!after_word && line[at] == ' ' && at >= SHORTEST_CUT)
            after_word = at;
    }
    return text_cut(line, after_word ? after_word : longest);
}

/* Refuses what is left of data that speech_in_json could not read. */
static const char *if_prose(const char *text)
{
    if (text && (strpbrk(text, "{}") || CONTAINS(text, "\":\"", "\": \"", "(\"") || STARTS_WITH(text, "[\"")))
        return refuse("the reply is data, not speech");
    return text;
}

const char *tidy_text(struct arena *arena, const char *reply)
{
    return if_prose(tidied(arena, reply, NULL));
}

const char *tidy_line(struct arena *arena, const char *reply, const struct voices *voices)
{
    AUTO_ARENA struct arena scratch = {0};
    const char *text = tidied(&scratch, reply, voices->speaker);
    if (!text)
        return NULL;
    char *turn = own_turn(&scratch, unquoted(arena_strdup(&scratch, text)), voices);
    if (!turn)
        return NULL;
    turn = text_cut(turn, LONGEST_TURN);
    if (!words_in(&scratch, turn).count)
        return refuse("the reply holds nothing that the speaker says");
    if (!if_prose(turn))
        return NULL;
    const char *speech = without_narration(&scratch, unquoted(closed_up(&scratch, turn)), voices);
    if (!speech)
        return NULL;
    if (is_reasoning(&scratch, speech, voices))
        return refuse("the reply is about how to reply");
    if (miscalls_somebody(&scratch, speech, voices))
        return refuse("the reply has somebody's race or class wrong");

    SPEAKING(voices->language);
    return unless_empty(arena, cut_to_fit(closed_up(&scratch, speech), LONGEST_LINE * language_now()->room));
}
