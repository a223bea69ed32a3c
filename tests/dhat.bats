#!/usr/bin/env bats
# The profiles of DHAT and of Rust's dhat crate, which only the loader reads.
load helpers

SHOP=$DATA/shop.dhat
TAX='main;0x49027b9 [libtax.so]'
ADD='main;Cart::add(void (*)(int)) const'

stacks() {
    prof2collapsed --no-header "$@"
}

# profile MODE FRAME ...: one stack, innermost frame first, of 3 blocks and 70 bytes.
profile() {
    jq -n --arg mode "$1" '{dhatFileVersion: 2, mode: $mode, ftbl: (["[root]"] + $ARGS.positional),
        pps: [{tb: 70, tbk: 3, gb: 0, eb: 0, fs: [range($ARGS.positional | length) + 1]}]}' --args "${@:2}"
}

# recursion DEPTH [FRAME ...]: a stack in which fib calls itself, with these frames below.
recursion() {
    local frames
    mapfile -t frames < <(repeat '0x10: fib (a.c:2)\n' "$1")
    profile heap "${frames[@]}" "${@:2}"
}

@test "the default event is the bytes allocated, and stacks end in the allocator's caller" {
    gives "$(rows '# unit: bytes' '# event: allocated' "$TAX 30" "$ADD 5000" 'main;buy;grow 640')" prof2collapsed "$SHOP"
}

@test "each of the four events is read, directly and through the filter" {
    collapsed-filter "$SHOP" >tree
    for file in "$SHOP" tree; do
        gives "$(rows allocated allocs peak leaked)" collapsed-report --list-events "$file"
        gives "$(rows '# unit: allocs' '# event: allocs' "$TAX 3" "$ADD 1" 'main;buy;grow 10')" prof2collapsed -e allocs "$file"
        gives "$(rows "$ADD 5000" 'main;buy;grow 128')" stacks -e peak "$file"
        gives "$(rows "$TAX 10" "$ADD 5000")" stacks -e leak "$file"
    done
    refuses 1 "no event 'Ir'; the events are: allocs, allocated, peak, leaked" stacks -e Ir "$SHOP"
    refuses 1 "several events begin with 'alloc'" stacks -e alloc "$SHOP"
}

@test "frames have their files, lines and objects, and the profile its command" {
    gives "$(rows 'main (shop.cc:20);buy (shop.cc:9);grow (list.h:4) 640' 'main (shop.cc:21);0x49027b9 [libtax.so] 30' \
        'main (shop.cc:21);Cart::add(void (*)(int)) const (shop.cc:14) 5000')" stacks --lines "$SHOP"
    gives '["./shop \"two words\"","shop.cc","/opt/my shop (old)/libtax.so"]' \
        piped "collapsed-report --json $SHOP | jq -c '[.headers.cmd, .functions[0].file, .functions[2].object]'"
}

@test "a frame may lack its name, its position or its address" {
    gives 'odd;0x0;0x30;g;f(int) 70' stacks < <(profile heap '0x10: f(int) (in ???)' '0x20: g (???:0:0)' '0x30: ??? (a.c:3)' '0x0: ???' odd)
    gives '[unknown] 70' stacks < <(profile heap)
    gives 'malloc 70' stacks < <(profile heap '0x10: malloc (vg_replace_malloc.c:1)')
}

@test "a name keeps its escaped characters, and bytes that are not UTF-8" {
    gives $'op"\\\xff\xc3\xa9 70' stacks < <(profile heap '0x10: NAME (a.c:1)' | LC_ALL=C sed $'s/NAME/op\\\\"\\\\\\\\\xff\\\\u00e9/')
}

@test "Lean and Nim are demangled, and a Nim function is one in all its templates' files" {
    gives 'Shop.tax;lean_alloc_object 70' stacks < <(profile heap '0x1: lean_alloc_object (in /a)' '0x2: l_Shop_tax (in /a)')
    profile heap '0x1: tax__shop_u7 (shop.nim:3)' '0x2: tax__shop_u7 (sequtils.nim:9)' '0x3: NimMain (in /a)' >in
    gives '["tax [shop]","NimMain"]' piped "collapsed-report --json in | jq -c '[.functions[].name]'"
}

