/* The body of a model server's answer, in Ollama's form and in OpenAI's, to each kind of call. */
#include "sidecar/talk/model/concessions.h"
#include "sidecar/talk/model/reply.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

#define KEY_OF_OURS "sk-0123456789"

static void check_reply(const struct endpoint *endpoint, const struct text *body, enum model_call_kind kind)
{
    struct model_call model_call = {.kind = kind, .arena = body->arena};
    LIST_ADD(body->arena, model_call.inputs, "one");
    LIST_ADD(body->arena, model_call.inputs, "two");
    int outcome = model_reply_read(endpoint, body, &model_call);
    if (is_refusal(outcome == -ENODATA && kind == CALL_CHAT ? -EBADMSG : outcome)) {
        EXPECT(is_plain_line(error_message(), SIZE_MAX) && !strstr(error_message(), KEY_OF_OURS));
        return;
    }
    EXPECT(kind != CALL_CHAT || (*model_call.text && text_is_utf8(model_call.text)));
    EXPECT(kind != CALL_EMBED || model_call.vectors.count == model_call.inputs.count);
    FOR_EACH (vector, model_call.vectors) {
        EXPECT(vector->count && vector->count == model_call.vectors.items->count);
        for (size_t i = 0; i < vector->count; i++)
            EXPECT(isfinite(vector->values[i]));
    }
}

void fuzz_begin(void)
{
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct text body = {arena, bytes, length, length + 1};
    struct endpoint endpoint = {.secrets = {KEY_OF_OURS}};
    for (int is_openai = 0; is_openai <= 1; is_openai++) {
        endpoint.is_openai = is_openai;
        for (enum model_call_kind kind = CALL_CHAT; kind <= CALL_WARM; kind++)
            check_reply(&endpoint, &body, kind);
    }
    for (long status = 200; status <= 400; status += 200) {
        struct complaint complaint = complaint_in(status, &body);
        const char *quote = endpoint_quote(arena, &endpoint, complaint.message);
        EXPECT(is_plain_line(quote, 200) && !strstr(quote, KEY_OF_OURS));
        EXPECT(status == 200 || complaint.status == status);
        const char *wanted = concession_wanted(arena, complaint, "{\"model\":\"m\",\"max_tokens\":8}");
        EXPECT(!wanted || text_equal(wanted, "max_tokens"));
    }
}
