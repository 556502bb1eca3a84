/* hearsay.conf, and the values that are parsed later without touching a file or the network. */
#include "core/expiring/redis.h"
#include "knowledge/world/city_box.h"
#include "pipeline/settings/load.h"
#include "pool/coordinator/coordinator.h"
#include "sidecar/talk/model/endpoint.h"
#include "sidecar/talk/model/wire.h"
#include "tests/fuzz/fuzz.h"

static void check_amount(struct arena *arena, const struct settings *settings, const struct setting *setting)
{
    static struct settings least, most;
    EXPECT(settings_assign(arena, &least, setting, setting->least, FROM_FILE, "") == 0);
    EXPECT(settings_assign(arena, &most, setting, setting->most, FROM_FILE, "") == 0);
    int64_t amount = settings_value(settings, setting).amount;
    EXPECT(amount >= settings_value(&least, setting).amount &&
           amount <= settings_value(&most, setting).amount);
}

static void check_settings(struct arena *arena, const struct settings *settings)
{
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        const struct setting *setting = &setting_table[i];
        EXPECT(settings->origins[i].where && settings->origins[i].shown);
        if (settings->origins[i].source == FROM_DEFAULT)
            continue;
        if (setting->type >= SETTING_NUMBER)
            check_amount(arena, settings, setting);
        const struct connection *connection = (const void *)((const char *)settings + setting->offset);
        if (setting->type == SETTING_CONNECTION && connection->database)
            EXPECT(*connection->database && connection->user && connection->password &&
                   (connection->socket || (connection->host && connection->port - 1 < UINT16_MAX)));
    }
    FOR_EACH (entry, settings->entries) {
        AUTO_ARENA struct arena scratch = {0};
        struct city *city = ARENA_NEW(&scratch, struct city);
        EXPECT(city_define(&scratch, strchr(entry->name, '.') + 1, entry->value, city) >= 0);
        EXPECT(is_plain_line(city->name, SIZE_MAX) && city->map >= 0);
        for (size_t axis = 0; axis < AXES; axis++)
            EXPECT(city->axes[axis].limited ? city->axes[axis].least <= city->axes[axis].most : axis == 2);
    }
}

/* The variable beats the file, so that no input can have some other file read. */
void fuzz_begin(void)
{
    setenv("HEARSAY_REALM_WORLDSERVER_CONF", "", 1);
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    struct settings settings;
    if (is_refusal(settings_load(arena, fuzz_file(arena, "hearsay.conf", bytes, length), &settings)))
        return;
    check_settings(arena, &settings);
    is_refusal(coordinator_check_settings(&settings));

    struct endpoint endpoint;
    if (*settings.model_url && !is_refusal(endpoint_parse(arena, settings.model_url, &endpoint)))
        EXPECT(endpoint.chat_url && endpoint.embed_url && strncmp(endpoint.shown, "http", 4) == 0);
    is_refusal(extra_body_check(settings.model_extra_body));
    struct redis_url redis;
    if (*settings.redis_url)
        is_refusal(redis_url_parse(arena, settings.redis_url, &redis));
}
