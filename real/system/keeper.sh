#!/bin/sh
# Usage: keeper.sh FOLDER
# Reads one process or -group a line. When the input ends, as it does however locklab ends, it kills them
# and removes FOLDER.
trap '' HUP INT TERM
folder=$1
shift
while read -r target; do
  set -- "$@" "$target"
done
kill -s KILL -- "$@"
# A process that is still dying may add a file.
rm -rf -- "$folder" || { sleep 1 && rm -rf -- "$folder"; }
