/* Which models count against model.daily_cap, and are warned of. */
#include "sidecar/talk/model/endpoint.h"
#include "tests/fixtures/talk.h"
#include "tests/program/healthy_realm.h"
#include "tests/talk/calls.h"

TEST(hosting_is_told_from_the_address_the_key_and_the_name)
{
    static const struct {
        const char *url, *name, *key;
        bool is_hosted;
    } cases[] = {
        {"127.0.0.1", "gpt-oss:120b-cloud", NULL, true},
        {"localhost:11434/v1", "glm-4.6:Cloud", NULL, true},
        {"https://ollama.example", "gpt-oss:120b", "k", true},
        {"https://ai.example/v1", "m", NULL, true},
        {"http://172.32.0.1/v1", "m", NULL, true},
        {"http://[2001:db8::1]/v1", "m", NULL, true},
        {"http://127.0.0.1:4000/v1", "m", "k", true},
        {"127.0.0.1", "word-cloud", NULL, false},
        {"gpu.example", "m", NULL, false},
        {"192.168.1.5", "m", "k", false},
        {"http://127.0.0.1:8080/v1", "m", NULL, false},
        {"http://172.31.0.1/v1", "m", NULL, false},
        {"http://100.100.1.1/v1", "m", NULL, false},
        {"http://[fd00::1]/v1", "m", NULL, false},
        {"http://llama:8080/v1", "m", NULL, false},
        {"http://host.docker.internal:8080/v1", "m", NULL, false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct endpoint endpoint;
        must(endpoint_parse(&test_arena, cases[i].url, &endpoint));
        endpoint.key = cases[i].key;
        ck_assert_msg(!hosting_evidence(&endpoint, cases[i].name, ORIGIN_UNKNOWN) == !cases[i].is_hosted,
                      "%s %s", cases[i].url, cases[i].name);
    }
}

TEST_EACH(a_cloud_model_is_capped_and_warned_of_and_a_local_server_is_not, 2)
{
    keep_log();
    struct model_server *model = given_model();
    set_setting("model.daily_cap", "2");
    if (_i)
        set_setting("model.name", "gpt-oss:120b-cloud");
    else
        set_setting("model.url", format("%s/v1", model_server_url(model)));
    for (int i = 0; i < 4; i++)
        whisper("Grub", "hello");
    ck_assert_uint_eq(model_server_counts(model).requests, _i ? 2 : 4);
    ck_assert_int_eq(strstr(kept_log(), "leaves this machine") != NULL, _i);
}

TEST(a_cloud_model_under_another_name_is_known_by_its_reply)
{
    keep_log();
    model_always(
        given_model(),
        .body =
            "{\"remote_host\":\"https://ollama.example\",\"message\":{\"content\":\"Aye.\"},\"done\":true}");
    set_setting("model.embed_name", "embedder");
    struct scheduler *scheduler = open_scheduler();
    for (int i = 0; i < 2; i++)
        expect_end(run_call(scheduler, chat_call(1, "Hello")), CALL_DONE);
    ck_assert(scheduler_is_metered(scheduler, chat_call(1, "Hello")));
    ck_assert(!scheduler_is_metered(scheduler, embed_call(1, "a", NULL)));
    ck_assert_int_eq(times_in(kept_log(), "cloud models"), 1);
}

TEST_EACH(a_local_server_with_a_key_is_a_gateway_unless_it_is_llama_cpp, 2)
{
    keep_log();
    struct model_server *model = given_model();
    set_setting("model.url", format("%s/v1", model_server_url(model)));
    set_setting("model.key_file", file_with("key", "sesame", 6));
    if (_i)
        model_always(model, .body = "{\"choices\":[{\"message\":{\"content\":\"Aye.\"}}],\"timings\":{}}");
    struct scheduler *scheduler = open_scheduler();
    expect_end(run_call(scheduler, chat_call(1, "Hello")), CALL_DONE);
    ck_assert_int_eq(scheduler_is_metered(scheduler, chat_call(1, "Hello")), !_i);
    ck_assert_int_eq(times_in(kept_log(), "taken as hosted"), !_i);
}

TEST(doctor_warns_of_a_cloud_model)
{
    given_a_healthy_realm();
    given_model();
    setenv("HEARSAY_MODEL_SLOTS", "1", 1);
    expect_doctor("", "model hosting|ok");
    setenv("HEARSAY_MODEL_NAME", "glm-4.6:cloud", 1);
    expect_doctor("model hosting: advice", "what players say to bots leaves this machine");
}
