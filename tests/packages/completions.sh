#!/usr/bin/env bash
# completions.sh BASH_FILE ZSH_FOLDER FISH_FILE presses Tab in each shell, and looks at what the line became.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/here"
cd "$work/here"
touch realm.conf storm.baseline
mkdir storage

# What is typed before Tab, and the line after it.
cases=(
    'bou|bounty'
    'city res|city restore'
    '--json city restore Thunder Bluff --dr|--json city restore Thunder Bluff --dry-run'
    '--config feed gru|--config feed grudge'
    'feed list --state fa|feed list --state failed'
    'feed list --state=fa|feed list --state=failed'
    'feed --kind=death ta|feed --kind=death tail'
    'feed tail --kind de|feed tail --kind death'
    'identity set Brom vo|identity set Brom voice'
    'help city sn|help city snapshot'
    'status --config re|status --config realm.conf'
    'city import realm.conf storm|city import realm.conf storm.baseline'
    'bounty list --dr|bounty list --dr' # another command's option
    'whois re|whois re'                 # a name is no file
    'gener|gener'                       # hidden
)

# type_into SHELL SETUP: on a terminal, with a `hearsay` that writes down its arguments.
type_into() {
    : >"$work/lines"
    {
        echo "$2; hearsay() { echo \"\$*\" >>$work/lines; }"
        printf 'hearsay %s\t\n' "${cases[@]%|*}"
        echo exit
    } | HOME=$work TERM=xterm INPUTRC=/dev/null timeout 120 script --quiet --command "$1" /dev/null >"$work/screen"
    cat "$work/lines"
}

# fish tells what Tab would offer.
ask_fish() {
    local typed offer
    for typed in "${cases[@]%|*}"; do
        # shellcheck disable=SC2016 # for fish to expand
        offer=$(HOME=$work fish --no-config -c 'source $argv[1]; complete -C $argv[2]' "$1" "hearsay $typed" | cut -f1)
        echo "${typed%"${typed##* }"}${offer:-${typed##* }}"
    done
}

printf '%s\n' "${cases[@]#*|}" >"$work/expected"
type_into 'bash --norc' "source $1" | diff -u --label expected --label bash "$work/expected" -
type_into 'zsh -f' "fpath=($2 \$fpath); autoload compinit; compinit -u -D" |
    diff -u --label expected --label zsh "$work/expected" -
ask_fish "$3" | diff -u --label expected --label fish "$work/expected" -
echo "completions: ${#cases[@]} lines in each of bash, zsh and fish"
