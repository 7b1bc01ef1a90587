#!/bin/sh
# Reads one process or -group a line. When the input ends, as it does however its parent ends, it kills them
# and removes $KEPT_FOLDER.
#
# This text becomes its command line, so it must not name its parent: "pkill -f NAME" has to miss it.
trap '' HUP INT TERM
while read -r target; do
  set -- "$@" "$target"
done
kill -s KILL -- "$@"
remove() { command -p rm -rf -- "${KEPT_FOLDER:?}"; }
# A process that is still dying may add a file.
remove || { command -p sleep 1 && remove; }
