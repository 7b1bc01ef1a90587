#compdef locklab
# Completion for zsh. The program itself says what may come next.
local -a answer
local found=1
answer=(${(f)"$(${~words[1]} complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
compadd -- ${answer[2,-1]} && found=0
if [[ $answer[1] == files ]]; then
  compset -P 1 '--*='
  _files && found=0
fi
return found
