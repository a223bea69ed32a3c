# Building and recording the programs of data/programs/scenes.
# shellcheck disable=SC2154 # DATA is helpers.bash's

# build_scenes SOURCE PROGRAM [OPTION ...]. Valgrind 3.19 cannot read clang's DWARF 5.
build_scenes() {
    local compiler=${CC:-cc}
    [[ $1 != *.cc ]] || compiler=g++
    "$compiler" -gdwarf-4 -pthread -o "$2" "$DATA/programs/scenes/$1" "${@:3}"
}

# Of the stacks on stdin, those that spin: their threads, main and in_* frames, and their units. Go's
# names lose their package.
spins() {
    awk -F ';' '$NF ~ /^(main\.)?spin_for/ {
            stack = ""
            for (i = 1; i < NF; i++) {
                if ($i ~ /^main\.[a-z_]+$/) $i = substr($i, 6)
                if ($i ~ /^(main$|\[thread|(shop::)?(in_|Guard))/) stack = stack (stack == "" ? "" : ";") $i
            }
            sub(/.* /, "", $NF)
            cost[stack] += $NF
        }
        END { for (stack in cost) printf "%s %.0f\n", stack, cost[stack] / ENVIRON["UNIT"] }' | LC_ALL=C sort
}

# Sets UNIT, from a run of PROGRAM without a scene, in which main spins for one.
measure_unit() {
    UNIT=$(cg-record "$1" | cg2collapsed | sed -n -E 's/.*[;.]spin_for[^;]* //p')
    export UNIT
}

# has_stacks STACK ...: ./profile has these.
has_stacks() {
    gives "$(rows "$@" | LC_ALL=C sort)" piped 'cg2collapsed --strict profile | spins'
}

# plays [--paused] PROGRAM SCENE STACK ...: the recording has these stacks and no message.
plays() {
    local words=2
    [[ $1 != --paused ]] || words=3
    echo "playing ${*:1:words}"
    gives '' cg-record --strict -o profile "${@:1:words}"
    has_stacks "${@:words+1}"
}

# calls_of FUNCTION: how often ./profile says that it was called.
calls_of() {
    cg-report --json profile | jq --arg name "$1" '.functions[] | select(.name == $name) | .calls'
}

# outcome [FILE]: the caveats that collapsed-report shows for ./profile, and how the command ended.
outcome() {
    collapsed-report --json "${1:-profile}" |
        jq -r '.caveats + [(.exit_status // empty | "status=\(.)"), (.exit_signal // empty | "signal=\(.)")] | join(" ")'
}

# await COMMAND ...: until it succeeds, for a minute at most.
await() {
    for _ in {1..1200}; do
        ! "$@" 2>/dev/null || return 0
        sleep 0.05
    done
    false
}

# heap_figures [FILE]: for each in_* function of ./profile that itself calls an allocator,
# "NAME ALLOCS ALLOCATED PEAK LEAKED".
heap_figures() {
    for event in allocs allocated peak leaked; do
        echo "$event"
        collapsed-report --strict --json --event "$event" "${1:-profile}" |
            jq -r '.functions[] | select(.name | test("(^|::)in_")) | "\(.name | sub(".*::"; "") | sub("[ (].*"; "")) \(.self)"'
    done | awk 'NF == 1 { event++; next } { cost[$1, event] += $2; if ($2) names[$1] }
        END { for (name in names) printf "%s %d %.0f %.0f %.0f\n", name, cost[name, 1], cost[name, 2], cost[name, 3], cost[name, 4] }' |
        LC_ALL=C sort
}

# has_heap ROW ...: those are the figures, in any order.
has_heap() {
    gives "$(rows "$@" | LC_ALL=C sort)" heap_figures
}

# The figures of heap.c's scene "family".
has_family() {
    has_heap 'in_calloc 1 300 300 0' 'in_memalign 1 200 200 0' 'in_aligned_alloc 1 128 128 0' \
        'in_valloc 1 500 500 0' 'in_strdup 1 12 12 0' 'in_strndup 1 7 7 0' 'in_nothing 1 0 0 0' \
        'in_tail_call 1 40 40 0' 'in_posix_memalign 1 700 700 0' 'in_small 1 1000 0 0' \
        'in_realloc 1 5000 0 0' 'in_reallocarray 1 6000 6000 6000'
}

# build_heap_scenes PROGRAM [OPTION ...]
build_heap_scenes() {
    build_scenes heap.c "$1" -O2 -fno-builtin -I "$(pkg-config --variable=includedir valgrind)" "${@:2}"
}

export -f spins
