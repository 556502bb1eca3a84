#include "sidecar/talk/model/extra_body.h"

#include "core/error.h"
#include "core/text.h"

#define EXAMPLE "write it like {\"reasoning_effort\": \"none\"}"

int extra_body_check(const char *setting)
{
    static const char *const our_own[] = {"model", "messages", "stream"};
    if (!*setting)
        return 0;
    json_error_t failure;
    AUTO_JSON json_t *extra = json_loads(setting, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &failure);
    AUTO_ARENA struct arena arena = {0};
    if (!extra)
        return errorf(-EBADMSG, "model.extra_body is not JSON (%s, at character %d); " EXAMPLE,
                      text_plain(&arena, failure.text), failure.column);
    if (!json_is_object(extra))
        return errorf(-EBADMSG, "model.extra_body is not a JSON object; " EXAMPLE);
    for (size_t i = 0; i < COUNT_OF(our_own); i++)
        if (json_object_get(extra, our_own[i]))
            return errorf(-EBADMSG, "model.extra_body sets \"%s\", which hearsay fills in; take that key out",
                          our_own[i]);
    return 0;
}

static void merge(json_t *patch, json_t *target)
{
    const char *key;
    json_t *value;
    json_object_foreach (patch, key, value) {
        if (json_is_null(value))
            json_object_del(target, key);
        else if (json_is_object(value) && json_is_object(json_object_get(target, key)))
            merge(value, json_object_get(target, key));
        else
            json_object_set(target, key, value);
    }
}

void extra_body_merge(const char *setting, json_t *request)
{
    AUTO_JSON json_t *extra = json_loads(setting, 0, NULL);
    merge(extra, request);
}
