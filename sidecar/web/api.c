#include "sidecar/web/api.h"

#include "knowledge/helpers/asking.h"
#include "knowledge/language/glossary.h"
#include "knowledge/people/readers.h"
#include "pipeline/control.h"
#include "sidecar/talk/views.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <microhttpd.h>

enum { USUAL_PAGE = 50, LARGEST_PAGE = 200, FURTHEST_OFFSET = 10000, LONGEST_VALUE = 400 };

static int list_feed(const struct asking *asking, struct catalog *catalog)
{
    struct feed_filter filter = {.kind = given_text(asking->given, "kind"),
                                 .after_id = given_number(asking->given, "after"),
                                 .view = asking->view};
    return feed_list(asking->db, asking->settings, filter, catalog);
}

static int list_dialogue(const struct asking *asking, struct catalog *catalog)
{
    return dialogue_list(asking->db, asking->view, catalog);
}

/* The first is the reader's to answer, since it keeps count between requests. */
static const struct lookup own_routes[] = {
    {"status"},
    {"feed list", .params = PARAMS({"kind", PARAM_TEXT, .help = ""}, {"after", PARAM_NUMBER, .help = ""}),
     .list = list_feed},
    {"dialogue list", .list = list_dialogue},
    {0},
};

static lookup_list all_routes(struct arena *arena, const struct settings *settings)
{
    lookup_list routes = {0}, lookups = lookups_of(arena, settings->handlers);
    FOR_EACH_UNTIL (route, own_routes, name)
        LIST_ADD(arena, routes, (struct offered_lookup){NULL, route});
    FOR_EACH (offered, lookups)
        if (offered->lookup->reach & ON_SITE)
            LIST_ADD(arena, routes, *offered);
    return routes;
}

static int read_number(const struct web_request *request, const char *name, int64_t least, int64_t most,
                       int64_t *number)
{
    const char *text = parameter(request, name);
    if (text && (!text_to_integer(text, number) || *number < least || *number > most))
        return errorf(-EINVAL, "%s must be a whole number from %" PRId64 " to %" PRId64, name, least, most);
    return 0;
}

/* A number or a switch that is 0 counts as not given, unless it is the argument. */
static int read_param(const struct web_request *request, const struct param *param, given_list *given)
{
    const char *text = parameter(request, param->name);
    int64_t number = 0;
    if (param->type == PARAM_NUMBER || param->type == PARAM_SWITCH) {
        TRY(read_number(request, param->name, !param->help, param->type == PARAM_SWITCH ? 1 : INT64_MAX,
                        &number));
        text = number ? text : NULL;
    }
    if (text && (strlen(text) > LONGEST_VALUE || !text_is_utf8(text)))
        return errorf(-EINVAL, "%s must be UTF-8, of %d bytes at most", param->name, LONGEST_VALUE);
    if (text && *text)
        LIST_ADD(request->arena, *given, (struct given){param->name, text});
    return 0;
}

static int read_query(const struct web_request *request, struct asking *asking)
{
    const char *needed = needed_by(asking->lookup);
    if (needed && (!parameter(request, needed) || !*parameter(request, needed)))
        return errorf(-EINVAL, "this needs ?%s=", needed);
    asking->view = (struct view){.limit = USUAL_PAGE, .is_public = true};
    TRY(read_number(request, "limit", 1, LARGEST_PAGE, &asking->view.limit));
    TRY(read_number(request, "offset", 0, FURTHEST_OFFSET, &asking->view.offset));
    FOR_EACH_UNTIL (param, asking->lookup->params, name)
        TRY(read_param(request, param, &asking->given));
    return 0;
}

static int run_route(struct reader *reader, struct asking *asking, json_t **result)
{
    TRY(reader_connect(reader));
    if (asking->lookup == own_routes)
        return reader_status(reader, result);
    asking->db = reader->db;
    TRY(control_now(asking->db, &asking->now));
    readers_prepare(asking->db, asking->settings);
    TRY(asking_check(asking));
    return lookup_rows(asking, result);
}

/* For the site. Other programs get the names as they are stored. */
static void use_local_names(json_t *json)
{
    size_t i;
    const char *key;
    json_t *item;
    json_array_foreach (json, i, item)
        use_local_names(item);
    json_object_foreach (json, key, item)
        use_local_names(item);
    if (json_is_string(json) && local_name(json_string_value(json)) != json_string_value(json))
        json_string_set(json, local_name(json_string_value(json)));
}

/* Relative, for a reverse proxy's sake. */
static const char *link_to_next(const struct web_request *request, struct view view)
{
    struct text link = {.arena = request->arena};
    text_addf(&link, "<?offset=%" PRId64, view.offset + view.limit);
    FOR_EACH (given, request->parameters) {
        if (text_equal(given->name, "offset"))
            continue;
        char *name = curl_easy_escape(NULL, given->name, 0), *value = curl_easy_escape(NULL, given->value, 0);
        text_addf(&link, "&%s=%s", name, value);
        curl_free(name);
        curl_free(value);
    }
    text_add(&link, ">; rel=\"next\"");
    return text_string(&link);
}

static struct web_reply index_reply(struct arena *arena, lookup_list routes)
{
    AUTO_JSON json_t *list = json_array();
    FOR_EACH (route, routes)
        json_array_append_new(list,
                              json_pack("{s:s+, s:s?}", "path", API_PREFIX, route_of(arena, route->lookup),
                                        "needs", needed_by(route->lookup)));
    return json_reply(arena, MHD_HTTP_OK, list);
}

/* The database's own words may name a user or a host, so they go to the log. */
static struct web_reply failure_reply(struct reader *reader, struct arena *arena, int code)
{
    if (code == -EINVAL || code == -ESRCH)
        return refusal(arena, code == -EINVAL ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_NOT_FOUND, error_message());
    reader_complain(reader);
    return with_header(refusal(arena, MHD_HTTP_SERVICE_UNAVAILABLE,
                               code == -ENOTCONN ? "the database cannot be reached"
                                                 : "that cannot be read now; the sidecar's log says why"),
                       "Retry-After", "5");
}

struct web_reply api_reply(struct reader *reader, const struct web_request *request)
{
    const char *path = request->path + strlen(API_PREFIX);
    lookup_list routes = all_routes(request->arena, reader->settings);
    struct asking asking = {.arena = request->arena, .settings = reader->settings};
    FOR_EACH (route, routes) {
        if (!asking.lookup && text_equal(route_of(request->arena, route->lookup), path)) {
            asking.handler = route->handler;
            asking.lookup = route->lookup;
        }
    }
    if (!asking.lookup)
        return *path ? refusal(request->arena, MHD_HTTP_NOT_FOUND,
                               "there is no such route; " API_PREFIX " lists them")
                     : index_reply(request->arena, routes);

    AUTO_JSON json_t *result = NULL;
    int r = read_query(request, &asking);
    r = r < 0 ? r : run_route(reader, &asking, &result);
    if (r < 0)
        return failure_reply(reader, request->arena, r);
    if (text_equal(parameter(request, "local"), "1"))
        use_local_names(result);
    struct web_reply reply = json_reply(request->arena, MHD_HTTP_OK, result);
    bool has_more = (int64_t)json_array_size(result) == asking.view.limit &&
                    asking.view.offset + asking.view.limit <= FURTHEST_OFFSET;
    return has_more ? with_header(reply, "Link", link_to_next(request, asking.view)) : reply;
}
