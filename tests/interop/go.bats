#!/usr/bin/env bats
# cg-record on Go programs, whose runtime preempts by signal and moves stacks.
load ../helpers
load ../scenes

PROGRAM=$BATS_FILE_TMPDIR/goroutines

setup_file() {
    CGO_ENABLED=0 go build -o "$PROGRAM" "$DATA/programs/scenes/goroutines.go"
    measure_unit "$PROGRAM"
    # More threads than this machine may have processors, so that goroutines change between them.
    export GOMAXPROCS=4
}

# The functions that the stacks of ./profile begin at, but for those that Go starts threads and
# goroutines with.
false_roots() {
    cg2collapsed --no-header profile | sed -E 's/;.*| [0-9]+$//' | sort -u |
        sed -E '/^_rt0_|\.(func|gowrap)[0-9.]+$|^runtime\.(main|clone.*|gcBgMarkWorker|forcegchelper|run[fF]in.*|runCleanups|updateMaxProcs.*)$/d'
}

# go_plays SCENE STACK ...
go_plays() {
    plays "$PROGRAM" "$@" 'main 1'
    gives '' false_roots
}

@test "a stack that grows keeps its frames" {
    go_plays growth 'main;in_growth 2' 'main;in_growth;in_grow 1'
}

@test "a loop that is preempted by signal keeps its cost, and is called once" {
    go_plays preemption 'main;in_preemption 5000'
    cg2collapsed profile | grep -E ';main\.spin_for;runtime\.asyncPreempt(\.abi0)? '
    gives 2 calls_of main.spin_for
}

@test "deep recursion in several goroutines stays under the right callers" {
    go_plays recursion 'in_buyer 2' 'in_buyer;in_down 2' 'in_seller 4' 'in_seller;in_down 2'
    gives 400004 calls_of main.in_down
}

@test "so do waiting goroutines whose stacks the collector has shrunk" {
    go_plays shrinking 'in_buyer 50' 'in_buyer;in_wait 50' 'in_seller 100' 'in_seller;in_wait 50'
    cg2collapsed profile | grep -F ';runtime.shrinkstack;runtime.copystack '
}

@test "a thousand goroutines, whose stacks lie side by side" {
    go_plays crowd 'in_buyer 500' 'in_buyer;in_wait 500' 'in_seller 1000' 'in_seller;in_wait 500'
}

@test "the collector has goroutines of its own, and the allocator stands on its caller" {
    go_plays garbage 'in_buyer 22' 'in_seller 24'
    cg2collapsed profile >stacks
    grep -E '^[^;]*gcBgMark.*;runtime\.gcDrain ' stacks
    grep -E ';main\.in_plant;.*;runtime\.systemstack(\.abi0)?;.*;runtime\.\(\*mheap\)\.allocSpan ' stacks
}

@test "a panic runs on the stack that raised it, by a fault too, and recovery unwinds that" {
    go_plays panics 'in_buyer 4' 'in_buyer;in_attempt;in_down;in_rescue;in_grow 2' \
        'in_seller 5' 'in_seller;in_attempt;in_down;in_rescue;in_grow 2'
}

@test "a program without symbols has the same stacks" {
    strip -o stripped "$PROGRAM"
    nm "$PROGRAM" | sed -nE 's/^0*([0-9a-f]+) [tT] (main\.[a-z_]+)$/s,0x\1 \\[stripped\\],\2,g/p' >names.sed
    for scene in shrinking panics; do
        same "$(cg-record "$PROGRAM" "$scene" | cg2collapsed | spins)" \
            "$(cg-record ./stripped "$scene" | cg2collapsed | sed -f names.sed | spins)"
    done
}

@test "gofmt, on a package of Go's own" {
    CGO_ENABLED=0 go build -o gofmt cmd/gofmt
    gives '' cg-record --strict -o profile ./gofmt -l "$(go env GOROOT)"/src/go/parser/{parser,resolver}.go
    gives '' false_roots
    cg2collapsed profile | grep -F 'go/parser.(*parser).parse' >parsing
    run -1 grep -v -F ';main.processFile;main.parse;go/parser.ParseFile;' parsing
    run -1 grep -F ';go/printer.' parsing
}
