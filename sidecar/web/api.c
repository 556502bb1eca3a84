#include "sidecar/web/api.h"

#include "handlers/band/views.h"
#include "handlers/bounty/views.h"
#include "handlers/city/actions.h"
#include "handlers/city/atlas.h"
#include "handlers/grudge/views.h"
#include "handlers/rumor/views.h"
#include "handlers/wipe/views.h"
#include "knowledge/people/characters.h"
#include "knowledge/people/relations.h"
#include "pool/views.h"
#include "sidecar/reports/cast.h"
#include "sidecar/talk/views.h"

#include <ctype.h>
#include <inttypes.h>
#include <microhttpd.h>

enum { USUAL_PAGE = 50, LARGEST_PAGE = 200, FURTHEST_OFFSET = 10000, LONGEST_VALUE = 400 };

/* A request's parameters, checked. What was not given is NULL, 0 or false. */
struct query {
    struct reader *reader;
    struct db *db;
    struct arena *arena;
    struct view view;
    const char *name, *text, *kind;
    int64_t id, after;
    bool all;
};

static int persona_named(const struct query *query, uint64_t *persona)
{
    struct character who;
    TRY(character_named(query->db, query->arena, query->name, &who));
    *persona = persona_of(&who);
    return 0;
}

static int get_status(const struct query *query, json_t **result)
{
    return reader_status(query->reader, result);
}

static int list_feed(const struct query *query, struct catalog *catalog)
{
    return feed_list(query->db,
                     (struct feed_filter){.kind = query->kind, .after_id = query->after, .view = query->view},
                     catalog);
}

static int list_bounties(const struct query *query, struct catalog *catalog)
{
    return bounty_list(query->db, query->all, query->view, catalog);
}

static int get_hunters(const struct query *query, json_t **result)
{
    return bounty_hunters(query->db, query->view, result);
}

static int list_ladder(const struct query *query, struct catalog *catalog)
{
    return grudge_ladder(query->db, query->view, catalog);
}

static int list_grudges(const struct query *query, struct catalog *catalog)
{
    uint64_t persona;
    TRY(persona_named(query, &persona));
    return grudges_of(query->db, persona, query->view, catalog);
}

static int list_incidents(const struct query *query, struct catalog *catalog)
{
    return incident_list(query->db, query->view, catalog);
}

static int get_incident(const struct query *query, json_t **result)
{
    return incident_show(query->db, query->id, result);
}

static int get_characters(const struct query *query, json_t **result)
{
    return characters_search(query->db, query->text ? query->text : "", query->view, result);
}

static int get_card(const struct query *query, json_t **result)
{
    return character_card(query->db, query->name, result);
}

static int get_relations(const struct query *query, json_t **result)
{
    uint64_t persona;
    TRY(persona_named(query, &persona));
    return relations_list(query->db, persona, query->view, result);
}

static int get_beliefs(const struct query *query, json_t **result)
{
    uint64_t persona;
    TRY(persona_named(query, &persona));
    return beliefs_list(query->db, query->reader->settings, persona, 0, query->view, result);
}

static int list_rumors(const struct query *query, struct catalog *catalog)
{
    return rumor_list(query->db, query->all, query->view, catalog);
}

static int get_trace(const struct query *query, json_t **result)
{
    return rumor_trace(query->db, (uint64_t)query->id, query->view, result);
}

static int list_bands(const struct query *query, struct catalog *catalog)
{
    return band_roll(query->db, query->view, catalog);
}

static int get_band(const struct query *query, json_t **result)
{
    return band_show(query->db, arena_printf(query->arena, "%" PRId64, query->id), result);
}

static struct city_context context_for(const struct query *query)
{
    return (struct city_context){.db = query->db, .arena = query->arena, .settings = query->reader->settings};
}

static int get_cities(const struct query *query, json_t **result)
{
    city_list cities;
    struct city_context context = context_for(query);
    TRY(atlas_list(query->db, query->arena, context.settings, &cities));
    TRY(city_overview(&context, cities, result));
    view_cut(query->view, *result);
    return 0;
}

static int get_plot(const struct query *query, json_t **result)
{
    city_list cities;
    const struct city *city;
    struct city_context context = context_for(query);
    TRY(atlas_list(query->db, query->arena, context.settings, &cities));
    TRY(atlas_find(query->arena, cities, query->name, &city));
    AUTO_DB struct db *world = NULL;
    TRY(reader_open_world(query->reader, &world));
    context.world = world;
    return city_plot(&context, city, result);
}

static int list_dialogue(const struct query *query, struct catalog *catalog)
{
    return dialogue_list(query->db, query->view, catalog);
}

static int get_pool(const struct query *query, json_t **result)
{
    return pool_status(query->db, query->view, result);
}

static int get_stuck(const struct query *query, json_t **result)
{
    return pool_stuck(query->db, query->view, result);
}

static int get_pool_log(const struct query *query, json_t **result)
{
    int64_t match = query->id;
    TRY(pool_find_match(query->db, &match));
    return pool_log(query->db, match, query->view, result);
}

