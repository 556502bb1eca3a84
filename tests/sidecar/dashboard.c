#include "tests/sidecar/dashboard.h"

int port;

void wait_for_words(struct process process, const char *words)
{
    WAIT_UNTIL(strstr(process_errors_so_far(process), words));
}

struct process start_sidecar_on(const char *host, const char *variables)
{
    port = port ? port : free_port(NULL);
    struct process sidecar =
        process_start(format("HEARSAY_WEB_LISTEN=%s:%d %s exec hearsay run", host, port, variables));
    wait_for_words(sidecar, "leads the feed");
    return sidecar;
}

struct process start_dashboard(const char *variables)
{
    struct process sidecar = start_sidecar_on("127.0.0.1", variables);
    wait_for_words(sidecar, "the dashboard is at");
    return sidecar;
}

const char *fetch(const char *path, int status)
{
    struct http_answer answer = http_get(port, path, "");
    ck_assert_msg(answer.status == status, "%s: status %d: %.500s", path, answer.status, answer.body);
    return answer.body;
}
