#!/bin/sh
# Reads one process or -group a line, or a NAME=VALUE that marks processes by their environment. When the input
# ends, as it does however its parent ends, it kills them and removes $KEPT_FOLDER.
#
# This text becomes its command line, so it must not name its parent: "pkill -f NAME" has to miss it.
trap '' HUP INT TERM
mark='' unmarked=''
while read -r target; do
  case $target in
    *=*) mark=$target ;;
    *) set -- "$@" "$target" ;;
  esac
done
kill -s KILL -- "$@"
# A look misses one that forks and exits meanwhile, and one in the middle of an exec. So it takes two that find
# nothing among the same processes.
for _ in ${mark:+1 2 3 4 5 6 7 8}; do
  set -- /proc/[0-9]*/environ
  marked=$(command -p grep -lsxzF -- "$mark" "$@")
  [ "$marked" ] || [ "$*" != "$unmarked" ] || break
  unmarked=${marked:-$*}
  for file in $marked; do
    file=${file#/proc/}
    kill -s KILL "${file%/*}"
  done
done
remove() { command -p rm -rf -- "${KEPT_FOLDER:?}"; }
# A process that is still dying may add a file.
remove || { command -p sleep 1 && remove; }
