#include "sidecar/web/site.h"

#include "core/embedded.h"
#include "core/text.h"
#include "knowledge/language/language.h"
#include "knowledge/language/proviso.h"
#include "knowledge/language/topics.h"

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

/* NULL if the handler has no page of its own. */
static const struct embedded_file *page_of(struct arena *arena, const struct handler *handler)
{
    return embedded_next(NULL, arena_printf(arena, "?(handlers/)%s/page.js", handler->name));
}

static json_t *table_json(struct arena *arena, const struct lookup *lookup, bool is_linked)
{
    static const char *const styles[] = {[AS_IS] = "plain",
                                         [AS_MONEY] = "money",
                                         [AS_PERCENT] = "percent",
                                         [AS_TIME] = "time",
                                         [AS_STATE] = "plain"};
    json_t *columns = json_array();
    FOR_EACH_UNTIL (column, lookup->columns, title)
        json_array_append_new(columns, json_pack("{s:s, s:s, s:s}", "title", column->title, "key",
                                                 column->key, "style", styles[column->style]));
    return json_pack("{s:s, s:s, s:s, s:s?, s:b, s:o}", "route", route_of(arena, lookup), "name",
                     lookup->name, "help", lookup->help, "ifEmpty", lookup->if_empty, "isLinked",
                     is_linked && !needed_by(lookup), "columns", columns);
}

/* The module by which the site learns of the handlers: their pages, and a plain table for each look-up. */
static const char *handlers_module(struct arena *arena, const struct settings *settings)
{
    struct text imports = {.arena = arena}, names = {.arena = arena};
    AUTO_JSON json_t *tables = json_array();
    FOR_EACH_HANDLER (handler, settings->handlers) {
        const char *name = (*handler)->name;
        bool has_page = page_of(arena, *handler);
        if (has_page) {
            text_addf(&imports, "import * as %s from \"./pages/%s.js\";\n", name, name);
            text_addf(&names, "%s, ", name);
        }
        FOR_EACH_UNTIL (lookup, (*handler)->lookups, name)
            if (lookup->reach & ON_SITE && lookup->columns)
                json_array_append_new(tables, table_json(arena, lookup, !has_page));
    }
    return arena_printf(arena, "%sexport const modules = [%s];\nexport const tables = %s;\n",
                        text_string(&imports), text_string(&names), json_text(arena, tables));
}

/* The module from which the site takes its words. It chooses among no wordings, so a topic's first serves. */
static const char *wordings_module(struct arena *arena)
{
    AUTO_JSON json_t *wordings = json_object();
    FOR_EACH (topic, *line_topics())
        if (STARTS_WITH(topic->name, "site.", "word.") && topic->templates.count)
            json_object_set_new(wordings, topic->name, json_string(after_proviso(topic->templates.items[0])));
    return arena_printf(arena, "export const language = \"%s\";\nexport const wordings = %s;\n",
                        realm_language()->code, json_text(arena, wordings));
}

static const char *body_of(struct arena *arena, const struct settings *settings, const char *name)
{
    if (text_equal(name, "handlers.js"))
        return handlers_module(arena, settings);
    if (text_equal(name, "wordings.js"))
        return wordings_module(arena);
    if (text_equal(name, "css/handlers.css")) {
        struct text styles = {.arena = arena};
        FOR_EACH_EMBEDDED (file, "handlers/*/page.css")
            text_add(&styles, file->text);
        return text_string(&styles);
    }
    FOR_EACH_HANDLER (handler, built_in_handlers())
        if (text_equal(name, arena_printf(arena, "pages/%s.js", (*handler)->name)) &&
            page_of(arena, *handler))
            return page_of(arena, *handler)->text;
    const char *path = arena_printf(arena, "sidecar/web/site/%s", name);
    FOR_EACH_UNTIL (file, embedded_files, path)
        if (text_equal(file->path, path))
            return file->text;
    return NULL;
}

struct web_reply site_reply(const struct settings *settings, const struct web_request *request)
{
    const char *name =
        text_equal(request->path, "/") ? "index.html" : request->path + (*request->path == '/');
    const char *body = body_of(request->arena, settings, name);
    return body ? (struct web_reply){.status = MHD_HTTP_OK, .type = type_of(name), .body = body}
                : refusal(request->arena, MHD_HTTP_NOT_FOUND, "there is no such page");
}
