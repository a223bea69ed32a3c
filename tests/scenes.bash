# Building and recording the programs of data/programs/scenes.
# shellcheck disable=SC2154 # DATA is helpers.bash's

# build_scenes SOURCE PROGRAM [OPTION ...]. Valgrind 3.19 cannot read clang's DWARF 5.
build_scenes() {
    local compiler=${CC:-cc}
    [[ $1 != *.cc ]] || compiler=g++
    "$compiler" -gdwarf-4 -pthread "${@:3}" -o "$2" "$DATA/programs/scenes/$1"
}

# Of the stacks on stdin, those that spin: their threads, main and in_* frames, and their units.
spins() {
    awk -F ';' '$NF ~ /^spin_for/ {
            stack = ""
            for (i = 1; i < NF; i++)
                if ($i ~ /^(main$|\[thread|(shop::)?(in_|Guard))/) stack = stack (stack == "" ? "" : ";") $i
            sub(/.* /, "", $NF)
            cost[stack] += $NF
        }
        END { for (stack in cost) printf "%s %.0f\n", stack, cost[stack] / ENVIRON["UNIT"] }' | LC_ALL=C sort
}

# Sets UNIT, from a run of PROGRAM without a scene, in which main spins for one.
measure_unit() {
    UNIT=$(cg-record "$1" | cg2collapsed | sed -n 's/.*;spin_for.* //p')
    export UNIT
}

# plays PROGRAM SCENE STACK ...: the recording has these stacks and no warning.
plays() {
    echo "playing $1 $2"
    gives '' cg-record --strict -o profile "$1" "$2"
    gives "$(rows "${@:3}" | LC_ALL=C sort)" piped 'cg2collapsed --strict profile | spins'
}

export -f spins
