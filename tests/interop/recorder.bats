#!/usr/bin/env bats
# cg-record on real programs, beside Callgrind, and in the programs that read its file.
load ../helpers
load ../scenes
load producers

@test "its stacks are those of Callgrind with --separate-callers" {
    build_shop shop
    build_nim c nim-shop
    seq 10000 | rev >words
    for command in ./shop ./nim-shop 'sort --parallel=1 words' "perl -e eval{die}for(1..99)"; do
        echo "trying $command"
        # shellcheck disable=SC2086 # a command with its arguments
        callgrind chains --separate-callers=200 $command && cg-record -o ours $command >/dev/null
        overlap=$("$BUILD/tests/bench/accuracy" truth <(cg2collapsed -q chains) ours)
        echo "$overlap"
        ((${overlap%%.*} >= 98))
    done
}

@test "it counts the instructions and the calls that Callgrind does" {
    costs() {
        cg-report --json -s name -f '^(tax|fib|haggle|counter|buy|restock)$' "$1" |
            jq -c '.functions[] | [.name, .self, .inclusive, .calls]'
    }
    build_shop shop
    callgrind theirs ./shop
    cg-record -o ours ./shop >/dev/null
    same 6 "$(costs ours | wc -l)"
    same "$(costs theirs)" "$(costs ours)"
}

@test "callgrind_annotate reads the total and the self costs, of threads and processes too" {
    build_shop shop
    cg-record -o profile sh -c './shop; ./shop' >/dev/null
    callgrind_annotate --auto=no --show-percs=no profile 2>/dev/null | tr -d , >report
    grep -E "^ *$(cg2collapsed profile | total) +PROGRAM TOTALS" report
    grep -E "^ *$(cg2collapsed profile | self_costs | sed -n 's/^tax //p') .*shop.c:tax " report
}

@test "C++ exceptions put cost where they land, and names are demangled" {
    for options in -O0 -O2; do
        build_scenes exceptions.cc p "$options"
        measure_unit ./p
        plays ./p exceptions 'main 1' 'main;in_exceptions() 6' \
            'main;in_exceptions();shop::in_guarded();shop::Guard::~Guard() 4' \
            'main;in_exceptions();shop::in_guarded();shop::in_refuse(int) 2'
    done
}

@test "make -j2 is followed into each job" {
    build_scenes processes.c p -O2
    measure_unit ./p
    rows 'all: a b c' 'a b: ; @./p anew' 'c: ; @./p fork && true' >Makefile
    gives "$(rows 'main 3' 'main;in_anew 6' 'main;in_fork 4' 'main;in_fork;in_child 6')" \
        piped 'cg-record --strict make -j2 | cg2collapsed --strict | spins'
}

@test "a PHP fiber has a stack of its own" {
    # shellcheck disable=SC2016 # PHP's variables
    cg-record php -n -r '$f = new Fiber(function () { md5("a"); Fiber::suspend(); sha1("a"); });
        $f->start(); hash("sha256", "a"); $f->resume();' | cg2collapsed -q >stacks
    same "$(rows 'fiber MD5' 'fiber SHA1' 'script SHA256')" "$(grep ';execute_ex;' stacks |
        sed -nE 's/.*;__libc_start_main[^;]*;.*;PHP_(\w+)Final .*/script \1/p; s/.*;PHP_(\w+)Final .*/fiber \1/p' | sort -u)"
}
