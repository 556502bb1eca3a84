#!/usr/bin/env bash
# A handler's tables and headers are named only in its folder, and in the released migrations. Tests may look anywhere.
set -euo pipefail

released='sql/0(0[0-9]|10)_'
outcome=0

for folder in handlers/*/; do
    # The strings after `.tables =`, which may run over several lines.
    tables=$(cat "$folder"*.c | tr -d '\n' | { grep -oP '\.tables\s*=(\s*"[^"]*")+' || true; } | { grep -oP 'hearsay_\w+' || true; })
    for migration in "$folder"migrations/*.sql; do
        [[ -e $migration ]] || continue
        while read -r table; do
            grep -qx "$table" <<<"$tables" || { echo "$migration: $table is not among the handler's .tables" && outcome=1; }
        done < <(grep -oP '(CREATE TABLE( IF NOT EXISTS)?|ALTER TABLE) \K\w+' "$migration")
    done

    names="#include \"$folder"
    for table in $tables; do names+="|\\b$table\\b"; done
    if git grep --untracked -nP "$names" -- core pipeline knowledge handlers pool sidecar lua sql \
        ":!$folder" ':!*/tests/*' ':!*.md' | grep -vE "^$released"; then
        echo "Those belong to $folder alone."
        outcome=1
    fi
done
if git grep --untracked -nE 'is_handler_on\([^)]*"|handler_named\([^)]*"' -- core pipeline knowledge sidecar; then
    echo "The host asks for no handler by its name."
    outcome=1
fi
exit $outcome
