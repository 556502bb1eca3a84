#include "sidecar/web/metrics.h"

#include "core/clock.h"
#include "core/file.h"
#include "pipeline/leader.h"
#include "pool/views.h"
#include "sidecar/reports/status.h"

#include <microhttpd.h>
#include <time.h>
#include <unistd.h>

static const struct metric {
    const char *name, *type, *path, *label, *members, *help;
} metrics[] = {
#define METRIC(...) {__VA_ARGS__},
#include "sidecar/web/metrics.def"
#undef METRIC
};

static json_t *resident_bytes(struct arena *arena)
{
    char *pages;
    size_t length;
    if (file_read(arena, "/proc/self/statm", 256, &pages, &length) < 0 || !strchr(pages, ' '))
        return json_null();
    return json_integer(strtoll(strchr(pages, ' '), NULL, 10) * sysconf(_SC_PAGESIZE));
}

static json_t *own_facts(struct arena *arena, const struct own_counts *own)
{
    struct timespec used = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return json_pack("{s:b, s:{s:I, s:I}, s:{s:I, s:I, s:I}, s:f, s:o}", "leading", own->is_leading, "events",
                     "done", (json_int_t)own->done, "failed", (json_int_t)own->failed, "requests", "served",
                     (json_int_t)own->served, "refused", (json_int_t)own->refused, "broken",
                     (json_int_t)own->broken, "cpu", (double)used.tv_sec + (double)used.tv_nsec / 1e9,
                     "memory", resident_bytes(arena));
}

static int add_pool_facts(struct db *db, json_t *facts)
{
    AUTO_JSON json_t *pool = NULL;
    TRY(pool_status(db, ADMIN_VIEW(0), &pool));
    json_t *bots = json_object(), *lease, *tick = json_object_get(pool, "tick_ms");
    size_t i;
    json_array_foreach (json_object_get(pool, "leases"), i, lease) {
        const char *state = json_string_value(json_object_get(lease, "state"));
        json_object_set_new(bots, state, json_integer(json_integer_value(json_object_get(bots, state)) + 1));
    }
    return json_object_set_new(
        facts, "pool",
        json_pack("{s:O, s:I, s:o, s:o?}", "up", json_object_get(pool, "running"), "workers",
                  (json_int_t)json_array_size(json_object_get(pool, "workers")), "bots", bots, "tick",
                  json_is_integer(tick) ? json_real(json_number_value(tick) / SECOND) : NULL));
}

static int read_facts(struct reader *reader, json_t **facts)
{
    TRY(reader_status(reader, facts));
    const json_t *silence = json_at(*facts, "script.silent_seconds"),
                 *outage = json_at(*facts, "dialogue.model.outage");
    bool is_script_up = silence && json_integer_value(silence) <= SILENT_SECONDS;
    json_object_update_new(*facts,
                           json_pack("{s:b, s:I, s:o?}", "script_up", is_script_up, "humans_online",
                                     is_script_up ? json_integer_value(json_at(*facts, "script.humans")) : 0,
                                     "model_up", outage ? json_boolean(json_is_null(outage)) : NULL));
    json_object_set_new(*facts, "fault_count",
                        json_integer((json_int_t)json_array_size(json_at(*facts, "faults"))));
    return reader->settings->pool_enabled ? add_pool_facts(reader->db, *facts) : 0;
}

static double number_of(const json_t *value)
{
    return json_is_true(value) ? 1 : json_number_value(value);
}

static void add_metric(struct text *page, const struct metric *metric, const json_t *value)
{
    text_addf(page, "# HELP %s %s\n# TYPE %s %s\n", metric->name, metric->help, metric->name, metric->type);
    if (!metric->label)
        text_addf(page, "%s %.15g\n", metric->name, number_of(value));
    char *rest = metric->label ? arena_strdup(page->arena, metric->members) : NULL;
    for (const char *member; (member = strsep(&rest, " "));)
        text_addf(page, "%s{%s=\"%s\"} %.15g\n", metric->name, metric->label, member,
                  number_of(json_object_get(value, member)));
}

struct web_reply metrics_reply(struct reader *reader, struct arena *arena, const struct own_counts *own)
{
    AUTO_JSON json_t *facts = NULL;
    bool is_up = reader_connect(reader) >= 0, is_read = is_up && read_facts(reader, &facts) >= 0;
    if (!is_read) {
        reader_complain(reader);
        json_decref(facts);
        facts = json_object();
    }
    json_object_update_new(facts, json_pack("{s:b, s:b, s:o}", "database_up", is_up, "is_read", is_read,
                                            "own", own_facts(arena, own)));

    struct text page = {.arena = arena};
    text_add(&page, "# HELP hearsay_build_info The version.\n# TYPE hearsay_build_info gauge\n"
                    "hearsay_build_info{version=\"" HEARSAY_VERSION "\"} 1\n");
    for (size_t i = 0; i < COUNT_OF(metrics); i++) {
        const json_t *value = json_at(facts, metrics[i].path);
        if (value && !json_is_null(value))
            add_metric(&page, &metrics[i], value);
    }
    FOR_EACH_HANDLER (handler, built_in_handlers()) {
        FOR_EACH_UNTIL (count, (*handler)->counts, name) {
            const json_t *value = json_object_get(json_object_get(facts, "mechanics"), count->name);
            if (json_is_integer(value))
                add_metric(&page,
                           &(struct metric){arena_printf(arena, "hearsay_%s", count->name), "gauge",
                                            .help = count->help},
                           value);
        }
    }
    return (struct web_reply){.status = MHD_HTTP_OK,
                              .type = "text/plain; version=0.0.4; charset=utf-8",
                              .body = text_string(&page)};
}

struct web_reply health_reply(struct reader *reader, struct arena *arena)
{
    bool has_leader = false;
    bool is_up = reader_connect(reader) >= 0 && leader_exists(reader->db, &has_leader) >= 0;
    AUTO_JSON json_t *health =
        json_pack("{s:b, s:b, s:b}", "ok", has_leader, "database", is_up, "leader", has_leader);
    return json_reply(arena, has_leader ? MHD_HTTP_OK : MHD_HTTP_SERVICE_UNAVAILABLE, health);
}
