/* Against a real Ollama, which `make test-model` provides. */
#include "knowledge/people/recall.h"
#include "sidecar/talk/second_opinion.h"
#include "tests/fixtures/talk.h"
#include "tests/talk/calls.h"

#include <curl/curl.h>
#include <stdio.h>

/* Points the settings at Ollama, or skips the test if there is none. */
static void use_ollama(void)
{
    if (!getenv("TEST_MODEL_URL"))
        skip_test("it needs Ollama; `make test-model` runs it");
    set_setting("model.url", getenv("TEST_MODEL_URL"));
    set_setting("model.name", getenv("TEST_MODEL_NAME"));
    set_setting("model.embed_name", getenv("TEST_EMBED_NAME"));
    set_setting("model.timeout", "100s");
}

/* Random weights go through the same server, but make no sense. */
static bool model_makes_sense(void)
{
    return !text_equal(getenv("TEST_MODEL_IS_RANDOM"), "1");
}

/* Case 0 is Ollama's own API, and case 1 the OpenAI-compatible one. */
static struct scheduler *open_api(int is_openai)
{
    if (is_openai)
        set_setting("model.url", format("%s/v1", getenv("TEST_MODEL_URL")));
    return open_scheduler();
}

/* The model samples, so now and then it rambles past its tokens or misses the point. */
static void expect_an_answer(struct scheduler *scheduler)
{
    const struct model_call *model_call = NULL;
    for (int attempt = 0; attempt < 8; attempt++) {
        model_call = run_call(scheduler, chat_call(1, "What is the capital of France?"));
        if (model_call->end == CALL_UNUSABLE)
            continue;
        expect_end(model_call, CALL_DONE);
        ck_assert_msg(text_is_utf8(model_call->text) && !strstr(model_call->text, "<|im_"), "%s",
                      model_call->text);
        if (!model_makes_sense() || strstr(model_call->text, "Paris"))
            return;
    }
    ck_abort_msg("no answer; the last was: %s", model_call->text ? model_call->text : model_call->fault);
}

TEST_EACH(ollama_answers_a_question, 2)
{
    use_ollama();
    expect_an_answer(open_api(_i));
}

static double dot_product(struct vector a, struct vector b)
{
    ck_assert_uint_eq(a.count, b.count);
    double sum = 0;
    for (size_t i = 0; i < a.count; i++)
        sum += (double)a.values[i] * b.values[i];
    return sum;
}

TEST_EACH(ollama_embeds_like_texts_near_each_other, 2)
{
    use_ollama();
    struct model_call *model_call = embed_call(1, "We killed the dragon.", "The price of bread has gone up.");
    LIST_ADD(&test_arena, model_call->inputs, "Our party slew that wyrm.");
    expect_end(run_call(open_api(_i), model_call), CALL_DONE);
    ck_assert_uint_eq(model_call->vectors.count, 3);
    const struct vector *vectors = model_call->vectors.items;
    ck_assert_double_eq_tol(dot_product(vectors[0], vectors[0]), 1, 0.001);
    if (model_makes_sense())
        ck_assert_double_gt(dot_product(vectors[0], vectors[2]), dot_product(vectors[0], vectors[1]) + 0.1);
}

/* The context size that the chat model is loaded with, or 0. */
static int64_t loaded_context(void)
{
    char *body;
    size_t length;
    FILE *stream = open_memstream(&body, &length);
    CURL *curl = curl_easy_init();
    curl_easy_setopt(curl, CURLOPT_URL, format("%s/api/ps", getenv("TEST_MODEL_URL")));
    curl_easy_setopt(curl, CURLOPT_PROXY, "");
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, stream);
    ck_assert_int_eq(curl_easy_perform(curl), CURLE_OK);
    curl_easy_cleanup(curl);
    fclose(stream);
    AUTO_JSON json_t *loaded = json_loads(body, 0, NULL);
    free(body);

    size_t i;
    const json_t *model;
    json_array_foreach (json_object_get(loaded, "models"), i, model)
        if (strstr(json_string_value(json_object_get(model, "name")), settings.model_name))
            return json_integer_value(json_object_get(model, "context_length"));
    return 0;
}

