#!/usr/bin/env bats
# Massif's profiles, and the xtree files of Valgrind in both their forms.
load helpers

SHOP=$DATA/shop.massif
PEAK=$(rows '[below threshold] 20' '[below threshold];tax 10' 'main;0x49027b9 [libz.so.1] 1980' 'main;buy;tax 5000' 'main;tax 1990')

stacks() {
    prof2collapsed --no-header "$@"
}

# header [DESCRIPTION]
header() {
    rows "desc: ${1:-(none)}" 'cmd: ./shop' 'time_unit: i'
}

# snapshot KIND HEAP STACKS [NODE ...]
snapshot() {
    rows '#-----------' snapshot=0 '#-----------' time=0 "mem_heap_B=$2" mem_heap_extra_B=8 "mem_stacks_B=$3" "heap_tree=$1" "${@:4}"
}

# held KIND BYTES FUNCTION [TITLE]: a snapshot in which one function has all of the heap.
held() {
    snapshot "$1" "$2" 0 "n1: $2 ${4:-(heap allocation functions)}" " n0: $2 0x10: $3 (a.c:1)"
}

# xtree EVENTS TOTALS: a file in callgrind's form, from lines "ROOT,...,LEAF COST ..." on stdin. A
# frame is FILE:NAME, and its line is its depth.
xtree() {
    rows '# callgrind format' 'version: 1' 'creator: xtree-1' 'pid: 7' 'cmd: ./shop' '' 'positions: line' "events: $1"
    awk '{ count = split($1, frames, ","); $1 = ""
           for (i = 1; i <= count; i++) {
               split(frames[i], own, ":"); split(frames[i + 1], callee, ":")
               printf "fl=%s\nfn=%s\n%d%s\n", own[1], own[2], i, i < count ? "" : $0
               if (i < count) printf "cfi=%s\ncfn=%s\ncalls=0 %d\n%d%s\n", callee[1], callee[2], i + 1, i, $0
           }
           print "" }'
    rows "totals: $2"
}

@test "the peak's tree is turned around, and what is below the threshold has no true root" {
    gives "$(rows '# unit: bytes' '# event: peak' "$PEAK")" prof2collapsed "$SHOP"
    gives peak prof2collapsed --list-events "$SHOP"
    refuses 1 "no event 'allocs'; the events are: peak" stacks -e allocs "$SHOP"
    gives 'main (shop.c:20);buy (shop.c:9);tax (shop.c:4) 5000' piped "prof2collapsed --lines $SHOP | grep buy"
}

@test "a note names --threshold if much is below it" {
    warns '[below threshold] 9' '100% of the cost is in allocation sites too small for Massif to list' \
        stacks < <(header && snapshot peak 9 0 'n1: 9 (heap)' " n0: 9 in 200 places, all below massif's threshold (1.00%)")
    said --threshold=0
}

@test "a node keeps the bytes that its callers lack" {
    gives "$(rows '[unknown] 1' 'main;tax 5' 'tax 3')" \
        stacks < <(header && snapshot peak 9 0 'n1: 9 (heap)' ' n1: 8 0x1: tax (a.c:1)' '  n0: 5 0x2: main (a.c:2)')
}

@test "one snapshot counts: the peak, or else the largest detailed one" {
    gives 'b 1000' stacks < <(header && held detailed 1005 a && held peak 1000 b && held detailed 1005 c)
    gives 'b 900' stacks < <(header && held detailed 5 a && held detailed 900 b && held detailed 7 c)
}

@test "a heap that grows past its marked peak until the end is taken at its largest" {
    gives 'b 900' stacks < <(header && held peak 5 a && held detailed 900 b)
    warns 'a 5' 'the largest snapshot has no stacks; used a snapshot of 5 bytes, although the peak is at least 900; run valgrind with --detailed-freq=1' \
        stacks < <(header && held peak 5 a && snapshot empty 900 0)
    refuses 1 'no snapshot has allocation stacks; run valgrind with --detailed-freq=1' stacks < <(header && snapshot empty 900 0)
}

@test "an empty heap has no stacks, and adds nothing to another" {
    { header && snapshot empty 0 0; } >in
    refuses 1 'every cost in the profile is zero' stacks in
    gives "$PEAK" stacks -q --strict in "$SHOP"
}

@test "--stacks adds a frame, with a heap or without" {
    gives "$(rows '[thread stacks] 300' 'main 9')" stacks < <(header --stacks=yes && snapshot peak 9 300 'n1: 9 (heap)' ' n0: 9 0x1: main (a.c:1)')
    gives '[thread stacks] 300' stacks < <(header '--heap=no --stacks=yes' && snapshot empty 0 300 && snapshot empty 0 20)
}

@test "--pages-as-heap is another event than the heap's peak" {
    { header --pages-as-heap=yes && held peak 4096 mmap; } >pages
    gives "$(rows '# unit: bytes' '# event: peak_mapped' 'mmap 4096')" prof2collapsed -e peak pages
    refuses 1 'peak_mapped in bytes here, but peak in bytes earlier' stacks "$SHOP" pages
}

@test "the unit of time, and a command of several lines, change nothing" {
    for unit in ms B; do gives "$PEAK" stacks < <(sed "s/^time_unit: i/time_unit: $unit/" "$SHOP"); done
    sed $'s/^cmd: .*/& -c "a\\\nsnapshot=1"/' "$SHOP" >in
    gives './shop -c "a snapshot=1"' piped 'collapsed-report --json in | jq -r .headers.cmd'
}

