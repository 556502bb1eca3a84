#!/usr/bin/env bash
# Runs the fuzz targets in $BUILD, one after the other. `make fuzz` builds them.
#
#   run.sh [NAME...]    only these
#
# FUZZ_SECONDS is the time for each. FUZZ_RUNS is a number of inputs instead, from the seeds alone and with a
# fixed random seed. Comparisons do not steer it then, since they see addresses, which differ from run to run.
set -euo pipefail
cd "$(dirname "$0")/../.."
: "${BUILD:?is not set: run this through make fuzz}"
unset "${!HEARSAY_@}" "${!AC_@}"
export LC_ALL=C

english=knowledge/language/english
literals() { grep -ohE '"[^"\\%]{1,40}"' "$@"; }
quoted() { sed 's/.*/"&"/'; }
words() { grep -hv '^#' "$@" | grep -oE '[a-z]{1,20}' | sed 's/$/ /' | quoted; }

# Taken from the parser's own source, so that it cannot fall behind.
dictionary() {
    case $1 in
    event) literals pipeline/event.c ;;
    settings)
        find pipeline pool handlers -name settings.def -exec \
            sed -nE 's/^SETTING\((\w+), (\w+),.*/[\1]\n\1.\2 = /p' {} + | quoted
        literals core/{units,db/connection,expiring/redis}.c pipeline/settings/presets.* sidecar/talk/model/endpoint.c
        ;;
    worldserver) literals pipeline/settings/game_conf.c core/db/connection.c ;;
    baseline) literals handlers/city/{baseline_file,attachments,table}.c ;;
    reply) literals sidecar/talk/model/{reply,complaint,concessions,thoughts}.c ;;
    wording)
        literals sidecar/talk/{tidy,checker}/*.c sidecar/talk/model/thoughts.c
        words "$english"/phrases.txt <(sed -n '/^\[persons/,/^\[slang/p' "$english"/vocabulary.txt)
        ;;
    question) words "$english"/terms.txt handlers/*/questions.txt ;;
    profile) literals pool/profile/*.c ;;
    raid) literals handlers/raid/raids.c ;;
    texts) grep -ohE '^\[[a-z._]+\]|\{[a-z_]+\}' "$english"/lines/*.txt handlers/*/lines.txt | quoted ;;
    esac
    # For text that is not ASCII, and JSON's escapes.
    printf '"%s"\n' ж 🐗 '\xe2\x80\xae' '\xc2\xa0' '\xef\xbb\xbf' '\\u0000' '\\ud800' 1e308
}

[[ $# != 0 ]] || mapfile -t all < <(basename -s _fuzz.c tests/fuzz/*_fuzz.c)
failed=()
for name in "$@" "${all[@]}"; do
    [[ -f tests/fuzz/${name}_fuzz.c ]] || { echo "fuzz: there is no tests/fuzz/${name}_fuzz.c" >&2 && exit 2; }
    folder=$BUILD/runs/$name
    corpus=$folder/corpus length=(-max_total_time="${FUZZ_SECONDS:-600}")
    if [[ -n ${FUZZ_RUNS:-} ]]; then
        corpus=$folder/fresh length=(-runs="$FUZZ_RUNS" -seed=1 -reload=0 -use_cmp=0 -use_memmem=0)
        rm -rf "$corpus"
    fi
    mkdir -p "$corpus"
    [[ ! -d tests/fuzz/seeds/$name ]] || cp tests/fuzz/seeds/"$name"/* "$corpus"
    [[ $name != profile ]] || cp pool/profile/*.json "$corpus"
    [[ $name != raid ]] || cp handlers/raid/raids/goldshire.json "$corpus"
    [[ $name != texts ]] || cp handlers/bounty/lines.txt "$english"/{lines/words,traits/temperament}.txt "$corpus"
    dictionary "$name" | sort -u | perl -pe 's/[^ -~\n]/sprintf("\\x%02x", ord $&)/ge' >"$folder/dictionary"

    if FUZZ_CORPUS=$corpus "$BUILD/fuzz-$name" "${length[@]}" -max_len=8192 -timeout=10 -print_funcs=0 \
        -dict="$folder/dictionary" -artifact_prefix="$folder/" "$corpus" >"$folder/log" 2>&1; then
        echo "fuzz: $name: $(grep '^Done' "$folder/log"), $(grep -oP '\tDONE +cov: \K\d+' "$folder/log") edges"
    else
        grep -v '^#[0-9]' "$folder/log" | tail -n 60
        echo "fuzz: $name FAILED. To see it again, give $BUILD/fuzz-$name the file that is named above."
        failed+=("$name")
    fi
done
[[ ${#failed[@]} == 0 ]] || { echo "fuzz: findings in ${failed[*]}" >&2 && exit 1; }