TEST(a_warm_up_loads_the_model_as_later_calls_want_it)
{
    use_ollama();
    set_setting("model.num_ctx", "1536");
    struct scheduler *scheduler = open_scheduler();
    ck_assert_int_ne(loaded_context(), 1536);
    expect_end(run_call(scheduler, warm_call()), CALL_DONE);
    ck_assert_int_eq(loaded_context(), 1536);
    expect_end(run_call(scheduler, embed_call(1, "a", NULL)), CALL_DONE);
    expect_an_answer(scheduler);
    ck_assert_int_eq(loaded_context(), 1536);
}

TEST_EACH(a_missing_model_is_named_with_its_fix, 2)
{
    use_ollama();
    keep_log();
    set_setting("model.embed_name", "nope");
    struct scheduler *scheduler = open_api(_i);
    const struct model_call *model_call = run_call(scheduler, embed_call(1, "a", NULL));
    expect_end(model_call, CALL_FAILED);
    expect_in(model_call->fault, "model.embed_name");
    expect_an_answer(scheduler);

    set_setting("model.name", "nope");
    model_call = run_call(open_api(_i), chat_call(1, "Hello"));
    expect_end(model_call, CALL_FAILED);
    expect_in(model_call->fault, _i ? "'nope' not found); check model.name" : "run `ollama pull nope`");
}

TEST(a_player_cancels_a_real_ambient_call)
{
    use_ollama();
    keep_log();
    set_setting("model.slots", "1");
    struct scheduler *scheduler = open_scheduler();
    expect_end(run_call(scheduler, warm_call()), CALL_DONE);

    /* The model may end its tale before it is cancelled. Ollama has two slots, so three cancelled calls
     * that it went on with would keep the player waiting. */
    for (int cancelled = 0; cancelled < 3;) {
        struct model_call *tale = chat_call(0, "Tell a very long story about a dragon, in fifty chapters.");
        tale->system = NULL;
        tale->lines = 1000;
        submit(scheduler, tale);
        scheduler_run(scheduler, 200);
        expect_end(run_call(scheduler, embed_call(1, "a", NULL)), CALL_DONE);
        cancelled += tale->end == CALL_CANCELLED;
    }
    expect_an_answer(scheduler);
    ck_assert_str_eq(kept_log(), "");
}

TEST_EACH(ollama_keeps_a_second_opinion_to_the_schema, 2)
{
    use_ollama();
    struct request request = {.heard = "burdock boar, yes or no?"};
    struct alternative where = {"whereabouts", .example = "where is {creature}"};
    LIST_ADD(&test_arena, where.arguments, "Burdock Boar");
    LIST_ADD(&test_arena, request.alternatives, where);
    struct model_call *model_call = chat_call(1, "");
    struct model_call opinion = second_opinion_call(&test_arena, &request);
    model_call->system = opinion.system;
    model_call->user = opinion.user;
    model_call->schema = opinion.schema;
    expect_end(run_call(open_api(_i), model_call), CALL_DONE);
    AUTO_JSON json_t *pick = json_loads(model_call->text, 0, NULL);
    ck_assert_msg(IS_ONE_OF(json_string_value(json_object_get(pick, "lookup")), "none", "whereabouts"), "%s",
                  model_call->text);
}

#define REACHED_THE_MODEL "by_model OR rejected IS NOT NULL OR outcome LIKE '%num_predict%'"

static void use_ollama_for_chat(void)
{
    set_setting("chat.patience", "50s");
    set_setting("model.num_predict", "40");
    use_ollama();
}

