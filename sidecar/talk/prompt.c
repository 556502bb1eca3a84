#include "sidecar/talk/prompt.h"

#include "knowledge/language/lines.h"
#include "knowledge/language/phrases.h"
#include "knowledge/language/topics.h"
#include "knowledge/world/peoples.h"
#include "sidecar/talk/checker/checker.h"

/* English has about four. This leaves room for names, and for other languages. */
enum { BYTES_A_TOKEN = 2 };
enum { LONGEST_QUOTE = 400, LONGEST_HINTS = 300, LINES_A_REPORT = 8, SHORTEST_REMARK = 24 };

#define PART(topic, ...) line_for(arena, "prompt." topic, (struct choice){0}, SLOTS(__VA_ARGS__))

static const char *without_tokens(struct arena *arena, const char *words)
{
    char *plain = text_cut(text_plain(arena, words), LONGEST_QUOTE);
    for (char *c = plain; (c = strpbrk(c, "<>[]")); c++)
        *c = strchr("<[", *c) ? '(' : ')';
    return plain;
}

const char *quoted_words(struct arena *arena, const char *words)
{
    AUTO_JSON json_t *string = json_string(without_tokens(arena, words));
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

const struct language *language_of_request(const struct request *request)
{
    const struct language *named = request->language ? language_named(request->language) : NULL;
    return named ? named : realm_language();
}

bool talks_like_a_player(const struct settings *settings)
{
    return text_equal(settings->chat_style, "player");
}

static bool quotes_its_row(const struct request *request)
{
    return request->rows.count && strstr(request->command.text, request->rows.items[0]);
}

const char *fixed_words(const struct request *request)
{
    return quotes_its_row(request) ? request->rows.items[0] : request->command.text;
}

enum task task_for(const struct request *request)
{
    if (request->purpose == PURPOSE_REPORT)
        return TASK_REPORT;
    /* In gossip a small model swaps who did what to whom. */
    if (request->cast.count != 1)
        return request->cast.count && !request->rows.count ? TASK_SCENE : TASK_NONE;
    if (request->purpose == PURPOSE_ANSWER) {
        const char *fixed = fixed_words(request);
        return strlen(fixed) + SHORTEST_REMARK > LONGEST_LINE || ends_in(fixed, "?") ? TASK_NONE
                                                                                     : TASK_REMARK;
    }
    if (request->purpose == PURPOSE_TALK)
        return request->rows.count ? TASK_NONE : TASK_REPLY;
    if (request->occasion)
        return says_more_than_its_occasion(request) ? TASK_NONE : TASK_REACTION;
    /* Only what a handler says has an event; the director's gossip and taunts have none. */
    return request->command.event_id && request->gist && quotes_its_row(request) ? TASK_REWORDING : TASK_NONE;
}

static const char *rules_of(struct arena *arena, const struct settings *settings)
{
    return arena_printf(arena, "%s%s\n",
                        language_file(language_now(), talks_like_a_player(settings)
                                                          ? "prompts/player_rules.txt"
                                                          : "prompts/rules.txt"),
                        PART("language", {"language", language_now()->own_name}));
}

static const char *card_of(struct arena *arena, const struct settings *settings,
                           const struct character *speaker, struct identity identity)
{
    if (!talks_like_a_player(settings) && topic_named("identity.card")->is_own)
        return identity_card(arena, speaker, identity);
    const struct slot *slots = SLOTS(
        {"name", speaker->name}, {"race", line_word_for(arena, race_name(speaker->race), speaker->name)},
        {"class", line_word_for(arena, class_name(speaker->class_id), speaker->name)},
        {"archetype", trait_card(arena, ARCHETYPE, identity.traits[ARCHETYPE], speaker->name)},
        {"voice", trait_card(arena, VOICE, identity.traits[VOICE], speaker->name)},
        {"temperament", trait_card(arena, TEMPERAMENT, identity.traits[TEMPERAMENT], speaker->name)});
    return line_for(arena, talks_like_a_player(settings) ? "prompt.card.player" : "prompt.card.character",
                    (struct choice){0}, slots);
}

/* Examples in English would have a model answer in English, so a language that is not shipped has only the
 * realm's own. */
static exchange_list examples_for(struct arena *arena, const struct settings *settings,
                                  struct identity identity)
{
    const char *voice = talks_like_a_player(settings) ? "player" : identity.traits[VOICE]->key;
    const struct topic *cues = topic_named("prompt.examples"),
                       *replies = topic_named(arena_printf(arena, "prompt.examples.%s", voice));
    replies = replies ? replies : topic_named("prompt.examples.plain");
    exchange_list examples = {0};
    if (language_now()->is_shipped || replies->is_own)
        for (size_t i = 0; i < MIN(cues->templates.count, replies->templates.count); i++)
            LIST_ADD(arena, examples,
                     (struct exchange){line_fill(arena, cues->templates.items[i], NO_SLOTS),
                                       line_fill(arena, replies->templates.items[i], NO_SLOTS)});
    return examples;
}

struct composer {
    struct arena *arena;
    const struct request *request;
    struct prompt prompt;
    struct text notes; /* what opens the last turn */
    struct text given;
    int64_t room; /* bytes left for what is optional */
};

static bool take_room(struct composer *composer, size_t bytes)
{
    bool fits = (int64_t)bytes <= composer->room;
    composer->room -= fits ? (int64_t)bytes : 0;
    return fits;
}

static void add_note(struct composer *composer, const char *note)
{
    text_addf(&composer->notes, "%s%s", composer->notes.length ? " " : "",
              line_sentence(composer->arena, text_plain(composer->arena, note)));
}

static void add_fact(struct composer *composer, const char *fact)
{
    add_note(composer, fact);
    text_addf(&composer->given, "%s\n", fact);
}

static void add_fact_if_room(struct composer *composer, const char *fact)
{
    fact = text_cut(text_plain(composer->arena, fact), LONGEST_QUOTE);
    if (take_room(composer, strlen(fact) + 2))
        add_fact(composer, fact);
}

/* The note in the topic `prefix`.`key`, if there is one. */
static void add_hint(struct composer *composer, const char *prefix, const char *key)
{
    const char *topic = key ? arena_printf(composer->arena, "prompt.%s.%s", prefix, key) : "";
    if (topic_named(topic))
        add_note(composer, line_for(composer->arena, topic, (struct choice){0},
                                    SLOTS({"listener", composer->request->listener.name})));
}

static const char *person_of(struct arena *arena, const struct character *who)
{
    return PART("person", {"name", who->name}, {"level", arena_printf(arena, "%d", who->level)},
                {"race", line_word_for(arena, race_name(who->race), who->name)},
                {"class", line_word_for(arena, class_name(who->class_id), who->name)});
}

struct person {
    const char *subject, *object, *owner, *is, *was;
};

static const char *with_pronouns(struct arena *arena, const char *story, const char *name,
                                 struct person person)
{
    struct text told = {.arena = arena};
    word_row words = words_in(arena, story);
    FOR_EACH (word, words) {
        if (!text_equal(word->stem, text_fold(arena, name)) || !word->is_capitalised)
            continue;
        bool is_owner = word->stem != word->plain;
        const struct word *verb = word->gap == GAP_SENTENCE && !is_owner ? ahead(words, word, 1) : NULL;
        const char *agreed = !verb                            ? NULL
                             : text_equal(verb->plain, "has") ? "have"
                             : text_equal(verb->plain, "is")  ? person.is
                             : text_equal(verb->plain, "was") ? person.was
                                                              : NULL;
        text_add_bytes(&told, story, (size_t)(word->start - story));
        text_add(&told, is_owner ? person.owner : verb ? person.subject : person.object);
        if (agreed)
            text_addf(&told, " %s", agreed);
        story = agreed ? verb->start + verb->length : word->start + word->length;
    }
    text_add(&told, story);
    return text_string(&told);
}

/* As the listener would put it to the speaker. A small model that is told of somebody by name replies about
 * them, and not to them. */
static const char *between_the_two(struct arena *arena, const struct request *request, const char *story)
{
    story =
        with_pronouns(arena, story, request->listener.name, (struct person){"I", "me", "my", "am", "was"});
    return with_pronouns(arena, story, request->cast.items[0].name,
                         (struct person){"You", "you", "your", "are", "were"});
}

static const char *heard_line(const struct composer *composer, const char *words)
{
    struct arena *arena = composer->arena;
    return PART("heard", {"listener", composer->request->listener.name},
                {"words", quoted_words(arena, words)});
}

/* Some chat templates want the turns to alternate, so a line that got no reply opens the next turn. Returns
 * those that the last turn has to open with. */
static const char *add_conversation(struct composer *composer, recollections conversation)
{
    size_t first = conversation.count;
    for (; first; first--) {
        const struct memory *line = conversation.items[first - 1];
        if (!take_room(composer,
                       strlen(heard_line(composer, line->text)) + (line->reply ? strlen(line->reply) : 1)))
            break;
    }
    struct text turn = {.arena = composer->arena};
    for (size_t i = first; i < conversation.count; i++) {
        const struct memory *line = conversation.items[i];
        bool is_answered = line->reply && *line->reply;
        text_addf(&turn, "%s%s", heard_line(composer, line->text), is_answered ? "" : "\n");
        if (!is_answered)
            continue;
        LIST_ADD(composer->arena, composer->prompt.exchanges,
                 (struct exchange){text_string(&turn), without_tokens(composer->arena, line->reply)});
        turn = (struct text){.arena = composer->arena};
    }
    return text_string(&turn);
}

static void add_memory(struct composer *composer, const struct memory *memory)
{
    struct arena *arena = composer->arena;
    if (memory->kind == MEMORY_DEED) {
        add_fact_if_room(composer, PART("memory.deed", {"story", memory->text}));
        return;
    }
    const char *note = PART("memory.words", {"listener", composer->request->listener.name},
                            {"words", quoted_words(arena, memory->text)});
    if (memory->reply && *memory->reply)
        note = arena_printf(arena, "%s %s", note,
                            PART("memory.reply", {"reply", quoted_words(arena, memory->reply)}));
    if (take_room(composer, strlen(note) + 2))
        add_note(composer, note);
}

static void add_setting(struct composer *composer)
{
    struct arena *arena = composer->arena;
    const struct request *request = composer->request;
    add_note(composer, PART("listener", {"listener", request->listener.name}));
    if (request->place)
        add_fact(composer, PART("place", {"place", request->place}));
    if (request->weather)
        add_fact(composer, PART("weather", {"weather", request->weather}));
}

static void add_recalled(struct composer *composer, const struct background *background)
{
    struct arena *arena = composer->arena;
    FOR_EACH (row, composer->request->named)
        if (language_now() == english())
            add_fact_if_room(composer, *row);
    FOR_EACH (memory, background->memories)
        add_memory(composer, *memory);
    FOR_EACH (story, background->stories)
        add_fact_if_room(composer, PART("memory.story", {"story", *story}));
}

/* The rest of the card, where the line gives it an opening. */
static void add_quirks(struct composer *composer, struct identity identity)
{
    struct arena *arena = composer->arena;
    const struct request *request = composer->request;
    const char *name = request->cast.items[0].name,
               *habit = trait_card(arena, HABIT, identity.traits[HABIT], name);
    word_row heard = words_in(arena, request->heard);
    bool is_personal = false;
    FOR_EACH (word, heard)
        is_personal |= plays(word, "you") || plays(word, "your");
    if (is_personal && text_equal(request->recognised, "wonder"))
        add_note(composer, PART("motivation", {"motivation", trait_card(arena, MOTIVATION,
                                                                        identity.traits[MOTIVATION], name)}));
    if (keyword_relevance(arena, request->heard, habit) > 0)
        add_note(composer, PART("habit", {"habit", habit}));
}

/* What the last turn ends with, which is what a small model attends to. */
static const char *cue_for(const struct composer *composer, enum task task)
{
    struct arena *arena = composer->arena;
    const struct request *request = composer->request;
    const char *heard = request->heard ? request->heard : "";
    if (task == TASK_REMARK)
        return PART("task.remark", {"words", quoted_words(arena, heard)});
    if (task == TASK_REWORDING)
        return PART("task.rewording", {"words", quoted_words(arena, request->command.text)});
    if (task == TASK_REPLY)
        return heard_line(composer, heard);
    const char *story = between_the_two(arena, request, request->occasion);
    return PART("task.reaction", {"story", line_sentence(arena, story)});
}

/* The examples count as private, since a small model falls back on them. */
static void add_fixed_start(struct composer *composer, const struct settings *settings,
                            struct identity identity)
{
    struct arena *arena = composer->arena;
    struct prompt *prompt = &composer->prompt;
    struct text private = {.arena = arena};
    text_add(&private, prompt->system);
    prompt->exchanges = examples_for(arena, settings, identity);
    FOR_EACH (example, prompt->exchanges) {
        text_addf(&private, "\n%s", example->assistant);
        composer->room -= (int64_t)strlen(example->user);
    }
    composer->room -= (int64_t) private.length;
    prompt->private = text_string(&private);
}

static void compose_speech(struct composer *composer, const struct settings *settings,
                           const struct background *background)
{
    struct arena *arena = composer->arena;
    const struct request *request = composer->request;
    struct prompt *prompt = &composer->prompt;
    enum task task = task_for(request);
    const char *cue = cue_for(composer, task);

    add_fixed_start(composer, settings, background->identity);
    text_addf(&composer->given, "%s\n%s\n%s\n%s\n", person_of(arena, request->cast.items),
              person_of(arena, &request->listener), task == TASK_REACTION ? request->occasion : "",
              task == TASK_REWORDING ? request->command.text : "");
    if (task != TASK_REMARK) {
        add_setting(composer);
        add_hint(composer, "feeling", request->feeling);
        composer->room -= (int64_t)(composer->notes.length + strlen(cue) + LONGEST_HINTS);
    }
    const char *unanswered = add_conversation(composer, background->conversation);
    add_recalled(composer, background);
    if (task == TASK_REPLY && request->heard && !talks_like_a_player(settings))
        add_quirks(composer, background->identity);
    add_hint(composer, "talk", task == TASK_REPLY ? request->recognised : NULL);

    if (task == TASK_REMARK) /* no number is the remark's to give, not even a level */
        composer->given = (struct text){.arena = arena};
    else
        prompt->facts = facts_shared(arena, request, text_string(&composer->given));
    text_addf(&composer->given, "%s.\n%s.", request->cast.items[0].name, request->listener.name);
    if (task != TASK_REMARK && request->gist && !strings_have(prompt->facts, request->gist))
        LIST_ADD(arena, prompt->facts, request->gist);
    FOR_EACH (fact, prompt->facts)
        add_note(composer, PART("gist", {"gist", *fact}));
    prompt->user = arena_printf(arena, "%s%s%s%s", unanswered, text_string(&composer->notes),
                                composer->notes.length ? " " : "", cue);
}

static void compose_report(struct composer *composer)
{
    struct arena *arena = composer->arena;
    const struct request *request = composer->request;
    if (request->place)
        text_addf(&composer->given, "%s\n", PART("place", {"place", request->place}));
    text_add(&composer->given, "KNOWN\n");
    FOR_EACH (row, request->rows)
        text_addf(&composer->given, "- %s\n", text_plain(arena, *row));
    text_addf(&composer->given, "%s\n", request->command.text);
    composer->prompt.private = composer->prompt.system;
    composer->prompt.user = arena_printf(arena, "%sTASK\n%s %s", text_string(&composer->given),
                                         PART("task.report", {"listener", request->listener.name}),
                                         request->gist ? PART("gist", {"gist", request->gist}) : "");
}

static struct prompt scene_prompt(struct arena *arena, const struct settings *settings,
                                  const struct request *request, const struct background *background)
{
    struct text system = {.arena = arena}, given = {.arena = arena}, order = {.arena = arena};
    string_list speeches = speeches_of(arena, request->command.text);
    text_add(&system, rules_of(arena, settings));
    text_addf(&given, "%s.\nDRAFT\n", person_of(arena, &request->listener));
    for (size_t i = 0; i < MIN(request->cast.count, speeches.count); i++) {
        const struct character *speaker = &request->cast.items[i];
        const char *card =
            card_of(arena, settings, speaker, i ? background->others.items[i - 1] : background->identity);
        text_addf(&system, "\n%s", PART("card", {"name", speaker->name}, {"card", card}));
        text_addf(&given, "%s: %s\n", text_plain(arena, speaker->name), speeches.items[i]);
        text_addf(&order, "%s%s", i ? ", " : "", speaker->name);
    }
    return (struct prompt){.system = text_string(&system),
                           .user = arena_printf(arena, "%sTASK\n%s %s", text_string(&given),
                                                PART("task.scene", {"order", text_string(&order)}),
                                                request->gist ? PART("gist", {"gist", request->gist}) : ""),
                           .lines = (int64_t)request->cast.count,
                           .given = text_string(&given),
                           .private = text_string(&system)};
}

struct prompt prompt_for(struct arena *arena, const struct settings *settings, const struct request *request,
                         const struct background *background)
{
    /* The last turn is the listener's, who is "I" in it. */
    ADDRESSING((struct addressing){language_of_request(request), request->listener.name,
                                   request->cast.count ? request->cast.items[0].name : NULL});
    if (task_for(request) == TASK_SCENE)
        return scene_prompt(arena, settings, request, background);
    bool is_report = request->purpose == PURPOSE_REPORT;
    const char *card = is_report ? PART("reporter", {0})
                                 : card_of(arena, settings, request->cast.items, background->identity);
    struct composer composer = {arena,
                                request,
                                {.system = arena_printf(arena, "%s\n%s", rules_of(arena, settings), card),
                                 .lines = is_report ? LINES_A_REPORT : 1},
                                .notes = {.arena = arena},
                                .given = {.arena = arena},
                                .room =
                                    (settings->model_num_ctx - settings->model_num_predict) * BYTES_A_TOKEN};
    if (is_report)
        compose_report(&composer);
    else
        compose_speech(&composer, settings, background);
    composer.prompt.given = text_string(&composer.given);
    return composer.prompt;
}

struct model_call call_for(const struct prompt *prompt)
{
    return (struct model_call){.kind = CALL_CHAT,
                               .system = prompt->system,
                               .exchanges = prompt->exchanges,
                               .user = prompt->user,
                               .lines = prompt->lines,
                               .stops_at_newline = prompt->lines == 1};
}
