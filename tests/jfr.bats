#!/usr/bin/env bats
# The recordings of JDK Flight Recorder and async-profiler. jfr.bash has the ids that are used here.
load helpers
load jfr

MAIN=shop.Shop.main
TAX='shop.Shop.main;shop.Shop.tax'
SHOP=$(rows '# unit: 10 ms' '# event: cpu' "$MAIN 1" "$TAX 2")

# record LINE ...: writes ./in, a chunk with these lines and the usual pools.
record() {
    { jfr_chunk && rows "$@" && jfr_pools; } | assemble_jfr >in
}

# profiler EVENT [NAME=VALUE ...]: async-profiler's settings.
profiler() {
    echo "event 20 0 21 'event '$1"
    for setting in "${@:2}"; do echo "event 20 0 30 '${setting%=*} '${setting#*=}"; done
}

# shows UNIT EVENT STACK ...: ./in has these stacks for that event.
shows() {
    gives "$(rows "# unit: $1" "# event: $2" "${@:3}")" prof2collapsed --event "$2" in
}

stacks() {
    prof2collapsed --no-header "$@"
}

@test "a sample weighs one period, though the period and the pools come after it" {
    jfr_shop | assemble_jfr >in
    gives "$SHOP" prof2collapsed in
}

@test "the metadata says what each id is, and where each field stands" {
    assemble_jfr >in <<'EOF'
chunk major=1
type 900 jdk.ExecutionSample extra:901[] stackTrace:902*
metadata
event 900 2  x3f800000 x4000000000000000 2 1 300 'a  x3f800000 x4000000000000000 0 0  xffffffffffffffffff
event 12345 1 2 3
type 901 Extra ratio:50 mean:51 more:52[] note:53
type 902 jdk.types.StackTrace frames:903[] truncated:54
type 903 jdk.types.StackFrame lineNumber:52 method:904*
type 904 jdk.types.Method name:53
type 50 float
type 51 double
type 52 long
type 53 java.lang.String
type 54 boolean
metadata
pools 2 902 1 xffffffffffffffffff 1 9 70000 0  904 1 70000 'tax
EOF
    gives 'tax (:9) 1' stacks --lines in
}

@test "each chunk has ids of its own, in one file or in several" {
    jfr_shop | assemble_jfr >a
    jfr_shop 10~ms "'ship" | assemble_jfr >b
    expected=$(rows "$MAIN 2" "$MAIN;shop.Shop.ship 2" "$TAX 2")
    gives "$expected" stacks a b
    gives "$expected" stacks < <(cat a b)
    gives "$expected" stacks < <(gzip <a && gzip <b)
}

