#include "core/token.h"
#include "pool/wire/envelope.h"
#include "pool/worker/serve.h"
#include "sidecar/cli/output.h"

static int work(struct invocation *call)
{
    const char *where = call->arguments[0], *token_file = call->options[OPTION_TOKEN_FILE];
    AUTO_WORKER struct worker worker = {.identity = call->arguments[1]};
    struct address address;
    if (address_parse(call->arena, where, &address) < 0)
        return errorf(-EINVAL, "%s%s", error_message(), address.path ? "" : "; a socket is unix:PATH");
    if (worker_identity_check(worker.identity) < 0)
        return -EINVAL;
    int64_t capacity = 0;
    TRY(cli_option_number(call, OPTION_CAPACITY, &capacity));
    worker.capacity = (uint32_t)MIN(capacity, (int64_t)UINT32_MAX);
    if (token_file)
        TRY(token_read(call->arena, token_file, &worker.token));

    TRY(worker_serve(&worker, &address, where));
    AUTO_JSON json_t *result = json_pack("{s:s}", "stopped", worker.identity);
    return call->json ? print_result(call, result, "Stopped.") : 0;
}

const struct cli_command worker_commands[] = {
    {"worker", "ADDRESS IDENTITY",
     "Decide for the bots that the coordinator at ADDRESS hands out, until stopped.",
     TAKES(CAPACITY) | TAKES(TOKEN_FILE), NEEDS_NOTHING, work},
    {0},
};
