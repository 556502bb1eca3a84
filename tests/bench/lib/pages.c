#include "tests/bench/lib/pages.h"

#include "tests/bench/lib/realm.h"
#include "tests/bench/lib/samples.h"
#include "tests/support/visitor.h"

#include <stdio.h>
#include <unistd.h>

enum { TRIES = 21 };

struct process start_site(int *port)
{
    *port = free_port(NULL);
    struct process sidecar = process_start(format("HEARSAY_WEB_LISTEN=127.0.0.1:%d exec hearsay run", *port));
    while (http_get(*port, "/healthz", "").status != 200)
        usleep(100000);
    sleep(15);
    return sidecar;
}

static double milliseconds_for(int port, const char *routes)
{
    double began = milliseconds_now();
    for (char *rest = format("%s", routes), *route; (route = strsep(&rest, " "));) {
        struct http_answer answer = http_get(port, route, "");
        if (answer.status != 200 || (text_equal(answer.body, "[]") && !strstr(route, "kind=")))
            give_up("%s: status %d: %s", route, answer.status, answer.body);
    }
    return milliseconds_now() - began;
}

void measure_page(int port, const char *page, const char *routes)
{
    samples times = {0};
    for (size_t i = 0; i < TRIES; i++) {
        samples_add(&times, milliseconds_for(port, routes));
        usleep((useconds_t)(5000 * LIST_LAST(times))); /* within the rate limit */
    }
    double first = times.items[0];
    printf("  %-14s median %5.1f ms, first %5.1f, worst %5.1f\n", page, percentile(times, 50), first,
           percentile(times, 100));
}
