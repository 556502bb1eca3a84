#include "knowledge/answers/abilities.h"
#include "knowledge/helpers/asking.h"
#include "knowledge/people/characters.h"
#include "pipeline/cli/output.h"
#include "pipeline/control.h"
#include "pipeline/handler.h"
#include "sidecar/cli/cli.h"

#include <stdio.h>

static int read_inquiry(struct invocation *call, struct world *world, struct inquiry *inquiry)
{
    TRY(character_named(call->db, call->arena, cli_shift(call), &inquiry->asker));
    struct place place;
    TRY(last_known_place(call->db, call->arena, inquiry->asker.guid, &place));
    inquiry->spot = spot_of(call->arena, &place);
    if (cli_option(call, "speaker")) {
        struct character *speaker = ARENA_NEW(call->arena, struct character);
        TRY(character_named(call->db, call->arena, cli_option(call, "speaker"), speaker));
        inquiry->bot = speaker;
    }
    const char *line = cli_phrase(call);
    if (strlen(line) > LONGEST_QUESTION)
        return errorf(-EBADMSG, "a question has at most %d bytes", LONGEST_QUESTION);
    inquiry->choice = (struct choice){.seed = inquiry->asker.guid, .turn = strlen(line)};
    TRY(control_now(call->db, &inquiry->now));

    /* A world that cannot be loaded is no matter for small talk, or for what our own tables answer. */
    int loaded = world_load(&call->settings, world);
    const char *why_not = loaded < 0 ? arena_strdup(call->arena, error_message()) : NULL;
    inquiry->world = loaded < 0 ? NULL : world;
    TRY(question_read(inquiry, line));
    const struct question *question = &inquiry->question;
    return why_not && question->aim != CHATS && !(question->aim == ASKS && question->ability->lookup)
               ? errorf(loaded, "%s", why_not)
               : 0;
}

static void explain(struct invocation *call, json_t *reading)
{
    static const struct column columns[] = {
        {"WORDS", "words"}, {"KIND", "kind"}, {"PART", "part"}, {"MEANING", "names"}, {0}};
    static const char *const keys[][2] = {
        {"language", "Language"}, {"reading", "Read as"},       {"taken_as", "Taken as"},
        {"intent", "Intent"},     {"confidence", "Confidence"}, {"strays", "Stray words"},
        {"doubt", "Doubt"}};
    putchar('\n');
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        printf("%-12s %s\n", keys[i][1], member_words(call->arena, reading, keys[i][0], AS_IS));
    putchar('\n');
    print_list(call, json_object_get(reading, "things"), columns, "It names nothing.");
}

static int ask(struct invocation *call)
{
    static const struct column columns[] = {{"QUEST", "quest", AS_IS},
                                            {"ENTRY", "entry", AS_IS},
                                            {"ZONE", "zone", AS_IS},
                                            {"NAME", "name", AS_IS},
                                            {0}};
    AUTO_WORLD struct world world = {0};
    struct inquiry inquiry = {call->db, call->arena, &call->settings};
    struct answer answer;
    TRY(read_inquiry(call, &world, &inquiry));
    TRY(answer_inquiry(&inquiry, &answer));

    AUTO_JSON json_t *json = answer_json(&inquiry, &answer);
    if (cli_option(call, "explain"))
        json_object_set_new(json, "explanation", question_json(call->arena, &inquiry.question));
    print_result(call, json, "%s", answer.text);
    if (!call->json && answer.rows.count) {
        putchar('\n');
        print_list(call, json_object_get(json, "rows"), columns, "");
    }
    if (!call->json && cli_option(call, "explain"))
        explain(call, json_object_get(json, "explanation"));
    return 0;
}

const struct cli_command ask_commands[] = {
    {"ask", "NAME QUESTION...", "Answer a character's question from the realm's tables.",
     PARAMS({"speaker", PARAM_TEXT, "NAME",
             "the bot who is asked, for questions about them and what they have heard"},
            {"explain", PARAM_SWITCH, NULL, "show what was recognised in the question"}),
     NEEDS_SCHEMA, ask, .about = "Answer a question from the realm's tables", .section = "Talking",
     .examples = EXAMPLES({"Ada 'where should I quest?'", "Get advice for Ada's level and faction"},
                          {"Ada 'any news?' --speaker Brom", "Ask what one bot has heard"},
                          {"Ada 'wheres the ah' --explain", "See how a line is understood"})},
    {0},
};
