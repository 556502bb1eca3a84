#!/usr/bin/env bash
# The image's health check: succeeds while the site answers, the database answers it, and a sidecar leads.
set -euo pipefail

token=
[[ -z ${HEARSAY_WEB_TOKEN_FILE:-} ]] || token=$(<"$HEARSAY_WEB_TOKEN_FILE") || exit 1

# The token goes by standard input, since the host's users can read a command line. Docker knows only 0 and 1.
curl --silent --show-error --fail-with-body --max-time 5 --noproxy '*' --header @- \
    "http://127.0.0.1:${HEARSAY_WEB_LISTEN##*:}/healthz" <<<"Authorization: Bearer $token" || exit 1
