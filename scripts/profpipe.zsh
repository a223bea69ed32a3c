#compdef @TOOLS@
# Zsh completion for every profpipe tool. The options come from the tool's own --help, and make
# fills in the tools' names.

local line form operands='*:file:_files'
local help="$(_call_program options ${(q)words[1]} --help 2>/dev/null)" newline=$'\n'
local -a specs match mbegin mend
# The shared options stand several to a line, two spaces apart.
for line in ${(f)${help//  -/$newline  -}}; do
    [[ $line != usage:*'[--] command'* ]] || operands='*::command:_normal'
    [[ $line =~ '^ +((-.), )?(--[a-z-]+)(=([^ ]+))? *(.*)$' ]] || continue
    local about=${match[6]//[][]/} value=''
    if [[ $match[5] == *'|'* ]]; then
        value=":value:(${match[5]//|/ })"
    elif [[ $match[5] == (FILE|ANSWER) ]]; then
        value=':file:_files'
    elif [[ -n $match[5] ]]; then
        value=":${(L)match[5]}: "
    fi
    for form in ${match[2]:+$match[2]${value:++}} $match[3]${value:+=}; do
        specs+=("${form}[$about]$value")
    done
done
_arguments -s -S $specs $operands
