/* The body of a model server's answer, in Ollama's form and in OpenAI's, to each kind of call. */
#include "sidecar/dialogue/model/concessions.h"
#include "sidecar/dialogue/model/reply.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

#define KEY_OF_OURS "sk-0123456789"

static void check_reply(const struct endpoint *endpoint, const struct text *body, enum errand_kind kind)
{
    struct errand errand = {.kind = kind, .arena = body->arena};
    LIST_ADD(body->arena, errand.inputs, "one");
    LIST_ADD(body->arena, errand.inputs, "two");
    if (is_refusal(model_reply_read(endpoint, body, &errand))) {
        EXPECT(is_plain_line(error_message(), SIZE_MAX) && !strstr(error_message(), KEY_OF_OURS));
        return;
    }
    EXPECT(kind != ERRAND_CHAT || (*errand.text && text_is_utf8(errand.text)));
    EXPECT(kind != ERRAND_EMBED || errand.vectors.count == errand.inputs.count);
    FOR_EACH (vector, errand.vectors) {
        EXPECT(vector->count && vector->count == errand.vectors.items->count);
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
        for (enum errand_kind kind = ERRAND_CHAT; kind <= ERRAND_WARM; kind++)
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
