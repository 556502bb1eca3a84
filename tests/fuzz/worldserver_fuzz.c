/* worldserver.conf. What follows a form feed is a module's file. */
#include "pipeline/settings/game_conf.h"
#include "tests/fuzz/fuzz.h"

static void check_connection(struct arena *arena, const char *text)
{
    struct connection connection;
    if (is_refusal(connection_parse(arena, text, &connection)) || !*text)
        return;
    EXPECT(*connection.database && connection.user && connection.password);
    EXPECT(connection.socket ? !connection.host : connection.port >= 1 && connection.port <= UINT16_MAX);
    EXPECT(*connection_describe(arena, &connection));
}

void fuzz_begin(void)
{
}

void fuzz_one(struct arena *arena, char *bytes, size_t length)
{
    static const char *const keys[] = {"CharacterDatabaseInfo", "WorldDatabaseInfo", "DataDir",
                                       "ALE.Enabled"};
    const char *feed = memchr(bytes, '\f', length);
    size_t own = feed ? (size_t)(feed - bytes) : length;
    fuzz_file(arena, "modules/mod_ale.conf", feed ? feed + 1 : "", feed ? length - own - 1 : 0);
    const char *path = fuzz_file(arena, "worldserver.conf", bytes, own);
    const struct game_conf *conf;
    if (is_refusal(game_conf_load_with(arena, path, (char *[]){"AC_DATA_DIR=/data", NULL}, &conf)))
        return;

    EXPECT(text_equal(game_conf_get(conf, "DataDir").text, "/data"));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        struct game_value value = game_conf_get_from_files(conf, keys[i]);
        if (!value.text)
            continue;
        EXPECT(!strpbrk(value.text, "\"\r\n") && strncmp(value.where, fuzz_folder, strlen(fuzz_folder)) == 0);
        EXPECT(game_conf_is_on(conf, keys[i], true) || !game_conf_is_on(conf, keys[i], false));
        check_connection(arena, value.text);
    }
}
