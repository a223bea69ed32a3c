#!/usr/bin/env bats
# cg-record --heap, on programs whose blocks are known.
# bats file_tags=plain-build
load helpers
load scenes

PROGRAM=$BATS_FILE_TMPDIR/heap

setup_file() {
    build_heap_scenes "$PROGRAM" -static
    build_heap_scenes "$PROGRAM-shared" -Wl,-z,lazy
}

# records [OPTION ...] PROGRAM SCENE: in silence.
records() {
    gives '' cg-record --strict --heap -o profile "$@"
}

# weight_of EVENT FUNCTION: its inclusive cost.
weight_of() {
    collapsed-report --json --event "$1" profile | jq --arg name "$2" '[.functions[] | select(.name == $name).inclusive] | add // 0'
}

@test "each function of the C library's family counts once, for its caller, however it is linked" {
    records "$PROGRAM" family
    has_family
    records "$PROGRAM-shared" family
    has_family
    gives 13887 weight_of allocated in_family
}

@test "the peak is what was live at one time, and the leaks what is live at the end" {
    records "$PROGRAM" peak
    has_heap 'in_small 2 2000 1000 0' 'in_large 1 1000000 1000000 0' 'in_calloc 50 15000 0 0' 'in_strdup 1 12 0 12'
}

@test "the instructions and calls are those of a recording without the heap" {
    for program in "$PROGRAM" "$PROGRAM-shared"; do
        cg-record -o plain "$program" peak
        records "$program" peak
        same "$(cg-report --json plain | jq .functions)" "$(cg-report --json profile | jq .functions)"
    done
}

@test "a failed allocation counts nothing, and a failed realloc keeps its block" {
    records "$PROGRAM" failures
    has_heap 'in_small 1 1000 1000 1000' 'in_calloc 1 300 300 0'
}

@test "an allocator over malloc counts its own blocks, and survives an unknown pointer and a longjmp" {
    records "$PROGRAM" objects
    has_heap 'in_object 2 48 24 24' 'in_small 1 1000 1000 1000'
    gives 1048 weight_of allocated in_objects
}

@test "threads share one heap, and may free each other's blocks" {
    records "$PROGRAM" threads
    has_heap 'in_large 4 4000000 4000000 0' 'in_worker 160000 160800000 0 0'
}

@test "a child has only its own blocks, and a note says what the sum of the peaks is" {
    warns '' 'peak is the sum of several processes or dumps, which peaked at different times: 977.83 KiB in total, and 977.54 KiB in the largest' \
        cg-record --strict --heap -o profile "$PROGRAM-shared" fork
    has_heap 'in_large 1 1000000 1000000 0' 'in_small 1 1000 1000 1000' 'in_calloc 1 300 300 300'
}

@test "a failed exec counts nothing twice, and what an exec discards is no leak" {
    head -c 4 "$PROGRAM" >empty
    chmod +x empty
    warns '' 'peak is the sum' cg-record --heap -o profile "$PROGRAM" exec
    has_heap 'in_small 1 1000 1000 1000' 'in_calloc 1 300 300 300'
    THEN=failures cg-record --heap -o profile "$PROGRAM" exec
    has_heap 'in_small 2 2000 2000 1000' 'in_calloc 2 600 600 0'
}

@test "a region has the blocks that it allocates, which may be freed after it" {
    records --paused "$PROGRAM" region
    has_heap 'in_small 1 1000 1000 0' 'in_calloc 1 300 300 300'
}

@test "zeroing drops blocks, and those of a dump may still leak, under their whole stack" {
    for options in '' --lines; do
        cg-record --heap $options -o profile "$PROGRAM" dumps
        has_heap 'in_small 3 3000 3000 3000' 'in_calloc 3 900 900 0'
        gives 3000 weight_of leaked main
        gives 3 calls_of in_small
    done
}

