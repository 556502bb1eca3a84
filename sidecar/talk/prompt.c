#include "sidecar/talk/prompt.h"

#include "core/embedded.h"
#include "knowledge/language/dictionary.h"
#include "knowledge/language/lines.h"
#include "knowledge/language/topics.h"
#include "knowledge/world/peoples.h"

/* English has about four. This leaves room for names, and for other languages. */
enum { BYTES_A_TOKEN = 2 };
enum { LONGEST_QUOTE = 400, LINES_A_REPORT = 8 };

#define PART(topic, ...) line_for(arena, "prompt." topic, (struct choice){0}, SLOTS(__VA_ARGS__))

const char *quoted_words(struct arena *arena, const char *words)
{
    char *plain = text_cut(text_plain(arena, words), LONGEST_QUOTE);
    for (char *c = plain; (c = strpbrk(c, "<>[]")); c++)
        *c = strchr("<[", *c) ? '(' : ')';
    AUTO_JSON json_t *string = json_string(plain);
    return json_text(arena, string);
}

string_list speeches_of(struct arena *arena, const char *text)
{
    string_list speeches = {0};
    for (char *rest = arena_strdup(arena, text); rest;) {
        const char *speech = text_trim(strsep(&rest, "\n"));
        if (*speech)
            LIST_ADD(arena, speeches, speech);
    }
    return speeches;
}

static const char *system_text(struct arena *arena, const struct settings *settings,
                               const struct request *request, const struct background *background)
{
    struct text system = {.arena = arena};
    text_addf(&system, "%s- %s\n", embedded_text("knowledge/language/english/prompts/rules.txt"),
              PART("language", {"language", settings->text_language}));
    if (request->purpose == PURPOSE_REPORT)
        text_addf(&system, "\n%s\n", PART("reporter", {0}));
    for (size_t i = 0; i < background->identities.count; i++) {
        const struct character *speaker = &request->cast.items[i];
        const char *card = identity_card(arena, speaker, background->identities.items[i]);
        text_addf(&system, "\n%s\n",
                  request->cast.count > 1 ? PART("card", {"name", speaker->name}, {"card", card}) : card);
    }
    return text_string(&system);
}

static void add_person(struct text *text, const struct character *who)
{
    struct arena *arena = text->arena;
    text_addf(text, "- %s\n",
              PART("person", {"name", who->name}, {"level", arena_printf(arena, "%d", who->level)},
                   {"race", line_word(arena, race_name(who->race))},
                   {"class", line_word(arena, class_name(who->class_id))}));
}

static void add_setting(struct text *text, const struct request *request)
{
    struct arena *arena = text->arena;
    if (request->purpose != PURPOSE_REPORT) {
        text_add(text, "CAST\n");
        FOR_EACH (speaker, request->cast)
            add_person(text, speaker);
        add_person(text, &request->listener);
    }
    text_add(text, request->place || request->weather ? "SCENE\n" : "");
    if (request->place)
        text_addf(text, "- %s\n", PART("place", {"place", request->place}));
    if (request->weather)
        text_addf(text, "- %s\n", PART("weather", {"weather", request->weather}));
    text_add(text, "KNOWN\n");
    FOR_EACH (row, request->rows)
        text_addf(text, "- %s\n", text_plain(arena, *row));
    if (request->purpose == PURPOSE_REPORT)
        text_addf(text, "%s\n", request->command.text);
}

static const char *draft_of(struct arena *arena, const struct request *request)
{
    struct text draft = {.arena = arena};
    string_list speeches = speeches_of(arena, request->command.text);
    text_add(&draft, "DRAFT\n");
    for (size_t i = 0; i < MIN(speeches.count, request->cast.count); i++)
        text_addf(&draft, "%s: %s\n", text_plain(arena, request->cast.items[i].name), speeches.items[i]);
    return text_string(&draft);
}

static const char *task_of(struct arena *arena, const struct request *request)
{
    struct text task = {.arena = arena}, order = {.arena = arena};
    FOR_EACH (speaker, request->cast)
        text_addf(&order, "%s%s", order.length ? ", " : "", speaker->name);
    const struct slot *slots = SLOTS({"listener", request->listener.name}, {"speaker", text_string(&order)},
                                     {"order", text_string(&order)});
    if (request->heard)
        text_addf(&task, "%s\n",
                  PART("heard", {"listener", request->listener.name},
                       {"words", quoted_words(arena, request->heard)}));
    const char *hint = request->recognised ? arena_printf(arena, "prompt.talk.%s", request->recognised) : "";
    if (topic_named(hint))
        text_addf(&task, "%s\n", line_for(arena, hint, (struct choice){0}, slots));
    text_addf(&task, "TASK\n%s",
              line_for(arena, arena_printf(arena, "prompt.task.%s", purpose_name(request->purpose)),
                       (struct choice){0}, slots));
    if (request->gist)
        text_addf(&task, " %s", PART("gist", {"gist", request->gist}));
    return text_string(&task);
}

static void add_if_room(struct text *text, int64_t *room, const char *line)
{
    if ((int64_t)strlen(line) + 3 > *room)
        return;
    *room -= (int64_t)strlen(line) + 3;
    text_addf(text, "- %s\n", line);
}

static const char *exchange_of(struct arena *arena, const struct request *request,
                               const struct memory *memory)
{
    const char *words = PART("memory.words", {"listener", request->listener.name},
                             {"words", quoted_words(arena, memory->text)});
    return memory->reply ? arena_printf(arena, "%s %s", words,
                                        PART("memory.reply", {"reply", quoted_words(arena, memory->reply)}))
                         : words;
}

struct prompt prompt_for(struct arena *arena, const struct settings *settings, const struct request *request,
                         const struct background *background)
{
    struct prompt prompt = {.system = system_text(arena, settings, request, background),
                            .lines = request->purpose == PURPOSE_REPORT ? LINES_A_REPORT
                                                                        : (int64_t)request->cast.count};
    struct text given = {.arena = arena}, earlier = {.arena = arena};
    add_setting(&given, request);
    const char *draft = request->purpose == PURPOSE_SCENE ? draft_of(arena, request) : "",
               *task = task_of(arena, request);

    int64_t room = (settings->model_num_ctx - prompt.lines * settings->model_num_predict) * BYTES_A_TOKEN -
                   (int64_t)(strlen(prompt.system) + given.length + strlen(draft) + strlen(task));
    FOR_EACH (row, request->named)
        if (is_english(settings->text_language))
            add_if_room(&given, &room, text_plain(arena, *row));
    FOR_EACH (item, background->memories) {
        if ((*item)->kind == MEMORY_DEED)
            add_if_room(&given, &room, (*item)->text);
        else
            add_if_room(&earlier, &room, exchange_of(arena, request, *item));
    }
    FOR_EACH (story, background->stories)
        add_if_room(&given, &room, text_cut(text_plain(arena, *story), LONGEST_QUOTE));
    text_add(&given, draft);

    prompt.given = text_string(&given);
    prompt.user = arena_printf(arena, "%s%s%s%s", prompt.given, earlier.length ? "EARLIER\n" : "",
                               text_string(&earlier), task);
    return prompt;
}
