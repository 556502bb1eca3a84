#include "sidecar/talk/model/hosting.h"

#include <fnmatch.h>

const char *hosting_evidence(const struct endpoint *endpoint, const char *model_name,
                             enum reply_origin origin)
{
    if (origin == ORIGIN_CLOUD || fnmatch("*:cloud", model_name, FNM_CASEFOLD) == 0 ||
        fnmatch("*:*-cloud", model_name, FNM_CASEFOLD) == 0)
        return "it is one of Ollama's cloud models";
    /* An Ollama that wants no key is the admin's own, whatever its name. */
    if (!endpoint->is_private && (endpoint->is_openai || endpoint->key))
        return "its address is on no private network";
    if (endpoint->is_openai && endpoint->key && origin != ORIGIN_LLAMA_CPP)
        return "it takes a key, as a gateway to a paid service does";
    return NULL;
}
