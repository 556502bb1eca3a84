#include "knowledge/answers/orders.h"

#include "core/embedded.h"
#include "core/string_list.h"
#include "core/text.h"
#include "knowledge/answers/question.h"

#include <ctype.h>
#include <pthread.h>

enum { LONGEST_NAME = 4 }; /* words */

static const char link_word[] = "[]";

struct order {
    string_list name, arguments;
    bool needs_argument, takes_more;
};

static struct arena forever;
static LIST_OF(struct order) orders;
static string_list talk, filters;

static string_list split(struct arena *arena, char *text)
{
    string_list words = {0};
    for (const char *word; (word = strsep(&text, " "));)
        if (*word)
            LIST_ADD(arena, words, word);
    return words;
}

static bool has(string_list words, const char *word)
{
    FOR_EACH (each, words)
        if (text_equal(*each, word))
            return true;
    return false;
}

static void read_line(char *line)
{
    char *names = strsep(&line, ":");
    string_list arguments = split(&forever, line);
    if (text_equal(names, "talk") && arguments.count) {
        talk = arguments;
    } else if (text_equal(names, "filters")) {
        filters = arguments;
    } else {
        bool takes_more = has(arguments, "*");
        arguments.count -= takes_more;
        for (char *name; (name = strsep(&names, ","));) {
            bool needs_argument = strchr(name, '!');
            LIST_ADD(
                &forever, orders,
                (struct order){split(&forever, strsep(&name, "!")), arguments, needs_argument, takes_more});
        }
    }
}

static void read_orders(void)
{
    char *rest = arena_strdup(&forever, embedded_text("knowledge/questions/orders.txt"));
    for (char *line; (line = strsep(&rest, "\n"));)
        if (*line && *line != '#')
            read_line(line);
}

/* In lower case, with one word for each link, and without apostrophes or a stop at the end. */
static char *simplified(struct arena *arena, const char *line)
{
    struct text out = {.arena = arena};
    for (const char *c = text_fold(arena, text_plain(arena, line)); *c; c++) {
        const char *link_end = *c == '|' || *c == '[' ? strchr(c, ']') : NULL;
        if (link_end) {
            text_addf(&out, " %s ", link_word);
            c = link_end;
            while (c[1] == '|' && (c[2] == 'h' || c[2] == 'r'))
                c += 2;
        } else if (*c != '\'') {
            text_add_bytes(&out, c, 1);
        }
    }
    while (out.length && strchr(".! ", out.bytes[out.length - 1]))
        out.length--;
    return arena_copy(arena, out.bytes, out.length);
}

/* A link, an amount, a position, or a change of strategy. */
static bool is_machine_word(const char *word)
{
    return text_equal(word, link_word) || text_equal(word, "*") ||
           (strchr("+-~!", *word) && isalpha((unsigned char)word[1])) ||
           (strpbrk(word, "0123456789") && !word[strspn(word, "0123456789.,;-gsc")]);
}

static bool are_arguments(const struct order *order, const char **words, size_t count)
{
    if (!count)
        return !order->needs_argument;
    if (count == 1 && text_equal(*words, "?"))
        return true;
    /* The name of a strategy may have spaces: "co +tank assist,-aoe". */
    if (strchr("+-~", **words) && isalpha((unsigned char)words[0][1]))
        return true;
    bool all_listed = true, is_name = count <= LONGEST_NAME;
    for (size_t i = 0; i < count; i++) {
        if (strchr(words[i], '?'))
            return false;
        all_listed &= is_machine_word(words[i]) || has(order->arguments, words[i]) ||
                      (i && text_equal(words[i], "please"));
        /* "cast heal on me", "cast mark of the wild" */
        bool is_linked = i && (text_equal(words[i - 1], "on") || text_equal(words[i - 1], "of"));
        is_name &= is_linked || !has(talk, words[i]);
    }
    return all_listed ||
           (order->takes_more && (order->arguments.count ? has(order->arguments, *words) : is_name));
}

static bool is_order(const struct order *order, const char **words, size_t count)
{
    if (count < order->name.count)
        return false;
    for (size_t i = 0; i < order->name.count; i++)
        if (!text_equal(words[i], order->name.items[i]))
            return false;
    return are_arguments(order, words + order->name.count, count - order->name.count);
}

/* "@tank", "@group2", "@60-70" or "@co=aoe", but not "@Aldric". */
static bool is_filter(struct arena *arena, const char *word)
{
    return *word == '@' && (isdigit((unsigned char)word[1]) || strchr(word, '=') ||
                            has(filters, arena_copy(arena, word + 1, strcspn(word + 1, "0123456789"))));
}

/* Links or money alone open a trade. */
static bool is_offer(string_list words)
{
    bool has_goods = false;
    FOR_EACH (word, words) {
        if (!is_machine_word(*word))
            return false;
        has_goods |=
            text_equal(*word, link_word) || (isdigit((unsigned char)**word) && strpbrk(*word, "gsc"));
    }
    return has_goods;
}

static bool reads_as_order(struct arena *arena, char *line)
{
    /* Playerbots takes several orders between doubled backslashes; the first one decides. */
    string_list words = split(arena, strsep(&line, "\\"));
    if (!words.count)
        return false;
    if (is_offer(words))
        return true;
    size_t start = 0;
    bool names_a_channel = words.items[0][0] == '#' && strlen(words.items[0]) == 2;
    start += names_a_channel;
    while (start < words.count &&
           (is_filter(arena, words.items[start]) || text_equal(words.items[start], "queue")))
        start++;
    if (start == words.count)
        return false;
    words.items[start] += strspn(words.items[start], "!#$@"); /* the usual values of CommandPrefix */
    FOR_EACH (order, orders)
        if (is_order(order, words.items + start, words.count - start))
            return true;
    return false;
}

bool is_bot_order(struct arena *arena, const char *line)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_orders);
    line += strspn(line, " ");
    if (*line == '.' && isalpha((unsigned char)line[1]))
        return true;
    return reads_as_order(arena, simplified(arena, line)) &&
           question_parse(arena, line).intent == NO_QUESTION;
}

/* Fields between carets, as in "^1^Sname^N7", but not a face such as ^_^ or ^o^. */
static bool has_caret_fields(const char *line)
{
    for (const char *c = line; (c = strchr(c, '^')); c++) {
        size_t length = strcspn(c + 1, "^ ");
        if (isalnum((unsigned char)c[1]) && c[1 + length] == '^' && isalnum((unsigned char)c[2 + length]))
            return true;
    }
    return false;
}

bool is_addon_data(const char *line)
{
    enum { LEAST_SEPARATORS = 3 };
    size_t separators = 0;
    for (const char *c = line; *c; c++) {
        /* The chat box cannot type these, and the client puts a tab after an addon's prefix. */
        if (iscntrl((unsigned char)*c) && *c != '\n' && *c != '\r')
            return true;
        separators +=
            c > line && strchr(":;~#=", *c) && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);
    }
    bool is_record = separators >= LEAST_SEPARATORS && !strchr(line, ' ') && !strstr(line, "|H");
    return is_record || has_caret_fields(line) || strncmp(line, "{\"", 2) == 0;
}
