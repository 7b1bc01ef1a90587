#!/bin/sh
# Reads one process or -group a line, or a locks=N that marks processes by their limit on file locks. When the
# input ends, as it does however its parent ends, it kills them and removes $KEPT_FOLDER.
#
# This text becomes its command line, so it must not name its parent: "pkill -f NAME" has to miss it.
trap '' HUP INT TERM
mark='' seen=''
while read -r target; do
  case $target in
    locks=*) mark=${target#*=} ;;
    *) set -- "$@" "$target" ;;
  esac
done
kill -s KILL -- "$@"
# One of them may start another meanwhile, and even exit before it is seen.
for _ in ${mark:+1 2 3 4 5 6 7 8}; do
  set -- /proc/[0-9]*/limits
  [ "$*" != "$seen" ] || break
  seen=$*
  for file in $(command -p grep -ls "^Max file locks  *$mark " "$@"); do
    file=${file#/proc/}
    kill -s KILL "${file%/*}"
  done
done
remove() { command -p rm -rf -- "${KEPT_FOLDER:?}"; }
# A process that is still dying may add a file.
remove || { command -p sleep 1 && remove; }
