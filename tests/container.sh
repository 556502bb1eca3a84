#!/usr/bin/env bash
# What can be checked of packaging/container/ without building the image. `make lint` runs it.
set -euo pipefail
cd "$(dirname "$0")/.."

image=packaging/container/Containerfile override=packaging/container/docker-compose.override.yml
last_stage=$(tac "$image" | sed '/^FROM /q' | tac)

die() {
    echo "container: $*" >&2
    exit 1
}

libraries=$(sed -n '/^LIBS = /,/[^\\]$/p' Makefile | grep -oP '\s-l\K\S+')
for library in $libraries; do
    [[ $library == m ]] || grep -qE " lib${library/icu*/icu}-?[0-9]" <<<"$last_stage" ||
        die "the Makefile links -l$library, which $image does not install"
done

copied=$(sed -nE 's/^COPY ([^-].*) [^ ]+$/\1/p' "$image")
for file in $copied; do
    [[ -e $file ]] || die "$image copies $file, which is missing"
done

variables=$(grep -ohP '\bHEARSAY_\K[A-Z]+_[A-Z_]+' packaging/container/* docs/docker.md)
for variable in $variables; do
    grep -qiF "| \`${variable/_/.}\` |" docs/reference/settings.md || die "HEARSAY_$variable names no setting"
done

[[ $(grep '^USER ' <<<"$last_stage" | tail -n 1) == "USER hearsay" ]] || die "$image must end as the user hearsay"
grep -q '^HEALTHCHECK .*/health.sh' <<<"$last_stage" || die "$image has no health check"
grep -qF ':-127.0.0.1:8780}:8780' "$override" || die "$override must publish the site on loopback by default"
