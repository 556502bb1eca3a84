#!/usr/bin/env bash
# A throwaway Ollama on a free loopback port, with its own home and models, so that it cannot meet one that
# is already running.
#
#   scratch-ollama.sh with CMD ...   start it, import two small models, run CMD, remove it all
#
# CMD gets TEST_MODEL_URL, TEST_MODEL_NAME and TEST_EMBED_NAME. If the models cannot be downloaded, they are
# stood in for by random weights, and TEST_MODEL_IS_RANDOM is 1.
# The programs come from $OLLAMA_HOME/bin or the PATH. Downloads are made, and cached, by Hugging Face's own
# client, so HF_ENDPOINT, HF_HOME and the other HF_ variables apply.
#
#   CHAT_SIZE=1.7B    that size of SmolLM2, at 4 bits, and no stand-in
#   CHAT_THREADS=2    more than one only on a quiet machine, since threads spin while they wait for each other
#   KEPT_MODELS=DIR   keeps the imported models there for the next run
set -euo pipefail

CHAT_SIZE=${CHAT_SIZE:-135M}
CHAT_REPO=HuggingFaceTB/SmolLM2-$CHAT_SIZE-Instruct
EMBED_REPO=sentence-transformers/all-MiniLM-L6-v2

say() { echo "scratch-ollama: $*" >&2; }

die() {
    say "$*"
    exit 1
}

find_program() { PATH=${OLLAMA_HOME:+$OLLAMA_HOME/bin:}$PATH type -P "$1"; }

# With none of the caller's OLLAMA_ variables, which may lead to their own server and models.
private_ollama() {
    exec env -i PATH="$PATH" HOME="$work" TMPDIR="$work" OLLAMA_MODELS="$models" OLLAMA_HOST="$address" \
        OLLAMA_NO_CLOUD=1 OLLAMA_NUM_PARALLEL=2 setsid "$ollama" "$@"
}

start() {
    address=127.0.0.1:0
    private_ollama serve </dev/null >"$work/log" 2>&1 &
    server=$!
    disown
    for _ in {1..1200}; do
        address=$(sed -nE 's/.*Listening on (127\.0\.0\.1:[0-9]+).*/\1/p' "$work/log")
        [[ -z $address ]] || return 0
        kill -0 "$server" 2>/dev/null || break
        sleep 0.05
    done
    tail -n 20 "$work/log" >&2
    die "Ollama did not start"
}

# The server leads a process group of its own, which holds the runners of its models too.
stop() {
    [[ -z $server ]] || kill -KILL -- "-$server" 2>/dev/null || true
    rm -rf "$work"
}

# download REPO FOLDER FILE...
download() {
    local repo=$1 folder=$2 hf file snapshot
    shift 2
    hf=$(find_program hf) || {
        say "there is no hf program to download models with; it comes with huggingface_hub"
        return 1
    }
    HF_HUB_DISABLE_TELEMETRY=1 HF_HUB_DISABLE_UPDATE_CHECK=1 timeout 600 "$hf" download --quiet "$repo" "$@" \
        >"$work/snapshot" 2>"$work/download.log" || {
        tail -n 3 "$work/download.log" >&2
        return 1
    }
    # Copies, because the cache is made of links and Ollama refuses those that lead out of the folder.
    snapshot=$(tail -n 1 "$work/snapshot")
    for file in "$@"; do
        install -D -m 644 "$snapshot/$file" "$folder/$file" || return 1
    done
}

download_models() {
    local common=(config.json model.safetensors tokenizer.json tokenizer_config.json special_tokens_map.json)
    download "$CHAT_REPO" "$work/chat" "${common[@]}" generation_config.json &&
        download "$EMBED_REPO" "$work/embed" "${common[@]}" modules.json || return 1
    # `ollama create` loses subfolders, so what 1_Pooling/config.json says has to be in the main file.
    sed -i 's/"1_Pooling"/"."/' "$work/embed/modules.json"
    sed -i '1s/{/{"pooling_mode_mean_tokens": true,/' "$work/embed/config.json"
}

generate_models() {
    local python
    python=$(find_program python3) || die "python3 is needed to generate a model"
    rm -rf "$work/chat" "$work/embed"
    "$python" "$(dirname "$0")/random_model.py" "$work/chat" "$work/embed"
}

# create NAME FOLDER [OPTION...], with the Modelfile on standard input.
create() {
    local name=$1 folder=$2
    shift 2
    mkdir -p "$folder"
    cat >"$folder/Modelfile"
    (cd "$folder" && private_ollama create "$name" "$@" </dev/null) >"$work/create.log" 2>&1 ||
        die "Ollama could not import $name: $(tail -n 1 "$work/create.log")"
}

has_model() { (private_ollama show "$1") </dev/null >/dev/null 2>&1; }

import_models() {
    local options=()
    [[ $CHAT_SIZE == 135M ]] || options=(--quantize q4_K_M)
    if ! download_models; then
        [[ $CHAT_SIZE == 135M ]] || die "$CHAT_REPO cannot be had"
        say "$CHAT_REPO and $EMBED_REPO cannot be had, so models with random weights stand in"
        TEST_MODEL_NAME=random-chat TEST_EMBED_NAME=random-embed TEST_MODEL_IS_RANDOM=1
        generate_models
    fi
    # ChatML, as in the chat_template of SmolLM2's tokenizer_config.json.
    create "$TEST_MODEL_NAME" "$work/chat" "${options[@]}" <<'END'
FROM .
TEMPLATE """{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
"""
PARAMETER stop <|im_start|>
PARAMETER stop <|im_end|>
END
    create "$TEST_EMBED_NAME" "$work/embed" <<<$'FROM .\nPARAMETER num_thread 1'
}

[[ $# -ge 2 && $1 == with ]] || die "usage: scratch-ollama.sh with COMMAND..."
shift
[[ -z ${OLLAMA_HOME:-} || -x $OLLAMA_HOME/bin/ollama ]] || die "OLLAMA_HOME=$OLLAMA_HOME has no bin/ollama"
ollama=$(find_program ollama) || die "no ollama found. Install Ollama, or run
    micromamba create --prefix DIR --channel conda-forge 'ollama=*=cpu*' huggingface_hub
and set OLLAMA_HOME=DIR"
ollama=$(realpath "$ollama")

work=$(mktemp -d "${TMPDIR:-/tmp}/hearsay-ollama.XXXXXX")
models=$(realpath -m "${KEPT_MODELS:-$work/models}")
server=
trap stop EXIT
trap 'exit 130' INT TERM HUP
start

export TEST_MODEL_URL=http://$address TEST_MODEL_NAME=smollm2-${CHAT_SIZE,,} TEST_EMBED_NAME=all-minilm-l6
export TEST_MODEL_IS_RANDOM=
if ! has_model "$TEST_MODEL_NAME" || ! has_model "$TEST_EMBED_NAME"; then
    import_models
fi
create "$TEST_MODEL_NAME" "$work/threads" <<<"FROM $TEST_MODEL_NAME"$'\n'"PARAMETER num_thread ${CHAT_THREADS:-1}"

say "$TEST_MODEL_NAME and $TEST_EMBED_NAME are served at $TEST_MODEL_URL"
"$@"
