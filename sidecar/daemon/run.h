/* `hearsay run`: connect, become the leader, and keep the feed and the jobs going. */
#pragma once

#include "sidecar/daemon/reload.h"
#include "sidecar/feed/feed.h"

/* Until asked to stop. It waits out a database that is away, and stands by while another sidecar leads.
 * Only what waiting cannot mend is returned: a refused login at the start, or the wrong schema. */
MUST_CHECK int run_forever(struct feed *feed, struct reloader *reloader);

/* Takes the lock, drains the feed and runs each job once. */
MUST_CHECK int run_once(struct feed *feed);
