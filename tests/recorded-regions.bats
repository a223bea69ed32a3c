#!/usr/bin/env bats
# cg-record on programs that mark a region with Callgrind's client requests.
# bats file_tags=plain-build
load helpers
load scenes

PROGRAM=$BATS_FILE_TMPDIR/regions

setup_file() {
    build_scenes regions.c "$PROGRAM" -O2 -static -I "$(pkg-config --variable=includedir valgrind)"
    measure_unit "$PROGRAM"
}

@test "only the costs and calls between start and stop count, under their whole stacks" {
    plays --paused "$PROGRAM" start 'main;in_start;in_begin 3' 'main;in_start;in_work 6'
    gives 3 calls_of in_work
    gives '' calls_of in_setup
    cg2collapsed profile | grep -F ';main;in_start;in_work;spin_for'
}

@test "without --paused the counting is on until the first stop, and a note says so" {
    warns '' 'to count only the marked region, use --paused' cg-record --strict -o profile "$PROGRAM" start
    has_stacks 'main;in_start;in_begin 3' 'main;in_start;in_setup 8' 'main;in_start;in_work 6'
}

@test "a toggle turns the counting on or off, alone or together with a start" {
    plays --paused "$PROGRAM" toggle 'main;in_toggle;in_work 2'
    plays "$PROGRAM" toggle 'main 1' 'main;in_toggle;in_setup 8'
    plays --paused "$PROGRAM" both 'main;in_both;in_work 2'
    plays --paused "$PROGRAM" gap 'main;in_gap;in_begin 1' 'main;in_gap;in_work 2'
}

@test "zeroing drops what is counted, but not what has been dumped" {
    plays "$PROGRAM" zero 'main 1' 'main;in_zero;in_work 2'
    gives 1 calls_of in_work
    plays "$PROGRAM" dumps 'main 1' 'main;in_dumps;in_work 6'
}

@test "a start is for all threads, and a toggle for one" {
    plays --paused "$PROGRAM" threads 'in_helper 3' 'main;in_threads;in_begin 1'
}

@test "a child counts if its parent does, across an exec too" {
    plays --paused "$PROGRAM" children 'main 1' 'main;in_children;in_begin 1' 'main;in_children;in_work 2'
    gives '' cg-record --strict --paused -o profile env "$PROGRAM" toggle
    has_stacks 'main;in_toggle;in_work 2'
}

@test "the stacks of a pause do not use up --max-nodes" {
    warns '' 'is shown under [folded]' cg-record --max-nodes 100 -o profile "$PROGRAM"
    gives '' cg-record --strict --paused --max-nodes 100 -o profile "$PROGRAM" thicket
    has_stacks 'main;in_thicket;in_begin 1' 'main;in_thicket;in_start;in_begin 3' 'main;in_thicket;in_start;in_work 6'
}

@test "a paused command that never starts the counting is an error" {
    refuses 1 'counting started paused, and the command never turned it' cg-record --paused "$PROGRAM"
    VALGRIND_OPTS='--trace-children-skip=*/true' run -1 cg-record --paused env true
    [[ ${lines[-2]} == *'Valgrind skipped it'* && ${lines[-1]} == *'no process saved its data' ]]
}
