#!/usr/bin/env bats
# The programs in unit/ and fuzz/, and the library's shape.
load helpers

@test "unit: mangling a Lean name and demangling it gives the name" {
    gives '' "$BUILD/tests/unit/lean_test"
}

@test "unit: random graphs keep every self cost, and random call trees come back exactly" {
    gives '' "$BUILD/tests/unit/unfold_test"
}

@test "unit: a heap has the figures of a count that goes through all blocks at every step" {
    gives '' "$BUILD/tests/unit/heap_test"
}

@test "unit: random programs with fibers give their true stacks" {
    gives '' "$BUILD/tests/unit/fibers_test"
}

@test "unit: a snapshot has the right hits and times, and one whose offsets loop or point outside is refused" {
    run -0 "$BUILD/tests/unit/nps_test"
    same "$(rows 'child offsets loop or overlap' "a child's offset points outside the thread" \
        'a node extends past the end of its thread' "a node's method does not exist" \
        'a node extends past the end of its thread' "a thread's length is wrong")" \
        "$(sed -n 's/.*damaged snapshot: \(.*\), at offset [0-9].*/\1/p' <<<"$output")"
}

@test "unit: random stacks come back from the text of perf and of nimprof, and from pprof" {
    gives '' "$BUILD/tests/unit/importers_test"
}

@test "unit: any model comes back from the tree form, and no part of one passes for whole" {
    run -0 "$BUILD/tests/unit/tree_test"
    same "$(rows 'the tree is cut off before its first node' \
        'this line of the tree is damaged, or an earlier line is missing; edit trees only with collapsed-filter')" \
        "$(cut -d ' ' -f 3- <<<"$output" | sort -u)"
}

@test "unit: amounts, shares, widths and shortened names" {
    gives '' "$BUILD/tests/unit/view_test"
}

@test "unit: the stack model" {
    gives '' "$BUILD/tests/unit/stacks_test"
}

@test "unit: a sample is even, and any budget is kept" {
    gives '' "$BUILD/tests/unit/budget_test"
}

@test "unit: the recorder's tree and shadow stacks give the stacks of random programs" {
    gives '' "$BUILD/tests/unit/recorder_test"
}

@test "unit: any number of options, in the order given, with fractions" {
    gives "$(rows 'invert - 0 0' 'keep a 0 0' 'prune 0.07% 0 70' 'spare299 - 0 0' 'runtime nim 1 0' 'keep b 0 0' 'prune 100 0 100000')" \
        "$BUILD/tests/unit/cli_test" -ika --prune 0.07% file --spare299 --runtime=nim --keep b --prune 100
    for wrong in 100.001 -1 5%% % ''; do
        refuses 2 "--prune takes a number from 0 to 100, not '$wrong'" "$BUILD/tests/unit/cli_test" --prune "$wrong"
    done
}

@test "unit: a summary of stacks agrees with a naive count, and the report shows it" {
    gives '' "$BUILD/tests/unit/summary_test"
}

@test "unit: each operation on random stacks agrees with a naive one, with or without threads and lines; so do the outline and the difference" {
    run -0 "$BUILD/tests/unit/operation_test"
    same 'leaves no stacks' "$(cut -d "'" -f 3 <<<"$output" | cut -c 2- | sort -u)"
}

@test "unit: a tree that is reduced for a viewer fits, and what stays is exact" {
    run -0 "$BUILD/tests/unit/reduce_test"
    same 25 "$(grep -c 'the viewer cannot take the whole tree' <<<"$output")"
}

@test "unit: the base modules" {
    run -0 "$BUILD/tests/unit/base_test"
    same "$(seq 0 39)" "$(sed -n 's/^test: kind; \.*//p' <<<"$output")"
}

@test "the inputs that the fuzzers have kept still pass" {
    for inputs in "$ROOT"/tests/fuzz/inputs/*; do
        run -0 "$BUILD/tests/fuzz/${inputs##*/}" "$inputs"/*
    done
}

# includes FILE HEADER ...: a file of a made-up library in ./lib.
includes() {
    mkdir -p "lib/${1%/*}"
    printf '#include "%s"\n' "${@:2}" >"lib/$1"
}

@test "the check of includes refuses one that points up, one that points across, and a circle" {
    check=$ROOT/scripts/check-includes
    includes format/a/x.c format/a/x.h format/a/y.h format/header.h graph/g.h base/b.h
    gives '' "$check" lib
    includes stacks/s.c graph/g.h
    refuses 1 'stacks/s must not include graph/g.h' "$check" lib
    includes stacks/s.c base/b.h
    includes format/b/z.c format/a/x.h
    refuses 1 'format/b/z must not include format/a/x.h' "$check" lib
    includes format/b/z.c view/v.h
    refuses 1 'format/b/z must not include view/v.h' "$check" lib
    rm lib/format/b/z.c
    includes format/a/y.c format/a/x.h
    run -1 "$check" lib
    [[ $output == *'include each other'*format/a/y* ]]
}

# A header that declares the functions of two sources could hide a circle from that check.
@test "no objects of the library call each other in a circle" {
    cd "$ROOT"
    find common -name '*.c' | sed "s|^\(.*\)c$|$BUILD/obj/\1o|" | xargs nm -A -g -P |
        awk '$3 == "T" { home[$2] = $1 } $3 == "U" { uses[$1, $2] }
            END { for (use in uses) { split(use, pair, SUBSEP); if (pair[2] in home) print pair[1], home[pair[2]] } }' \
            >"$BATS_TEST_TMPDIR/calls"
    grep -F 'collapsed/read.o' "$BATS_TEST_TMPDIR/calls"
    same '' "$(tsort "$BATS_TEST_TMPDIR/calls" 2>&1 >/dev/null)"
}