static const struct route {
    const char *path;
    const char *needs; /* a parameter, or NULL */
    int (*get)(const struct query *query, json_t **result);
    int (*list)(const struct query *query, struct catalog *catalog); /* in place of `get` */
} routes[] = {
    {"status", NULL, .get = get_status},
    {"feed/list", NULL, .list = list_feed},
    {"bounty/list", NULL, .list = list_bounties},
    {"bounty/hunters", NULL, .get = get_hunters},
    {"grudge/ladder", NULL, .list = list_ladder},
    {"grudge/show", "name", .list = list_grudges},
    {"incident/list", NULL, .list = list_incidents},
    {"incident/show", "id", .get = get_incident},
    {"identity/search", NULL, .get = get_characters},
    {"whois", "name", .get = get_card},
    {"relations", "name", .get = get_relations},
    {"beliefs", "name", .get = get_beliefs},
    {"rumor/list", NULL, .list = list_rumors},
    {"rumor/trace", "id", .get = get_trace},
    {"band/list", NULL, .list = list_bands},
    {"band/show", "id", .get = get_band},
    {"city/list", NULL, .get = get_cities},
    {"city/plot", "name", .get = get_plot},
    {"dialogue/list", NULL, .list = list_dialogue},
    {"pool/status", NULL, .get = get_pool},
    {"pool/stuck", NULL, .get = get_stuck},
    {"pool/log", NULL, .get = get_pool_log},
};

static int run_route(const struct route *route, const struct query *query, json_t **result)
{
    if (route->get)
        return route->get(query, result);
    AUTO_CATALOG struct catalog catalog = {0};
    TRY(route->list(query, &catalog));
    return catalog_whole(&catalog, result);
}

static int read_number(const struct web_request *request, const char *name, int64_t least, int64_t most,
                       int64_t *number)
{
    const char *text = parameter(request, name);
    if (text && (!text_to_integer(text, number) || *number < least || *number > most))
        return errorf(-EINVAL, "%s must be a whole number from %" PRId64 " to %" PRId64, name, least, most);
    return 0;
}

static int read_text(const struct web_request *request, const char *name, const char **text)
{
    const char *given = parameter(request, name);
    if (given && (strlen(given) > LONGEST_VALUE || !text_is_utf8(given)))
        return errorf(-EINVAL, "%s must be UTF-8, of %d bytes at most", name, LONGEST_VALUE);
    *text = given && *given ? given : NULL;
    return 0;
}

static int read_query(const struct web_request *request, const struct route *route, struct query *query)
{
    int64_t all = 0;
    const char *needed = route->needs ? parameter(request, route->needs) : "-";
    if (!needed || !*needed)
        return errorf(-EINVAL, "this needs ?%s=", route->needs);
    query->view = (struct view){.limit = USUAL_PAGE, .is_public = true};
    TRY(read_number(request, "limit", 1, LARGEST_PAGE, &query->view.limit));
    TRY(read_number(request, "offset", 0, FURTHEST_OFFSET, &query->view.offset));
    TRY(read_number(request, "id", 1, INT64_MAX, &query->id));
    TRY(read_number(request, "after", 0, INT64_MAX, &query->after));
    TRY(read_number(request, "all", 0, 1, &all));
    query->all = all;
    TRY(read_text(request, "name", &query->name));
    TRY(read_text(request, "kind", &query->kind));
    return read_text(request, "text", &query->text);
}

static void add_escaped(struct text *link, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        text_addf(link, *c < 0x80 && isalnum(*c) ? "%c" : "%%%02X", *c);
}

/* Relative, for a reverse proxy's sake. */
static const char *link_to_next(const struct web_request *request, struct view view)
{
    struct text link = {.arena = request->arena};
    text_addf(&link, "<?offset=%" PRId64, view.offset + view.limit);
    FOR_EACH (given, request->parameters) {
        if (text_equal(given->name, "offset"))
            continue;
        text_add(&link, "&");
        add_escaped(&link, given->name);
        text_add(&link, "=");
        add_escaped(&link, given->value);
    }
    text_add(&link, ">; rel=\"next\"");
    return text_string(&link);
}

static struct web_reply index_reply(struct arena *arena)
{
    AUTO_JSON json_t *list = json_array();
    for (size_t i = 0; i < COUNT_OF(routes); i++)
        json_array_append_new(
            list, json_pack("{s:s+, s:s?}", "path", API_PREFIX, routes[i].path, "needs", routes[i].needs));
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
    const struct route *route = routes;
    while (route < routes + COUNT_OF(routes) && !text_equal(route->path, path))
        route++;
    if (route == routes + COUNT_OF(routes))
        return *path ? refusal(request->arena, MHD_HTTP_NOT_FOUND,
                               "there is no such route; " API_PREFIX " lists them")
                     : index_reply(request->arena);

    struct query query = {.reader = reader, .arena = request->arena};
    AUTO_JSON json_t *result = NULL;
    int r = read_query(request, route, &query);
    r = r < 0 ? r : reader_connect(reader);
    query.db = reader->db;
    r = r < 0 ? r : run_route(route, &query, &result);
    if (r < 0)
        return failure_reply(reader, request->arena, r);
    struct web_reply reply = json_reply(request->arena, MHD_HTTP_OK, result);
    bool has_more = (int64_t)json_array_size(result) == query.view.limit &&
                    query.view.offset + query.view.limit <= FURTHEST_OFFSET;
    return has_more ? with_header(reply, "Link", link_to_next(request, query.view)) : reply;
}
