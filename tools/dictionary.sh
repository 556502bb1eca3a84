#!/usr/bin/env bash
# Prints a C file that holds a list of English words, one a line, for knowledge/language/dictionary.h.
set -euo pipefail
export LC_ALL=C

words() {
    tr -d '\r' <"$1" | grep -axE '[A-Za-z][a-z]*' | sort -u
}

if [[ ! -r $1 ]] || (($(words "$1" | grep -c '^[a-z]') < 20000)); then
    echo "No list of English words in $1. Run tools/setup.sh (it installs wamerican)," \
        "or name a file of at least 20,000 words, one a line: make DICTIONARY=path" >&2
    exit 1
fi

echo '#include "knowledge/language/dictionary.h"'
echo 'const char dictionary_text[] ='
words "$1" | sed 's/.*/"&\\n"/'
echo '; const size_t dictionary_size = sizeof dictionary_text - 1;'
