# shellcheck shell=bash
# Completion for bash, and for zsh after bashcompinit. It asks the program, so it is never stale.

_wisp_choices() {
    local wisp=$1 command=$2 word=$3 before=$4
    if [[ $word == -* ]]; then
        "$wisp" ${command:+"$command"} --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p'
    elif [[ $before == --engine ]]; then
        echo auto gpu
        "$wisp" engines --json | grep -o '"engine": *"[a-z0-9_]*"' | cut -d '"' -f 4 | sort -u
    elif [[ $before == --precision || $before == --method ]]; then
        "$wisp" solve --help | sed -n "s/^  $before \([^ ]*\).*/\1/p" | tr '|' ' '
    elif [[ ! $command ]]; then
        "$wisp" --help | sed -n 's/^  \([a-z][a-z]*\).*/\1/p'
    elif [[ $before == "$command" && $command =~ ^(demo|run|render|check|scenes)$ ]]; then
        "$wisp" scenes | awk '{ print $1 }'
    fi
}

_wisp() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command='' choice
    ((COMP_CWORD > 1)) && [[ ${COMP_WORDS[1]} != -* ]] && command=${COMP_WORDS[1]}
    [[ $word == = ]] && word='' # bash splits --engine=cpu into three words
    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}
    COMPREPLY=()
    for choice in $(_wisp_choices "$1" "$command" "$word" "$before" 2>/dev/null); do
        [[ $choice == "$word"* ]] && COMPREPLY+=("$choice")
    done
    if [[ $before == "$command" && $command != scenes && $word != -* ]]; then
        compopt -o filenames 2>/dev/null
        while IFS= read -r choice; do COMPREPLY+=("$choice"); done < <(compgen -f -- "$word")
    fi
}

complete -o default -F _wisp wisp
