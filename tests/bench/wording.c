/* Plays a file of lines through the real prompt, a real model and the checker. `make bench-model` runs it.
 *
 *   bench-wording FILE [FOLDER]
 *
 * FOLDER gets what a reader needs to judge the run: pairs.txt, pairs-key.txt and spoken.txt. */
#include "core/file.h"
#include "knowledge/language/lines.h"
#include "sidecar/talk/judgement.h"
#include "sidecar/talk/model/rig.h"
#include "sidecar/talk/trial.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/support.h"

#include <stdio.h>

enum { SMALL_TALK, ANSWERS, REACTIONS, KINDS };

static const char *const kind_names[] = {"talk", "answer", "react", NULL};
static const struct character listener = {.guid = 1, .name = "Wren", .race = 3, .class_id = 3, .level = 20};

static struct settings settings;
static struct rig rig;
static FILE *pairs, *key, *spoken;
static uint64_t seed = 1;

/* The speaker of the lines at hand. */
static struct {
    struct character who;
    struct background background;
    const char *manner, *feeling;
    bool is_new;
} speaker = {.who.guid = 1};

static struct {
    int lines, spoken;
} counts[KINDS];
static samples first_times, later_times;

static const char *next_field(char **rest)
{
    return *rest ? text_trim(strsep(rest, "|")) : "";
}

static void begin_bot(char *fields)
{
    static const int callings[][2] = {{1, 1}, {3, 2}, {4, 11}, {7, 8}, {11, 5}, {1, 4}};
    uint32_t guid = speaker.who.guid + 1;
    const int *calling = callings[guid % COUNT_OF(callings)];
    speaker.who = (struct character){.guid = guid,
                                     .name = next_field(&fields),
                                     .race = calling[0],
                                     .class_id = calling[1],
                                     .level = 21,
                                     .bot = true};
    speaker.manner = next_field(&fields);
    speaker.feeling = next_field(&fields);
    speaker.is_new = true;
    speaker.background = (struct background){identity_of(&speaker.who)};
    settings.chat_style = text_equal(speaker.manner, "player") ? "player" : "character";
    if (trait_with_key(VOICE, speaker.manner))
        speaker.background.identity.traits[VOICE] = trait_with_key(VOICE, speaker.manner);
}

/* The first speech of a wording, as the speaker's style has it. */
static const char *template_of(const char *topic, const struct slot *slots)
{
    static uint64_t turn;
    const char *casual = format("player.%s", topic);
    topic = talks_like_a_player(&settings) && topic_named(casual) ? casual : topic;
    const char *wording = line_for(&test_arena, topic, (struct choice){speaker.who.guid, turn++}, slots);
    must(error_deferred(0));
    const char *divider = strstr(wording, " // ");
    return divider ? arena_copy(&test_arena, wording, (size_t)(divider - wording)) : wording;
}

static const char *in_own_voice(const char *topic)
{
    const char *own = format("voice.%s.%s", speaker.manner, topic);
    return topic_named(own) ? own : format("voice.plain.%s", topic);
}

/* By turns in the bot's own voice and in the words that all share. */
static void make_small_talk(struct request *request, char *fields)
{
    request->purpose = PURPOSE_TALK;
    request->heard = next_field(&fields);
    request->recognised = next_field(&fields);
    const char *shared = format("talk.%s", request->recognised);
    request->command.text = template_of(
        counts[SMALL_TALK].lines % 2 && topic_named(shared) ? shared : in_own_voice(request->recognised),
        SLOTS({"player", listener.name}, {"side", "Alliance"}));
}

static void make_answer(struct request *request, char *fields)
{
    request->purpose = PURPOSE_ANSWER;
    request->heard = next_field(&fields);
    LIST_ADD(&test_arena, request->rows, next_field(&fields));
    request->command.text = template_of(in_own_voice("answer"), SLOTS({"line", request->rows.items[0]}));
}

static void make_reaction(struct request *request, char *fields)
{
    request->purpose = PURPOSE_SCENE;
    request->occasion = next_field(&fields);
    const char *topic = format("react.%s", next_field(&fields));
    const char *slot = next_field(&fields), *value = next_field(&fields);
    request->command.text =
        template_of(topic, SLOTS({"player", listener.name}, {"first", speaker.who.name},
                                 {"place", request->place}, {slot, *value ? value : NULL}));
    request->gist = *value && strstr(request->command.text, value) ? value : NULL;
}

static struct request request_for(int kind, char *fields)
{
    struct request request = {.listener = listener, .place = "Westfall", .feeling = speaker.feeling};
    LIST_ADD(&test_arena, request.cast, speaker.who);
    (kind == SMALL_TALK ? make_small_talk : kind == ANSWERS ? make_answer : make_reaction)(&request, fields);
    return request;
}

static const char *conversation_so_far(void)
{
    struct text text = {.arena = &test_arena};
    FOR_EACH (line, speaker.background.conversation)
        text_addf(&text, "   (earlier: \"%s\" - \"%s\")\n", (*line)->text,
                  (*line)->reply ? (*line)->reply : "");
    return text_string(&text);
}

