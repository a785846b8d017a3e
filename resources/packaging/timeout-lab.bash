# Completion for timeout-lab. It asks the program for its verbs, options and built-ins, so it is never out of date.
_timeout_lab() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} program=${COMP_WORDS[0]} verb= words
    ((COMP_CWORD > 1)) && verb=${COMP_WORDS[1]}
    if [[ $current == -* ]]; then
        words=$("$program" $verb --help 2>/dev/null | grep -oE -- '--[a-z]+')
    elif [[ $previous == --format || $previous == --only || $previous == --decimal ]]; then
        words=$("$program" $verb --help 2>/dev/null | sed -n "s/.*$previous [^{]*{\([^}]*\)}.*/\1/p" | tr , ' ')
    elif [[ $previous != -* && $verb != latency && $verb != grade ]]; then
        words=$("$program" list | awk 'NR > 1 { print $1 }')
        [[ $verb ]] || words+=" $("$program" --help | sed -n '/^Subcommands/,/^$/ s/^  \([a-z]*\) .*/\1/p')"
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}
complete -o default -F _timeout_lab timeout-lab