/* A model this small gets most lines wrong. Whatever it says, the player gets the row. */
TEST(through_ollama_every_answer_keeps_its_row_and_no_row_is_no_answer)
{
    use_ollama_for_chat();
    given(NOON, "kill", kill_json(bot("Moo"), creature(7, "Old Gristlejaw", RANK_RARE, 20), HERE));
    for (int i = 0; i < 3; i++)
        expect_in(text_fold(&test_arena, whisper("Grub", "any bounties")), "old gristlejaw");
    expect_in(whisper("Grub", "where is zorblax"), "know");
    expect_sql("answer|3\nunknown|0",
               "SELECT purpose, SUM(" REACHED_THE_MODEL ") FROM hearsay_requests GROUP BY 1 ORDER BY 1");
}

TEST(through_ollama_a_memory_is_recalled_by_meaning)
{
    use_ollama_for_chat();
    static const char *const lines[] = {"my puppy chewed through my boots",
                                        "bread costs too much these days",
                                        "the rain never stops",
                                        "i sharpened my sword",
                                        "what a steep hill",
                                        "my aunt plays the lute"};
    for (size_t i = 0; i < COUNT_OF(lines); i++)
        given_chat(NOON - DAY + (int64_t)i, "Ann", "whisper", lines[i], "Grub");
    ck_assert_str_ne(whisper("Grub", "dogs are such trouble"), "");
    expect_sql("1", "SELECT " REACHED_THE_MODEL " FROM hearsay_requests");
    whisper("Grub", "anyway"); /* which gets the last line its vector */

    memory_list memories;
    struct character grub = somebody("Grub"), ann = somebody("Ann");
    must(memories_of(db, &test_arena, persona_of(&grub), persona_of(&ann), settings.model_embed_name,
                     &memories));
    recollections older = {0};
    for (size_t i = 2; i < memories.count; i++) {
        ck_assert_uint_gt(memories.items[i].embedding.count, 0);
        LIST_ADD(&test_arena, older, &memories.items[i]);
    }
    ck_assert_uint_eq(older.count, COUNT_OF(lines));
    older = recall_memories(&test_arena, older, (struct reminder){"", memories.items[1].embedding, NOON}, 1);
    if (model_makes_sense())
        ck_assert_str_eq(older.items[0]->text, lines[0]);
}

TEST(through_ollama_the_program_replies_and_measures_the_model)
{
    use_ollama();
    setenv("HEARSAY_MODEL_URL", settings.model_url, 1);
    setenv("HEARSAY_MODEL_NAME", settings.model_name, 1);
    setenv("HEARSAY_MODEL_NUM_PREDICT", "16", 1);
    setenv("HEARSAY_CHAT_PATIENCE", "50s", 1);
    uint64_t line = given_chat(NOON, "Ann", "whisper", "good evening", "Grub");
    use_real_clock();
    must(db_exec(db, "UPDATE hearsay_events SET happened_at = UTC_TIMESTAMP(3)"));
    listed("run --once", "done");
    ck_assert_str_ne(reply_to(line), "");
    expect_sql("1", "SELECT " REACHED_THE_MODEL " FROM hearsay_requests");
    expect_in(listed("model bench --limit 4", "levels,slots"), "\"at_once\":4,\"lines\":4");
}

TEST(doctor_passes_a_real_ollama)
{
    use_ollama();
    setenv("HEARSAY_MODEL_URL", settings.model_url, 1);
    setenv("HEARSAY_MODEL_NAME", settings.model_name, 1);
    setenv("HEARSAY_MODEL_EMBED_NAME", settings.model_embed_name, 1);
    setenv("HEARSAY_MODEL_TIMEOUT", "50s", 1);
    setenv("HEARSAY_CHAT_PATIENCE", "50s", 1);
    const char *findings = members_of(shell("hearsay doctor --json").out, "check,state");
    const char *of_the_model = strstr(findings, "\nmodel|");
    expect_in(of_the_model, "\nmodel|ok\n");
    expect_in(of_the_model, "\nembedding model|ok\n");
    if (model_makes_sense())
        expect_in(of_the_model, "\nmodel thinking|ok\nmodel answers|ok\nmodel slots|ok\n");
}
