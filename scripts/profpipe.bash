# Bash completion for every profpipe tool. The options come from the tool's own --help, and make
# fills in the tools' names.

_profpipe() {
    local word=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} help words=''
    local choices='=([a-z0-9]+(\|[a-z0-9]+)+)'
    # Bash splits --sort=self into three words.
    if [[ $word == = ]]; then
        word=''
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    help=$("$1" --help 2>/dev/null)
    if [[ $option == -- && $help == *'[--] command'* ]]; then
        # shellcheck disable=SC2207 # as below
        COMPREPLY=($(compgen -c -- "$word"))
        return
    fi
    # One option a line, without its description. The shared options stand several to a line.
    help=$(grep -E '^ +(-., )?--' <<<"$help" | grep -oE '  (-., )?--[^ ]+')
    if [[ $word == -* ]]; then
        words=$(sed -E 's/^ +(-., )?(--[a-z-]+).*/\2/' <<<"$help")
    elif [[ $option == -* && $(grep -E -e " $option(,|=)" <<<"$help") =~ $choices ]]; then
        words=${BASH_REMATCH[1]//|/ }
    fi
    # shellcheck disable=SC2207 # the words hold no blanks, and macOS's bash has no mapfile
    COMPREPLY=($(compgen -W "$words" -- "$word"))
}

complete -o default -F _profpipe @TOOLS@
