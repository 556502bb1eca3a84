/* `hearsay init`: works out what a realm lacks, and then supplies it. */
#pragma once

#include "pipeline/settings/settings.h"
#include "sidecar/install/discovery.h"
#include "sidecar/install/own_conf.h"
#include "sidecar/install/plan.h"

struct script_backup {
    const char *folder; /* script-backup-NUMBER, which does not exist yet */
    int number;
    string_list paths; /* of the files to copy there */
};

struct setup {
    struct plan plan;
    struct realm realm;
    struct own_conf conf;
    struct settings settings;    /* as they will be */
    const char *conf_path;       /* as named, which may be a link */
    const char *unit;            /* NULL unless the service is ours to set up */
    const char *dir_without_dbc; /* the game's DataDir, if it was passed over for that */
    const char *old_script_dir, *drop_in;
    string_list drop_in_paths; /* those that lack it */
    LIST_OF(struct script_backup) script_backups;
    bool must_stop_unit, must_migrate, must_create_user, must_write_conf, must_hand_over_conf,
        must_install_script;
};

/* The three may be NULL. Reads files only, and fills in `realm`, `conf` and `settings`. */
MUST_CHECK int setup_find(struct arena *arena, const char *conf_path, const char *worldserver_conf,
                          const char *script_path, struct setup *setup);

/* Changes nothing, and fails on whatever can be foreseen. */
MUST_CHECK int setup_plan(struct setup *setup);

MUST_CHECK int setup_apply(struct setup *setup);