@test "a stack without a root that is as deep as --depth is filed under [truncated]" {
    snapshot peak 9 0 'n1: 9 (heap)' ' n1: 9 0x1: tax (a.c:1)' '  n0: 9 0x2: buy (a.c:2)' >body
    warns '[truncated];buy;tax 9' 'for complete stacks, run valgrind with --depth=200' stacks < <(header --depth=2 && cat body)
    gives 'buy;tax 9' stacks < <(header && cat body)
}

@test "the peaks of several runs add up with a note, and with DHAT's" {
    twice=$(awk '{ $NF *= 2 } 1' <<<"$PEAK")
    warns "$twice" 'added up the peaks of 2 runs' stacks "$SHOP" "$SHOP"
    warns "$twice" 'added up the peaks of 2 runs' stacks < <(cat "$SHOP" "$SHOP")
    gives 14128 piped "prof2collapsed -e peak $SHOP $DATA/shop.dhat | total"
    refuses 1 'counts peak in bytes and' stacks "$SHOP" "$DATA/shop.dhat"
}

@test "a cut in the peak's tree keeps its total, and marks the profile" {
    sed 25q "$SHOP" >at-line
    { cat at-line && printf '  n0: 1990 0x1091D0: ma'; } >in-line
    for file in at-line in-line; do
        warns "$(rows '# unit: bytes' '# event: peak' '# caveat: incomplete, so cost is missing' \
            '[truncated] 2000' '[truncated];tax 2000' 'main;buy;tax 5000')" 'the profile is cut off' prof2collapsed $file
    done
}

@test "any other cut that shows is a warning, or an error before the first tree" {
    warns "$PEAK" 'the profile is cut off' stacks < <(sed '$d' "$SHOP")
    warns 'main 64' '1 run may be missing the snapshot needed' stacks < <(sed 14q "$SHOP")
    refuses 1 'is the file cut off or damaged?' stacks < <(sed 3q "$SHOP")
    gives "$PEAK" stacks < <(printf %s "$(<"$SHOP")")
}

@test "a bad line ends its snapshot" {
    for edit in 's/n0: 1990/n0: 2001/' 's/ n0: 1990/n0: 1990/' 's/n0: 1990/oops/'; do
        warns "$(rows '[truncated] 2000' '[truncated];tax 2000' 'main;buy;tax 5000')" \
            'stdin:26: unexpected line' stacks < <(sed "$edit" "$SHOP")
    done
}

@test "an xtree in Massif's form has an event in each snapshot" {
    { header xtree.produce_report && held detailed 0 a 'curB : in use, in Bytes' &&
        held detailed 90 b 'totB : all Bytes' && held detailed 2 c 'totBk : all Blocks'; } >in
    warns "$(rows '# unit: bytes' '# event: totB' 'b 90')" 'using the event totB, the first that has any cost' prof2collapsed in
    gives "$(rows '# unit: totBk' '# event: totBk' 'c 2')" piped 'collapsed-filter -q in | prof2collapsed -e totBk'
}

@test "an xtree in callgrind's form has exact stacks, and no calls" {
    rows 'a.c:main,a.c:buy,a.c:tax,a.c:pay 10 1' 'a.c:main,a.c:sell,a.c:tax,b.h:tax 30 2' 'UnknownFile???:UnknownFn??? 2 1' |
        xtree 'totB totBk' '42 4' >in
    gives "$(rows '# unit: bytes' '# event: totB' '??? 2' 'main;buy;tax;pay 10' 'main;sell;tax;tax 30')" prof2collapsed in
    gives 'main (a.c:1);sell (a.c:2);tax (a.c:3);tax (b.h:4) 30' piped 'prof2collapsed --lines in | grep sell'
    gives '[30,40,null]' piped "cg-report --json in | jq -c '.functions[] | select(.name == \"tax\") | [.self, .inclusive, .calls]'"
}

@test "a leak file whose first event is all zero is not empty, and loses the allocator's frame" {
    rows 'a.c:main,a.c:buy,vg_replace_malloc.c:malloc 0 70 1 70' | xtree 'RB DB DBk iDB' '0 70 1 70' >in
    warns "$(rows '# unit: bytes' '# event: DB' 'main;buy 70')" 'using the event DB, the first that has any cost' prof2collapsed in
    gives "$(rows '# unit: bytes' '# event: iDB' 'main;buy 70')" piped 'collapsed-filter -q in | prof2collapsed -e iDB'
    gives "$(rows '# unit: DBk' '# event: DBk' 'main;buy 1')" prof2collapsed -e DBk in
}

@test "an xtree in callgrind's form may be empty, cut off, or too deep for Valgrind" {
    refuses 1 'every cost in the profile is zero' stacks -q < <(xtree curB '(null)' </dev/null)
    warns 'main 5' 'cut off' stacks < <(rows 'a.c:main 5' 'a.c:main,a.c:buy 7' | xtree curB 12 | sed 19q)
    warns "[truncated]$(repeat ';fib' 11) 5" --num-callers=100 stacks < <(rows "$(repeat a.c:fib, 10)a.c:fib 5" | xtree curB 5)
}
