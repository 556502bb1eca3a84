#include "core/units.h"
#include "pool/pool.h"
#include "pool/views.h"
#include "sidecar/doctor/exam.h"

struct finding check_pool_settings(struct exam *exam)
{
    if (!exam->settings.pool_enabled)
        return passed(exam, "the pool is off, so none is used");
    if (pool_check_settings(&exam->settings) < 0)
        return failed(exam,
                      words(exam, "correct that, or turn pool.enabled off (%s)",
                            place_of(exam, SETTING_NAMED(pool, enabled))),
                      "%s", error_message());
    return passed(exam, "they can be used");
}

struct finding check_pool(struct exam *exam)
{
    if (!exam->settings.pool_enabled)
        return passed(exam, "it is off");
    AUTO_JSON json_t *status = NULL;
    if (pool_status(exam->characters, ADMIN_VIEW(0), &status) < 0)
        return database_trouble(exam);
    if (!json_is_true(json_object_get(status, "running")))
        return failed(exam, fix_by_service(exam, exam->unit ? "reload" : "restart"),
                      "the leading sidecar runs no coordinator");
    size_t workers = json_array_size(json_object_get(status, "workers"));
    if (!workers)
        return failed(
            exam,
            "look in the sidecar's log for why its workers exit, or raise pool.workers, or start a `hearsay worker`",
            "no worker is connected");
    return passed(exam, "%s connected", count_words(exam->arena, (int64_t)workers, "worker"));
}
