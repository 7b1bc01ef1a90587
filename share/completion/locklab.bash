# shellcheck shell=bash
# Completion for bash. The program itself says what may come next.
_locklab() {
  local answer
  mapfile -t answer < <("${1/#\~/$HOME}" complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  # To bash, what follows the = of --flag=value is a word of its own.
  COMPREPLY=("${answer[@]:1}")
  [[ $COMP_WORDBREAKS != *=* ]] || COMPREPLY=("${COMPREPLY[@]#*=}")
  if [[ ${answer[0]-} == files ]]; then
    compopt -o filenames 2>/dev/null
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$2")
  fi
}
complete -F _locklab locklab
