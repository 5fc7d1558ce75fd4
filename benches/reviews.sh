#!/usr/bin/env bash
# Prints a table of the CPU time and the error of reviews, against Lichess's own scores.
# Usage: benches/reviews.sh NEW_PROGRAM VERSION_0.1.1 FOLDER   The analyses are left in the folder.
# It needs KIBITZER_SHARED, the network sf19, and KIBITZER_PYTHON with python-chess and NumPy.
set -euo pipefail
new=$1 old=$2 folder=$3
games=$KIBITZER_SHARED/data/judged/online-test.pgn
TIMEFORMAT='%U %S'

# row NAME NODES SECONDS ANALYSIS
row() {
    printf '%s\t%s\t%s' "$1" "$2" "$3"
    for refit in "" --refit; do
        "$KIBITZER_PYTHON" "$KIBITZER_SHARED/tools/score-review" $refit "$games" "$4" |
            awk 'END { for (at = 4; at > 0; at--) printf "\t%s", $(NF - at) }'
    done
    echo
}

# measure NAME NODES PROGRAM [FLAG...] leaves its time in `seconds`.
measure() {
    local analysis="$folder/$1 $2.jsonl"
    seconds=$({ time "$3" analyse "$games" --nodes "$2" "${@:4}" --format jsonl >"$analysis" 2>/dev/null; } 2>&1 |
        awk '{ print $1 + $2 }')
    row "$1" "$2" "$seconds" "$analysis"
}

mkdir -p "$folder"
printf 'analysis\tnodes\tCPU seconds'
printf '\t%s' {,"refitted "}{error,"loss error",differ,wrong}
echo
for nodes in 2500 7500 20000 48000; do measure Kibitzer $nodes "$new"; done
for nodes in 2500 7500 30000; do measure "Kibitzer with sf19" $nodes "$new" --net sf19; done
for nodes in 10000 100000; do measure "Kibitzer 0.1.1" $nodes "$old"; done
# Its scores are stored. On an AMD Zen 3 they took 0.8 times as long as the last run above.
row "Stockfish 19, fishnet" 50000 "$(awk "BEGIN { print 0.8 * $seconds }")" "${games%.pgn}.stockfish-19.jsonl"
