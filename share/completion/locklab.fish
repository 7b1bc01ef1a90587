# Completion for fish. The program itself says what may come next.
function __locklab_answer
    set -l program (commandline --current-process --tokenize)[1]
    $program complete (commandline --current-process --cut-at-cursor | string collect) 2>/dev/null
end
complete --command locklab --no-files --arguments '(__locklab_answer)[2..]'
complete --command locklab --force-files --condition 'contains files (__locklab_answer)[1]'
