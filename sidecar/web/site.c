#include "sidecar/web/site.h"

#include "core/embedded.h"
#include "core/text.h"

#include <microhttpd.h>

static const char *type_of(const char *path)
{
    static const char *const types[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (text_equal(strrchr(path, '.'), types[i][0]))
            return types[i][1];
    return "text/plain; charset=utf-8";
}

struct web_reply site_reply(const struct web_request *request)
{
    const char *wanted =
        arena_printf(request->arena, "sidecar/web/site/%s",
                     text_equal(request->path, "/") ? "index.html" : request->path + (*request->path == '/'));
    for (const struct embedded_file *file = embedded_files; file->path; file++)
        if (text_equal(file->path, wanted))
            return (struct web_reply){.status = MHD_HTTP_OK, .type = type_of(wanted), .body = file->text};
    return refusal(request->arena, MHD_HTTP_NOT_FOUND, "there is no such page");
}