@test "names are read in each encoding" {
    # UTF-8, Java's modified UTF-8, UTF-16, Latin-1, and a key in the pool of strings.
    for name in "'λ𝕜 λ𝕜" 'x0308cebbeda0b5edb59c λ𝕜' 'x0403bb07b5b003dcba03 λ𝕜' 'x0502e4ff äÿ' 'x0209 pooled'; do
        { jfr_shop 10~ms "${name% *}" && echo "pools 1 7 1 9 'pooled"; } | assemble_jfr >in
        gives "$(rows "$MAIN 1" "$MAIN;shop.Shop.${name#* } 2")" stacks in
    done
}

@test "periods that differ between files, chunks or times are brought to one unit" {
    jfr_shop 20~ms | assemble_jfr >a
    jfr_shop 30000us | assemble_jfr >b
    gives "$(rows '# unit: 10 ms' '# event: cpu' "$MAIN 5" "$TAX 10")" prof2collapsed a b
    gives "$(prof2collapsed a b)" prof2collapsed < <(cat b a)
    record "event 20 50 30 'period '1~s" 'event 30 60 1 1 1' 'event 30 1 1 2 1' 'event 30 49 1 2 1' \
        "event 20 10 30 'period '20~ms" "event 20 10 31 'period '7~ms" "event 20 55 30 'period 'everyChunk"
    shows '20 ms' cpu "$MAIN 2" "$TAX 50"
}

@test "the JDK's period is whole milliseconds" {
    jfr_shop 100~us | assemble_jfr >in
    shows ms cpu "$MAIN 1" "$TAX 2"
}

@test "samples without a period are counted, and do not add up with times" {
    record 'event 30 1 1 1 1'
    shows samples cpu "$TAX 1"
    jfr_shop | assemble_jfr >timed
    refuses 1 'only some samples of cpu have a known period' stacks < <(cat timed in)
    gives "$(rows "$MAIN 1" "$TAX 3")" stacks --unit samples timed in
}

@test "settings hold on in a chunk that begins where the last one ended" {
    { jfr_chunk && profiler cpu interval=2000000 && jfr_chunk start=1000 && rows 'event 30 1 1 1 2' && jfr_pools; } |
        assemble_jfr >in
    shows '2 ms' cpu "$TAX 1"
}

@test "events never add up: the preferred one is taken, wherever it is, and the others are named" {
    record 'event 33 1 4096' 'event 31 1 1 2' 'event 31 1 1 2' "event 20 0 31 'period '20~ms"
    jfr_shop | assemble_jfr >>in
    warns "$SHOP" 'using the event cpu; use --event to choose another: native (2 samples), alloc (1 sample)' prof2collapsed in
    gives "$(rows cpu native alloc)" prof2collapsed --list-events in
    shows '20 ms' native "$MAIN 2"
    for name in alloc jdk.ObjectAllocationSample ObjectAllocationSample; do gives "$TAX 4096" stacks -e $name in; done
    gives "$TAX 4096" stacks --event alloc < <(collapsed-filter in)
    refuses 1 "no event 'wall'; the events are: cpu (3 samples), native (2 samples), alloc (1 sample)" stacks -e wall in
}

@test "allocations weigh bytes, and waits their time by the chunk's clock" {
    { jfr_chunk hertz=2500000000 && jfr_pools &&
        rows 'event 33 1 7' 'event 34 1 16 1000' 'event 35 2 90000' 'event 36 1 250' 'event 36 1 xffffffffffffffffff' \
            'event 37 2 25' 'event 32 1 25000000' 'event 32 0 50000000'; } | assemble_jfr >in
    shows bytes alloc "$TAX 7"
    shows bytes alloc-tlab "$MAIN 90000" "$TAX 1000"
    shows ns lock "$TAX 100"
    shows ns park "$MAIN 10"
    shows ns cpu-time '[unknown] 20000000' "$TAX 10000000"
}

@test "async-profiler's events have its names and its intervals" {
    record "$(profiler itimer interval=0 wall=0)" 'event 30 1 1 1 2' 'event 38 2 40' 'event 34 1 16 1000' \
        'event 35 1 24' 'event 36 1 5' 'event 37 1 6' 'event 39 1 64' 'event 40 2 32' 'event 41 2 9'
    shows '10 ms' cpu "$TAX 1"
    shows '50 ms' wall "$MAIN 40"
    shows bytes alloc "$TAX 1024"
    shows ns lock "$TAX 11"
    shows bytes malloc "$TAX 64"
    shows bytes live "$MAIN 32"
    shows ns nativelock "$MAIN 9"
    warns "$TAX 1" 'wall (40 samples)' stacks in
}

@test "its execution samples may be of the wall clock, or of a counter" {
    record "$(profiler wall interval=5000000)" 'event 30 1 1 1 1' 'event 38 1 2'
    shows '5 ms' wall "$TAX 3"
    record "$(profiler cpu interval=1000000 wall=20000000)" 'event 30 1 1 1 1' 'event 30 1 1 2 2'
    shows '20 ms' wall "$TAX 1"
    shows ms cpu "$MAIN 1"
    record "$(profiler cache-misses interval=1000)" 'event 30 1 1 1 2'
    shows cache-misses cache-misses "$TAX 1000"
    record "$(profiler cycles interval=0)" 'event 30 1 1 1 2'
    shows samples cycles "$TAX 1"
}

@test "its native frames have their library, and no class" {
    record "pools 1 10 7  5 'libc.so.6 6 'read 7 '()L; 8 '(Lk;)L; 9 ' 10 'vfs_read 11 'os::read/2" \
        'pools 2 11 2 2 5 3 9  12 3  3 2 6 7 0  4 3 10 8 0  5 3 11 7 0' \
        'pools 1 15 1 3 0 4  4 0 1  3 0 1  5 0 1  1 55 1' 'event 30 1 1 3 1'
    gives "$MAIN;os::read/2;read;vfs_read 1" stacks in
    gives "$(rows 'os::read/2 ' 'read libc.so.6' "$MAIN " 'vfs_read [kernel.kallsyms]')" \
        piped "collapsed-report --json in | jq -r '.functions[] | .name + \" \" + .object' | LC_ALL=C sort"
}

@test "a truncated stack is marked, and a note says how to record it whole" {
    record 'pools 1 15 1 3 1 1 2 20 1' 'event 30 1 1 3 1' 'event 30 1 1 2 1'
    warns "$(rows '[truncated];shop.Shop.tax 1' "$MAIN 1")" '50% of the cost is in stacks that were cut off' stacks in
    record "event 20 0 21 'jstackdepth '2" 'event 30 1 1 1 1' 'event 30 1 1 2 1'
    warns "$(rows "[truncated];$TAX 1" "$MAIN 1")" stackdepth=2048 stacks in
    record "event 20 0 21 'jstackdepth '99" "pools 3 10 2 5 'truncated 6 '()L;  12 1 3 0 5 6 0  15 1 3 0 2 2 20 1 3 0 1" \
        'event 30 1 1 3 1'
    warns '[truncated];shop.Shop.tax 1' 100% stacks in
}

@test "hidden methods are left out, overloads are one, and what the pools lack is unknown" {
    record "pools 2 10 1 5 '(I)V  12 2  3 1 2 4 1  4 1 3 5 0" \
        'pools 1 15 2  3 0 4 3 0 1 4 24 1 3 0 1 1 55 1  4 0 2 99 0 1 1 55 1' \
        'event 30 1 1 1 1' 'event 30 1 1 3 1' 'event 30 1 1 4 1' 'event 30 1 1 99 1'
    gives "$(rows '[unknown] 1' "$MAIN;[unknown] 1" "$TAX 2")" stacks in
}

@test "--lines gives the lines that are known, and the tree form keeps what was inlined" {
    record 'pools 1 15 1 3 0 2  2 xffffffff0f 1  1 xffffffffffffffffff 1' 'event 30 1 1 1 1' 'event 30 1 1 3 1'
    gives "$(rows "$TAX 1" "$MAIN (:55);shop.Shop.tax (:20) 1")" stacks --lines in
    same "$(rows '55 -' '20 i')" "$(collapsed-filter in | sed -n 's/^frame [0-9]* [0-9]* 0 \([1-9].*\);$/\1/p')"
}

@test "--threads gives Java's name and the system's id; virtual threads without a name are one" {
    record "pools 1 16 5  2 'GC 12 0 0 0  3 0 0 1 31 1  4 0 0 1 32 1  5 0 0 'clerk 33 1  6 '[tid=13] 13 0 0 0" \
        "$(printf 'event 30 1 %s 2 1\n' 0 1 2 3 4 5 6)"
    gives "$(printf "%s;$MAIN %s\n" '[GC tid=12]' 1 '[clerk tid=33]' 1 '[main tid=4711]' 1 '[thread tid=13]' 1 \
        '[virtual threads]' 2 && echo "$MAIN 1")" stacks --threads in
}

@test "what the JVM has lost is told, and makes the profile incomplete" {
    record 'event 30 1 1 1 1' 'event 22 300 300' 'event 22 200 500'
    warns "$TAX 1" 'the JVM could not write all its events; lost 500 bytes' stacks in
    prof2collapsed -q in | grep incomplete
    record 'event 30 1 1 1 1' 'event 32 2 1000' 'event 23 3' 'event 23 4'
    warns "$MAIN 1000" 'the JVM lost 7 samples of cpu-time' stacks -e cpu-time in
    prof2collapsed -q -e cpu-time in | grep incomplete
    shows samples cpu "$TAX 1"
}

@test "a cut chunk gives the samples whose stacks came before the cut" {
    { jfr_shop && rows 'event 30 5 1 3 1' 'event 30 5 1 4 1' 'pools 1 15 1 3 0 1 3 7 1' \
        'pools 2 15 1 4 0 1 1 7 1  12 1 3 1 3 4 0'; } | assemble_jfr >whole
    head -c -3 whole >in
    warns "$(rows "$MAIN 1" "$TAX 2")" 'the profile is cut off; left out the rest, including the stacks of 2 samples' stacks in
    prof2collapsed -q in | grep incomplete
    refuses 1 'cut off' stacks --strict in
}

@test "a cut anywhere keeps the chunks before it, and is never silent" {
    jfr_shop | assemble_jfr >a
    for size in 1 4 67 68 500 $(($(wc -c <a) - 1)); do
        head -c "$size" a >part
        warns "$(rows "$MAIN 1" "$TAX 2")" 'left out' stacks < <(cat a part)
        ((size < 4)) || refuses 1 'cut off' stacks --quiet part
    done
    warns "$(rows "$MAIN 1" "$TAX 2")" 'the gzip stream is cut off' stacks < <(gzip <a && gzip <a | head -c 200)
}

@test "an unfinished chunk is read up to its last flush" {
    jfr_shop | sed '1s/$/ state=3/' | assemble_jfr >in
    warns "$(rows "$MAIN 1" "$TAX 2")" 'the recording was not finished; read up to its last flush, and left out 11 bytes' \
        stacks < <(cat in && printf 'more events')
    warns "$(rows "$MAIN 2" "$TAX 4")" 'was not finished' stacks < <(cat in && jfr_shop | assemble_jfr)
    # async-profiler fills in the offsets at the end.
    patch_bytes in 24 '\0\0\0\0\0\0\0\0'
    refuses 1 'cannot read any samples, because the recording was not finished; stop or dump the recording' stacks in
}

@test "a damaged chunk is left out whole, and the next is read" {
    jfr_shop | assemble_jfr >good
    # An event of no size, one past the end, a short one, a bad string, a pool of no type, counts
    # that lie, and a type that has no form.
    for damage in 'raw 0 30' 'raw 99999 30' 'event 30 1' 'event 20 0 30 x09' 'pools 1 99 1 1 1' \
        'pools 1 15 1 9 0 xffffffffffffffffff' 'pools 1 6 xffffffffffffffffff' 'pools xffffffffffffffffff' \
        "pools 1 7 1 1 x04ffffffffffffffffff" \
        $'type 60 Empty\ntype 61 Many all:60[]\nmetadata\npools 1 61 1 1 xffffffffffffffffff'; do
        record 'event 30 1 1 1 1' "$damage"
        warns "$(rows "$MAIN 1" "$TAX 2")" "damaged in the chunk at offset 0; left out $(wc -c <in) bytes" stacks < <(cat in good)
        refuses 1 'cannot read any samples, because the recording is damaged' stacks in
    done
}

@test "a type that holds itself, and a chunk that is too large, pass limits" {
    record 'type 60 Circle next:60' metadata 'pools 1 60 1 1 1'
    refuses 1 'a value exceeds the limit of 16' stacks in
    jfr_shop | assemble_jfr >in
    patch_bytes in 8 '\1'
    refuses 1 'a chunk exceeds the limit of 1024 MiB' stacks in
    record "$(printf 'event 33 1 xffffffffffffffff7f\n%.0s' 1 2 3)"
    refuses 1 'the costs exceed the limit' stacks in
}

@test "a string that refers to itself is empty" {
    { jfr_shop 10~ms x0209 && echo 'pools 1 7 1 9 x0209'; } | assemble_jfr >in
    gives "$(rows "$MAIN 1" "$MAIN;shop.Shop 2")" stacks in
}

@test "a long name that is used again and again passes a limit" {
    name="pools 2 10 1 5 '$(repeat n 30000) 12 1 3 1 5 4 0"
    record "$name" "pools 1 15 1 3 0 3000 $(repeat '3 1 1 ' 3000)" 'event 30 1 1 3 1'
    refuses 1 'a stack exceeds the limit of 64 MiB' stacks in
    record "pools 1 7 1 9 '$(repeat n 60000)" "$(repeat 'event 20 0 30 x0209 x0209\n' 3000)"
    refuses 1 "recording's stacks expand past the limit of 256 times its size" stacks in
}

@test "a recording without samples, and Oracle's older format, are refused with advice" {
    record
    refuses 1 'the recording has no samples; record a longer run' stacks in
    patch_bytes in 4 '\0\0\0\11'
    refuses 1 'the recording has format version 0.9, but only versions 1 and 2 are supported' stacks in
}

@test "the JSON of jfr print is refused with advice" {
    refuses 1 'the JSON of jfr print; pass the .jfr file itself' stacks <<<'{"recording": {"events": []}}'
}
