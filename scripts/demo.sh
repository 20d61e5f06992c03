#!/usr/bin/env bash
# Asks a few questions about a sample shop. QUERENT_MODEL picks another model.
set -euo pipefail
cd "$(dirname "$0")/.."

shop=(--db build/shop.db --semantic tests/shop/model.yaml --exclude salaries --now 2026-12-15)
smaller=HuggingFaceTB/SmolLM3-3B
converted=${XDG_CACHE_HOME:-$HOME/.cache}/querent/converted/${smaller#*/}.gguf

# A refusal (status 5) is an answer too.
show() {
    printf '\n$ querent %s "%s"\n\n' "$1" "${*: -1}"
    build/querent "$1" "${shop[@]}" "${@:2}" || [ $? = 5 ]
}

ask() { show ask --no-summary "$1"; }

use_smaller_model() {
    printf '\nThe demo goes on with %s (6.2 GB to fetch, once).\n' "$smaller"
    echo "Use it yourself with: --model local:$converted"
    if [ ! -e "$converted" ]; then
        scripts/setup.sh python
        build/venv/bin/python tests/tools/convert_model.py "$smaller" "$converted"
    fi
    export QUERENT_MODEL=local:$converted
}

[ -e build/shop.db ] || { sqlite3 build/shop.part <tests/shop/data.sql && mv build/shop.part build/shop.db; }

# The shop's own definitions answer these at once, with no model.
show ask "Revenue by channel last quarter"
show ask "Top 5 products by units in 2026"
show analyze "Why is revenue down this month?"

printf '\nThe next questions need the model.\n'
scripts/install-llama.sh
first="How many customers are in each tier?"
if ! ask "$first"; then
    [ -z "${QUERENT_MODEL:-}" ] || exit 1
    use_smaller_model
    ask "$first"
fi
ask "What are the names and prices of the 3 most expensive products?"
show sql "SELECT SUM(o.total_amount) FROM orders o JOIN order_items i ON i.order_id = o.id"
show sql "SELECT name, email FROM customers"

printf '\nAsk your own:\n  build/querent ask --db build/shop.db "…"\n'
