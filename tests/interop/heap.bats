#!/usr/bin/env bats
# cg-record --heap on real allocators, and beside DHAT on real programs.
load ../helpers
load ../scenes
load producers

# inclusive_figures EVENT ...: for each in_* function of ./profile, its name and those costs.
inclusive_figures() {
    for event; do
        collapsed-report --strict --json --event "$event" profile |
            jq -r '.functions[] | select(.name | test("(^|::)in_[a-z]+( |$)")) | "\(.name | sub(".*::"; "") | sub(" .*"; "")) \(.inclusive)"'
    done | awk '{ row[$1] = row[$1] " " $2 } END { for (name in row) print name row[name] }' | LC_ALL=C sort
}

@test "its four totals are DHAT's for sqlite3, jq and git" {
    seq 3000 | jq -cR '{(.): [.]}' >rows.json
    git init -q repository
    cp "$DATA/shop.perf" repository
    git -C repository add .
    git -C repository -c user.name=test -c user.email=test@example.org commit -qm first
    echo 'create table t as with recursive c(x) as (select 1 union all select x + 1 from c
        where x < 3000) select x, hex(x * 7919) y from c; create index i on t(y);' >script.sql
    for command in 'sqlite3 -batch -init script.sql :memory: .quit' 'jq -s map(keys) rows.json' 'git -C repository log -p'; do
        echo "trying $command"
        # shellcheck disable=SC2086 # a command with its arguments
        cg-record --heap -o ours $command >/dev/null && valgrind -q --tool=dhat --dhat-out-file=theirs $command >/dev/null
        same "$(jq -r '[.pps | map(.tbk), map(.tb), map(.gb), map(.eb) | add] | join(" ")' theirs)" \
            "$(sed -n 's/^# heap: //p' ours)"
    done
}

@test "C++'s operators count once, placement new and delete do not, and an exception out of one does no harm" {
    for options in -O0 -O2 '-O2 -static'; do
        # shellcheck disable=SC2086 # several options
        build_scenes heap.cc p -std=c++17 $options
        gives '' cg-record --strict --heap -o profile ./p
        has_heap 'in_placement 1 70 70 70' 'in_single 3 268 0 0' 'in_array 3 1542 30 30' 'in_reserve 1 100000 100000 0' 'in_failure 1 5 0 5'
    done
}

@test "jemalloc, linked statically, and mimalloc give the C library's figures" {
    for libraries in '-Wl,-Bstatic -ljemalloc_pic -Wl,-Bdynamic -lm' -lmimalloc; do
        # shellcheck disable=SC2086 # several options
        build_heap_scenes p $libraries
        gives '' cg-record --strict --heap -o profile ./p family
        has_family
        run -1 grep -F _int_malloc profile
    done
}

@test "mimalloc's own functions are seen too" {
    build_scenes mimalloc.c p -O2 -lmimalloc
    gives '' cg-record --strict --heap -o profile ./p
    has_heap 'in_plain 6 500 0 0' 'in_heap 2 7100 7000 7000'
}

@test "Rust's allocations count once, with link-time optimisation too" {
    for options in '' '-O -C lto=fat' '--cfg own -C opt-level=z -C lto=fat'; do
        # shellcheck disable=SC2086 # several options
        rustc $options -o p "$DATA/programs/scenes/heap.rs"
        cg-record --heap -o profile ./p
        gives "$(rows 'in_boxes 100 800 0' 'in_growth 2 52000 51000')" inclusive_figures allocs allocated leaked
    done
}

# nim_heap_is_exact NIM. refc puts 16 bytes before each block.
nim_heap_is_exact() {
    for options in '--mm:refc -d:release' '--mm:arc -d:danger -d:lto' '--mm:orc -d:release' '--mm:orc --debugger:native'; do
        echo "trying $options"
        # shellcheck disable=SC2086 # several options
        "$1" c $options --hints:off --gcc.exe:gcc --gcc.linkerexe:gcc --nimcache:"$PWD/cache" -o:"$PWD/p" "$DATA/programs/scenes/heap.nim"
        gives '' cg-record --strict --heap -o profile ./p
        leaked=$((77 * 32))
        [[ $options != *refc* ]] || leaked=$((77 * 48))
        gives "$(rows 'in_huge 1 0' "in_leak 77 $leaked" 'in_mixed 30000 0' 'in_sizes 9000 0')" inclusive_figures allocs leaked
        inclusive_figures peak | grep -E '^in_huge 15000000[0-9]{2}$'
    done
}

@test "Nim's own allocator gives exact counts, wherever the C compiler has inlined it" {
    nim_heap_is_exact nim
}

@test "and so does that of the newest Nim" {
    command -v micromamba || skip 'needs micromamba to install it'
    [[ -d $BUILD/conda/nim ]] || micromamba create -q -y -p "$BUILD/conda/nim" -c conda-forge --no-deps nim
    nim_heap_is_exact "$BUILD/conda/nim/bin/nim"
}

@test "callgrind_annotate reads the heap's totals, over several processes" {
    build_heap_scenes p
    cg-record --heap -o profile ./p fork
    callgrind_annotate --auto=no --show-percs=no --show=allocated,leaked profile 2>/dev/null | tr -d , >report
    grep -E '^ *1001300 +1300 +PROGRAM TOTALS' report
}
