# shellcheck shell=bash
# Bash completion for gpumem. It asks the program for its commands, options, presets and keys.

_gpumem_words() {
    local program=$1 command=$2 previous=$3 current=$4
    if [ -z "$command" ]; then
        "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
    elif [[ $current == -* ]]; then
        "$program" "$command" --help | sed -En 's/^  (-., )?(--[a-z-]+).*/\2/p'
    elif [[ $previous == @(-c|--config|config) ]]; then
        "$program" config --columns name --no-header
        compgen -f -- "$current"
    elif [[ $previous == @(--set|--vary) ]]; then
        "$program" config ideal --columns key --no-header | sed 's/$/=/'
    elif [ "$previous" = schema ]; then
        printf '%s\n' trace config result
    elif [[ $previous == --+([a-z-]) ]]; then
        "$program" "$command" --help | sed -En "s/^  (-., )?$previous ([a-z0-9]+(\|[a-z0-9]+)+).*/\2/p" | tr '|' '\n'
    fi
}

_gpumem() {
    local command='' word
    [ "$COMP_CWORD" -lt 2 ] || command=${COMP_WORDS[1]}
    COMPREPLY=()
    while IFS= read -r word; do
        [[ $word != "$2"* ]] || COMPREPLY+=("$word")
    done < <(_gpumem_words "$1" "$command" "$3" "$2" 2>/dev/null)
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace 2>/dev/null || true
}

# Where there are no words to offer, bash offers files.
complete -o default -F _gpumem gpumem
