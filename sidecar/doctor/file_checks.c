/* The files that the sidecar reads: its settings, and the game's DBC files. */
#include "knowledge/language/texts.h"
#include "knowledge/world/world.h"
#include "pipeline/settings/load.h"
#include "sidecar/doctor/exam.h"
#include "sidecar/install/paths.h"
#include "sidecar/talk/model/endpoint.h"

#include <sys/stat.h>
#include <unistd.h>

struct finding check_settings(struct exam *exam)
{
    if (settings_load(exam->arena, exam->config, &exam->settings) < 0 ||
        texts_load(exam->settings.text_folder, exam->settings.chat_style, exam->settings.text_language) < 0) {
        const char *fix = "correct what is named here";
        if (strstr(error_message(), strerror(EACCES)))
            fix = fix_by_sudo(exam, "doctor");
        return failed(exam, fix, "%s", error_message());
    }
    for (size_t i = 0; i < SETTING_COUNT && !exam->settings_file; i++)
        exam->settings_file = file_of(exam, &setting_table[i]);
    if (!exam->settings_file)
        return passed(exam, "none come from a file");

    exam->settings_file = path_real(exam->arena, exam->settings_file);
    return passed(exam, "%s", exam->settings_file);
}

/* `hearsay init` without sudo leaves such a file behind. */
struct finding check_settings_choice(struct exam *exam)
{
    const char *system_file = path_of_system(exam->arena, "/etc/hearsay/hearsay.conf");
    bool is_local = !exam->config && text_equal(settings_usual_file(exam->arena), "hearsay.conf");
    if (is_local && access(system_file, F_OK) == 0 && !path_is_same("hearsay.conf", system_file))
        return advised(exam, words(exam, "remove ./hearsay.conf, or add `--config %s`", system_file),
                       "./hearsay.conf is read in place of %s, which the service uses", system_file);
    return passed(exam, "no file hides another");
}

static bool is_secret(struct exam *exam, const struct setting *setting)
{
    const struct settings *settings = &exam->settings;
    struct endpoint endpoint;
    if (text_equal(settings_origin(settings, setting)->shown, HIDDEN_VALUE))
        return true;
    if (setting == SETTING_NAMED(redis, url))
        return strchr(settings->redis_url, '@');
    if (setting == SETTING_NAMED(model, url) &&
        endpoint_parse(exam->arena, settings->model_url, &endpoint) == 0)
        for (size_t i = 0; i < COUNT_OF(endpoint.secrets); i++)
            if (endpoint.secrets[i])
                return true;
    if (setting->type != SETTING_CONNECTION)
        return false;
    const struct connection *connection = (const void *)((const char *)settings + setting->offset);
    return connection->password && *connection->password;
}

struct finding check_settings_privacy(struct exam *exam)
{
    const char *private_files[] = {NULL, exam->settings.model_key_file};
    for (const struct setting *setting = setting_table; setting < setting_table + SETTING_COUNT; setting++)
        if (file_of(exam, setting) && is_secret(exam, setting))
            private_files[0] = exam->settings_file;

    bool any = false;
    for (size_t i = 0; i < COUNT_OF(private_files); i++) {
        struct stat file;
        if (!private_files[i] || stat(private_files[i], &file) < 0)
            continue;
        if (file.st_mode & S_IROTH)
            return advised(
                exam, words(exam, "run `sudo chmod o-rwx %s`", shell_word(exam->arena, private_files[i])),
                "%s holds a password or a key, and other users can read it", private_files[i]);
        any = true;
    }
    return any ? passed(exam, "other users cannot read the passwords")
               : skipped(exam, "no file of hearsay's holds a password");
}

struct finding check_dbc_files(struct exam *exam)
{
    const char *data_dir = exam->settings.realm_data_dir, *folder = words(exam, "%s/dbc", data_dir);
    if (!*data_dir)
        return skipped(exam, "realm.data_dir is not set, so answers leave zones out");
    if (access(folder, X_OK) < 0 && errno == EACCES)
        return failed(exam, fix_by_sudo(exam, "doctor"), "this user may not look into %s", folder);

    int found = world_check_files(data_dir);
    if (found < 0 || races_check_file(data_dir) < 0)
        return failed(exam,
                      words(exam, "copy that file into %s again, from the game's 3.3.5a client data", folder),
                      "%s", error_message());
    if (found)
        return passed(exam, "%s", folder);
    /* The game's own DataDir may be relative, or inside its container. */
    bool is_ours = exam->settings.origins[SETTING_INDEX_realm_data_dir].source >= FROM_FILE;
    return finding_of(exam, is_ours ? FINDING_FAILED : FINDING_ADVICE,
                      "set realm.data_dir to the full path of the folder that holds the game's dbc folder",
                      "there are no DBC files in %s, so answers leave zones out", folder);
}
