#!/usr/bin/env bash
# $KIBITZER as an outside engine. Its name and this file are the same for every version, so each
# takes it for the engine that the journals were begun with. With an argument, it plays that move.
"$KIBITZER" uci --classical |
    sed -u -e 's/^id name .*/id name Wrapped/' -e "s/^bestmove \([^ ]*\).*/bestmove ${1:-\\1}/"
