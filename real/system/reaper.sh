#!/bin/sh
# Reads one process or -group a line, or a locks=N that marks processes by their limit on file locks. When the
# input ends, as it does however its parent ends, it kills them and removes $KEPT_FOLDER.
#
# This text becomes its command line, so it must not name its parent: "pkill -f NAME" has to miss it.
trap '' HUP INT TERM
mark='' seen='' last=none before_last=''
while read -r target; do
  case $target in
    locks=*) mark=${target#*=} ;;
    *) set -- "$@" "$target" ;;
  esac
done
kill -s KILL -- "$@"
# One of them may start another meanwhile, and even exit before it is seen. On a busy machine processes always
# come and go, so three looks that find the same are enough too.
for _ in ${mark:+1 2 3 4 5 6 7 8}; do
  set -- /proc/[0-9]*/limits
  [ "$*" != "$seen" ] || break
  seen=$*
  marked=$(command -p grep -ls "^Max file locks  *$mark " "$@")
  [ "$marked" != "$last" ] || [ "$marked" != "$before_last" ] || break
  before_last=$last last=$marked
  for file in $marked; do
    file=${file#/proc/}
    kill -s KILL "${file%/*}"
  done
done
remove() { command -p rm -rf -- "${KEPT_FOLDER:?}"; }
# A process that is still dying may add a file.
remove || { command -p sleep 1 && remove; }
