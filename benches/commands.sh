#!/usr/bin/env bash
# Times commands on one core, beside version 0.1.1 and beside the same work in Rust.
# Usage: benches/commands.sh NEW_PROGRAM VERSION_0.1.1 target/release/batch GAMES.pgn
set -euo pipefail
new=$1 old=$2 rust=$3 games=$4
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
TIMEFORMAT=%R

# seconds INPUT COMMAND... is the median of five runs.
seconds() {
    for _ in 1 2 3 4 5; do
        rm -f "$folder"/out.*
        { time taskset -c 0 "${@:2}" <"$1" >/dev/null 2>&1; } 2>&1
    done | sort -n | sed -n 3p
}

# row WORK INPUT ARGUMENT...
row() {
    printf '%s\t%s\t%s\n' "$1" "$(seconds "$2" "$new" "${@:3}")" "$(seconds "$2" "$old" "${@:3}")"
}

for _ in {1..100}; do cat "$games"; done >"$folder/games.pgn"
"$new" games "$games" --format fen >"$folder/few.fen"
for _ in {1..30}; do cat "$folder/few.fen"; done >"$folder/many.fen"
last=$(sed -n 12p "$folder/few.fen")

printf 'work\tseconds\tversion 0.1.1\n'
row "counting games" /dev/null games "$folder/games.pgn" --count
row "writing PGN" /dev/null games "$folder/games.pgn" -o "$folder/out.pgn"
row "making a book" /dev/null games "$folder/games.pgn" -o "$folder/out.bin"
row "finding a position" /dev/null games "$folder/games.pgn" --position "$last" --count
row "static values" "$folder/many.fen" eval
printf 'the same in Rust\t%s\n' "$(seconds "$folder/many.fen" "$rust")"
row "searches to depth 3" "$folder/few.fen" search - --depth 3 --format csv
printf 'the same in Rust\t%s\n' "$(seconds "$folder/few.fen" "$rust" 3)"