@test "with --lines, a block is on the line that allocates it, under the line of each call" {
    records --lines "$PROGRAM" peak
    line_of() {
        grep -n -F "$1" "$DATA/programs/scenes/heap.c" | cut -d : -f 1
    }
    gives "in_peak (heap.c:$(line_of 'free(in_large())'));in_large (heap.c:$(line_of 'malloc(1000000)')) 1000000" \
        piped "cg2collapsed --lines --event peak profile | sed -n 's|([^ ]*/|(|g; /in_large/s/.*;in_peak/in_peak/p'"
}

@test "a full tree keeps each function's own blocks" {
    cg-record --heap --lines --max-nodes 10 -o profile "$PROGRAM" dumps
    gives "$(rows 'in_calloc 900' 'in_small 3000')" piped 'cg2collapsed -q --event allocated profile | grep -v "^#" | self_costs'
    gives '[folded];in_small 3000' piped 'cg2collapsed -q --event leaked profile | grep -o "\[folded.*"'
}

@test "stdio's buffer is no leak, and is not written out by _exit" {
    gives buffered cg-record --heap -o profile "$PROGRAM-shared" print
    gives 1 weight_of allocs in_print
    gives 0 weight_of leaked in_print
    records "$PROGRAM-shared" unflushed
}

@test "a program that exits from a signal handler while malloc is locked still ends" {
    run -6 timeout -s KILL 100 cg-record --heap -o profile "$PROGRAM-shared" locked
    gives 0 weight_of leaked in_print
}

@test "a block behind a header is freed with the block that holds it" {
    records "$PROGRAM" header
    has_heap 'in_wrapped 2 200 200 100'
}

@test "a note says when a program maps more memory by itself than its heap holds" {
    warns '' 'also mapped 3.00 MiB directly' cg-record --heap -o profile "$PROGRAM" mapping
}

@test "asking a plain recording for the heap names the option" {
    cg-record -o profile "$PROGRAM" peak
    refuses 1 'this recording has no heap data; record it with cg-record --heap' collapsed-report --event peak profile
}

@test "without an allocator, a warning says so and the heap cannot be shown" {
    strip -o stripped "$PROGRAM"
    warns '' 'no known allocator was called, so the profile has no heap data;' cg-record --heap -o profile ./stripped peak
    refuses 1 'the heap was not recorded, because the program called no known allocator' collapsed-report --event leaked profile
    collapsed-filter --strict profile >tree
    collapsed-report --strict tree
    refuses 1 'the events are: Ir' collapsed-report --event leaked tree
    warns '' 'no known allocator was called in 1 of the programs, so they have no heap data; the first is ./stripped peak' \
        cg-record --heap -o profile env ./stripped peak
}

@test "a recording that is cut off between two processes is incomplete in each event" {
    cg-record --heap -o profile "$PROGRAM" fork
    sed '/^totals:/q' profile >first
    run -0 --separate-stderr collapsed-report --event leaked first
    said 'is missing'
}

@test "a gate on the number of allocations fails when they grow" {
    records "$PROGRAM" peak
    collapsed-diff --event allocs --save-baseline profile >baseline
    collapsed-diff --event allocs --limit 1% baseline profile
    cg-record --heap -o profile "$PROGRAM" threads
    run -3 collapsed-diff --event allocs --limit 1% baseline profile
}

@test "no leak is a result, in a report and in a gate, and a table has only what allocates" {
    cg-record --heap -o profile "$PROGRAM-shared" print
    collapsed-filter profile >tree
    for clean in profile tree; do
        run -0 collapsed-report --event leaked $clean
        [[ ${#lines[@]} == 3 && ${lines[1]} == 'total: 0 B leaked in 0 functions' ]]
        collapsed-diff --event leaked --save-baseline $clean >baseline
        collapsed-diff --event leaked --limit 0 baseline $clean
    done
    records "$PROGRAM-shared" peak
    run -3 collapsed-diff --event leaked --limit 1% baseline profile
    [[ $output == *'0 B to 12 B'* ]]
    collapsed-diff --event leaked --limit 0 --limit 1%:. profile tree
    gives "$(rows in_strdup in_peak)" piped 'collapsed-report --event leaked --top 0 profile | grep -o "in_[a-z]*$" | sort -r'
}
