/* The settings that a running sidecar goes by, and all that follows from them. SIGHUP renews them. */
#pragma once

#include "knowledge/world/cache.h"
#include "sidecar/web/gate.h"

struct reloader {
    const char *path; /* as given with --config, or NULL */
    struct arena arena;
    struct settings settings;
    struct gate gate; /* the dashboard's, which outlasts a token file that has gone bad */
    struct world_cache *world_cache;
};

#define AUTO_RELOADER __attribute__((cleanup(reloader_close)))

/* Fails on settings that a sidecar cannot run with. Close it even then. */
MUST_CHECK int reloader_open(const char *path, const struct settings *first, struct reloader *reloader);
void reloader_close(struct reloader *reloader);

/* Reads the settings and the realm's texts again, and has the world loaded again when it is next wanted.
 * No other thread may be using them. After an error all is as it was. Returns 1 if the characters database
 * is now reached another way, which has been tried. */
MUST_CHECK int reloader_reload(struct reloader *reloader);