static void note_for_the_reader(const struct request *request, int kind, const char *line)
{
    static int number, pair;
    fprintf(spoken, "%d. %s, %s, by %s\n%s   %s: %s\n", ++number, kind_names[kind], speaker.manner,
            speaker.who.name, conversation_so_far(), request->heard ? "Wren" : "Occasion",
            request->heard ? request->heard : request->occasion);
    FOR_EACH (row, request->rows)
        fprintf(spoken, "   Fact: %s\n", *row);
    fprintf(spoken, "   Template: %s\n   Spoken: %s\n\n", request->command.text, line);
    if (kind != SMALL_TALK)
        return;
    bool is_first = random_below(&seed, 2);
    const char *template = *request->command.text ? request->command.text : "(says nothing)";
    fprintf(pairs, "%d. (voice: %s; feeling for Wren: %s)\n%s   Wren: %s\n   A: %s\n   B: %s\n\n", ++pair,
            speaker.manner, speaker.feeling, conversation_so_far(), request->heard,
            is_first ? line : template, is_first ? template : line);
    fprintf(key, "%d. the model is %s\n", pair, is_first ? "A" : "B");
}

static void play(int kind, char *fields)
{
    struct request request = request_for(kind, fields);
    struct prompt prompt = prompt_for(&test_arena, &settings, &request, &speaker.background);
    struct model_call call = call_for(&prompt);
    const char *reason = reason_not_to_ask(&settings, &request);
    if (!reason)
        for (rig_submit(&rig, &call, settings.model_timeout); rig_is_running(&call);)
            scheduler_run(rig.scheduler, SECOND);
    struct wording wording =
        reason ? template_because(&request, reason)
               : judge_reply(&call, &settings, lexicon_new(&test_arena, NULL), &request, &prompt);

    printf("%s (%s), %s: %s\n  template: %s\n", speaker.who.name, speaker.manner, kind_names[kind],
           request.heard ? request.heard : request.occasion, request.command.text);
    if (wording.by_model)
        printf("  model:    %s\n", wording.text);
    else
        printf("  not used: %s%s%s\n", wording.outcome, wording.rejected ? "\n            " : "",
               wording.rejected ? wording.rejected : "");
    printf("  %.1f s\n", (double)call.took / SECOND);
    fflush(stdout);

    counts[kind].lines++;
    counts[kind].spoken += wording.by_model;
    if (!reason)
        samples_add(speaker.is_new ? &first_times : &later_times, (double)call.took / SECOND);
    speaker.is_new &= reason != NULL;
    if (wording.by_model && spoken)
        note_for_the_reader(&request, kind, wording.text);
    if (!request.heard)
        return;
    struct memory *line = ARENA_NEW(&test_arena, struct memory);
    *line = (struct memory){.kind = MEMORY_PARTY, .text = request.heard, .reply = wording.text};
    LIST_ADD(&test_arena, speaker.background.conversation, line);
}

static void play_line(char *line)
{
    const char *label = next_field(&line);
    bool follows_on = *label == '+';
    int kind = strings_index(kind_names, label + follows_on);
    if (!follows_on)
        speaker.background.conversation.count = 0;
    if (text_equal(label, "bot"))
        begin_bot(line);
    else if (kind >= 0)
        play(kind, line);
    else if (*label && *label != '#')
        give_up("no line starts with '%s'", label);
}

static FILE *created(const char *folder, const char *name)
{
    FILE *file = fopen(format("%s/%s", folder, name), "we");
    if (!file)
        give_up("cannot write %s in %s", name, folder);
    return file;
}

static void print_times(const char *which, samples times)
{
    if (times.count)
        printf("%s: p50 %.1f s, p95 %.1f s, of %zu\n", which, percentile(times, 50), percentile(times, 95),
               times.count);
}

int main(int argc, char **argv)
{
    if (argc < 2 || !getenv("TEST_MODEL_URL"))
        give_up("it needs a file of lines, and Ollama; `make bench-model` runs it");
    must(traits_load(english(), ""));
    settings_set_defaults(&test_arena, &settings);
    settings.model_url = getenv("TEST_MODEL_URL");
    settings.model_name = getenv("TEST_MODEL_NAME");
    settings.model_timeout = 5 * MINUTE;
    if (argc > 2) {
        pairs = created(argv[2], "pairs.txt");
        key = created(argv[2], "pairs-key.txt");
        spoken = created(argv[2], "spoken.txt");
    }
    char *rest;
    int64_t load_time;
    must(file_read_text(&test_arena, argv[1], 1 << 20, &rest));
    must(trial_warm_up(&settings, &load_time));
    must(rig_open(&test_arena, &settings, 1, &rig));
    while (rest)
        play_line(strsep(&rest, "\n"));
    rig_close(&rig);

    for (int kind = 0; kind < KINDS; kind++)
        printf("%s: the model's line is spoken for %d of %d\n", kind_names[kind], counts[kind].spoken,
               counts[kind].lines);
    print_times("A bot's first line", first_times);
    print_times("Its later lines", later_times);
    return 0;
}
