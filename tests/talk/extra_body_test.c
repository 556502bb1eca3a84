/* model.extra_body, and how `hearsay doctor` finds the value that stops a model's thinking. */
#include "tests/fixtures/talk.h"
#include "tests/program/healthy_realm.h"
#include "tests/talk/calls.h"

TEST(it_is_merged_into_chats_and_warm_ups_and_not_into_embeddings)
{
    struct model_server *model = given_model();
    set_setting("model.embed_name", "embedder");
    set_setting("model.extra_body", "{\"think\": null, \"seed\": 7, \"options\": {\"temperature\": 0.25}}");
    struct scheduler *scheduler = open_scheduler();
    run_call(scheduler, chat_call(1, "Hello"));
    run_call(scheduler, warm_call());
    run_call(scheduler, embed_call(1, "a", NULL));
    const char *chat = model_server_request(model, 0)->body;
    expect_in(chat, "\"options\":{\"num_ctx\":4096,\"num_predict\":80,\"temperature\":0.25}");
    expect_in(chat, "\"seed\":7");
    expect_not_in(chat, "think");
    expect_in(model_server_request(model, 1)->body, "\"seed\":7");
    expect_not_in(model_server_request(model, 2)->body, "seed");
}

TEST(a_bad_value_stops_run_with_its_cause)
{
    static const char *const cases[][2] = {{"{think: false}", "is not JSON"},
                                           {"{\"a\": 1, \"a\": 2}", "duplicate"},
                                           {"[1]", "not a JSON object"},
                                           {"{\"stream\": true}", "sets \"stream\""}};
    given_model();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        setenv("HEARSAY_MODEL_EXTRA_BODY", cases[i][0], 1);
        struct outcome outcome = shell("hearsay run");
        ck_assert_int_eq(outcome.status, 1);
        expect_in(outcome.err, "model.extra_body");
        expect_in(outcome.err, cases[i][1]);
    }
}

static struct model_server *given_a_model_behind_v1(void)
{
    given_a_healthy_realm();
    struct model_server *model = given_model();
    setenv("HEARSAY_MODEL_URL", format("%s/v1", model_server_url(model)), 1);
    setenv("HEARSAY_MODEL_SLOTS", "1", 1);
    return model;
}

TEST(doctor_suggests_the_switch_that_it_saw_work_beside_what_is_set)
{
    struct model_server *model = given_a_model_behind_v1();
    setenv("HEARSAY_MODEL_EXTRA_BODY", "{\"seed\": 7}", 1);
    model_will(model, .thinking = "A guest.", .is_cut_off = true);
    /* The first is refused, and the answer without it proves nothing. */
    model_will(model, .status = 400, .body = "unknown field reasoning_effort");
    model_will(model, .content = "Evening.");
    expect_doctor("model thinking: failed",
                  "set model.extra_body = {\"seed\":7,\"chat_template_kwargs\":{\"enable_thinking\":false}}");
    expect_in(model_server_chat(model, 3)->body, "enable_thinking");
}

TEST(doctor_sees_thinking_that_only_the_count_of_tokens_shows)
{
    model_will(given_a_model_behind_v1(),
               .body = "{\"choices\":[{\"message\":{\"content\":\"Evening.\"}}],"
                       "\"usage\":{\"completion_tokens_details\":{\"reasoning_tokens\":64}}}");
    expect_doctor("model thinking: advice", "set model.extra_body = {\"reasoning_effort\":\"none\"}");
}

TEST(doctor_says_so_when_no_switch_helps)
{
    model_always(given_a_model_behind_v1(), .thinking = "A guest.");
    expect_doctor("model thinking: failed", "set model.name to a model that does not think");
}
