#!/bin/sh
# A UCI engine that opens 1. e4 as White. As Black it commits the fault named by its argument.
while read -r line; do
    case $line in
    uci) printf 'id name Faulty\nuciok\n' ;;
    isready) echo readyok ;;
    quit) exit ;;
    position*moves*) move=$1 ;;
    position*) move=open ;;
    go*)
        case $move in
        open) echo 'bestmove e2e4' ;;
        crash) kill -KILL $$ ;;
        error) echo 'error No weights found.' ;;
        hang) exec sleep 600 ;;
        flood) exec yes 'info string flood' ;;
        endless-line) exec cat /dev/zero ;;
        illegal) printf 'info depth 1 score cp 0\nbestmove a1h8\n' ;;
        nonsense) printf 'bestmove }\033[2J\n' ;;
        none) echo 'bestmove (none)' ;;
        esac
        ;;
    esac
done