@test "a deep stack without a root is filed under [truncated], with the cure" {
    warns "[truncated]$(repeat ';fib' 11) 70" '100% of the cost is in stacks that seem cut off' stacks --strict < <(recursion 11)
    said 'run valgrind with --num-callers=100'
    gives "main$(repeat ';fib' 11) 70" stacks < <(recursion 11 '0x20: main (a.c:9)')
    gives "0x20 [libc.so.6]$(repeat ';fib' 11) 70" stacks < <(recursion 11 '0x20: ??? (in /lib/libc.so.6)')
    gives 'fib;fib;fib 70' stacks < <(recursion 3)
}

@test "inlined frames do not count towards the limit" {
    mapfile -t frames < <(seq -f '0x10: f (a.c:%.0f)' 12)
    gives "f$(repeat ';f' 11) 70" stacks < <(profile heap "${frames[@]}")
}

@test "the crate's frames have columns, and lose its allocator" {
    profile rust-heap '0x1: <dhat::Alloc as core::alloc::global::GlobalAlloc>::alloc (dhat/src/lib.rs:9:1)' \
        '0x2: __rustc::__rust_alloc (src/main.rs:2:11)' '0x3: shop::buy (src/main.rs:7:21)' '0x4: shop::main (src/main.rs:12:5)' >in
    gives 'shop::main (src/main.rs:12);shop::buy (src/main.rs:7) 70' stacks --lines in
    mapfile -t frames < <(seq -f '0x%.0f: f (a.rs:1:1)' 6)
    warns '[truncated];f;f;f;f;f;f 70' 'trim_backtraces(Some(100))' stacks < <(profile rust-heap "${frames[@]}")
    gives 'shop::main;f;f;f;f;f;f 70' stacks < <(profile rust-heap "${frames[@]}" '0x9: shop::main (a.rs:2:1)')
}

@test "copies and ad hoc events are not allocations" {
    profile copy '0x1: memcpy (vg_replace_strmem.c:1)' '0x2: main (a.c:1)' >in
    gives "$(rows '# unit: bytes' '# event: copied' 'main 70')" prof2collapsed in
    gives "$(rows copied copies)" prof2collapsed --list-events in
    for mode in ad-hoc rust-ad-hoc; do
        gives "$(rows units events)" prof2collapsed --list-events < <(profile $mode main)
    done
    refuses 1 'copied in bytes here, but allocated in bytes earlier' stacks "$SHOP" in
    refuses 1 "DHAT's mode 'cache' is not supported" stacks < <(profile cache main)
}

@test "several profiles add up, as files or joined, and a sum of peaks gets a note" {
    twice=$(rows "$TAX 60" "$ADD 10000" 'main;buy;grow 1280')
    gives "$twice" stacks "$SHOP" "$SHOP"
    gives "$twice" stacks < <(cat "$SHOP" "$SHOP")
    warns "$(rows "$ADD 10000" 'main;buy;grow 256')" 'added up the peaks of 2 runs' stacks -e peak "$SHOP" "$SHOP"
    refuses 1 'there is extra data after the profile' stacks < <(cat "$SHOP" "$DATA/shop.folded")
}

@test "the order of keys and the layout change nothing" {
    gives "$(stacks "$SHOP")" stacks < <(jq --sort-keys . "$SHOP")
    gives "$(stacks "$SHOP")" stacks < <(jq -c . "$SHOP")
}

@test "a run that allocated nothing is no damage, but has no stacks" {
    refuses 1 'every cost in the profile is zero' stacks < <(jq '.pps = []' "$SHOP")
}

@test "damage is refused" {
    refuses 1 'the JSON is cut off at offset 300' stacks < <(head -c 300 "$SHOP")
    while IFS='|' read -r edit message; do
        refuses 1 "$message" stacks < <(jq "$edit" "$SHOP")
    done <<'END'
.dhatFileVersion = 1|cannot read version 1 of DHAT's format
del(.ftbl)|the profile has no "ftbl"
del(.pps[1].gb)|a stack has no value for peak
.pps[0].fs[0] = 9|a stack refers to a frame that is not in "ftbl"
.pps[0].tb = -1|expected a whole number of at most 64 bits at offset
.pps = {}|expected an array at offset
.ftbl[1] = 1|expected a string at offset
END
    refuses 1 'the costs exceed the limit of 2^64 - 1' stacks < <(sed 's/"tb":640/"tb":18446744073709551615/' "$SHOP")
}
