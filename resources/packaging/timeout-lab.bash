# Completion for timeout-lab. It asks the program for its verbs, options and built-ins, so it is never out of date.
_timeout_lab() {
    local current=${COMP_WORDS[COMP_CWORD]}
    mapfile -t COMPREPLY < <(compgen -W "$("${COMP_WORDS[0]}" complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)" -- "$current")
}
complete -o default -F _timeout_lab timeout-lab
