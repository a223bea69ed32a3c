#!/usr/bin/env bats
load helpers

shop() {
    rows 'main 1' 'main;buy;apply;tax 30' 'main;buy;apply;tax;malloc 5' 'main;sell 2' 'main;sell;syntax 2' 'main;sell;tax 10'
}

# filtered OPTION ...: the stacks on one line, with no notes.
filtered() {
    collapsed-filter -q "$@" | paste -sd '|'
}

# without_runtime LANGUAGE: of each stack on stdin, apart and with no weight.
without_runtime() {
    while read -r stack; do collapsed-filter -qX "$1" <<<"$stack 1"; done | sed 's/ 1$//'
}

@test "without options it merges and sorts, and keeps the unit and decimals" {
    gives "$(rows '# unit: ms' 'a 2.75' 'b 7')" collapsed-filter < <(rows '# unit: ms' 'b 7' 'a 2.5' 'a .25')
    gives "$(rows '# unit: us' 'a 1')" collapsed-filter --unit us <<<'a 1'
    gives 'a 1' collapsed-filter --no-header < <(rows '# unit: us' 'a 1')
}

@test "--keep, --drop and --from note the share that is left" {
    warns "$(rows 'main;sell;syntax 2')" "--keep 'syntax' leaves 4% of the cost" collapsed-filter --keep syntax < <(shop)
    warns "$(rows 'main 1' 'main;sell 2' 'main;sell;syntax 2')" 'leaves 10%' collapsed-filter --drop tax < <(shop)
    warns "$(rows 'tax 40' 'tax;malloc 5')" 'leaves 90%' collapsed-filter --from tax < <(shop)
    warns 'a 999999' 'leaves 99.99%' collapsed-filter --drop b < <(rows 'a 999999' 'b 1')
    refuses 1 "--drop 'main' leaves no stacks" collapsed-filter --drop main < <(shop)
}

@test "--from and --until take the outermost match" {
    gives 'f;g;f;h 1' filtered --from f <<<'main;f;g;f;h 1'
    gives 'main;f 1' filtered --until f <<<'main;f;g;f;h 1'
}

@test "--hide gives self cost to the caller, or to [hidden]" {
    gives '[hidden] 4|f 2|main 1|main;f 8' filtered --hide gc < <(rows 'gc 4' 'gc;f 2' 'main;gc 1' 'main;gc;gc;f 8')
}

@test "--only charges the innermost frame whose name or file matches, or [hidden]" {
    rows 'rt;run (/x/job.c:3);qsort;order (/x/job.c:8);strcmp 5' 'rt;run (/x/job.c:3);qsort 2' 'rt;init (/x/myjob.c:1) 1' >in
    gives '[hidden] 1|run (/x/job.c:3) 2|run (/x/job.c:3);order (/x/job.c:8) 5' filtered --only job.c in
    gives '[hidden] 3|order (/x/job.c:8) 5' filtered --only order in
    gives 'init (/x/myjob.c:1) 1|run (/x/job.c:3) 2|run (/x/job.c:3);order (/x/job.c:8) 5' filtered --only '^/x/' in
    refuses 1 "no name or file matches 'job.h'; collapsed-report --top 0" collapsed-filter --only job.h in
}

@test "--only options in a row add up, and each must match" {
    gives 'a;c 1' filtered --only a --only c <<<'a;b;c;d 1'
    gives 'c 1' filtered --only a --only c --invert --only c <<<'a;b;c;d 1'
    refuses 1 "no name or file matches 'e'" collapsed-filter --only a --only e <<<'a;b;c;d 1'
}

@test "--only keeps threads, and takes neither them nor commands for code" {
    gives '[io tid=2];[hidden] 2|[io tid=2];iota 1' filtered --only io < <(rows '[io tid=2];a;iota;b 1' '[io tid=2];a 2')
    rows 'app 7 1.0: 3 cycles:' $'\t10 memcpy (/lib/libc.so)' $'\t20 app_main (/bin/a)' >perf
    gives 'app_main 3' piped 'collapsed-filter -q --only app perf | prof2collapsed --no-header'
}

@test "--only sees the file of the function and that of the line, where no label shows them" {
    rows 'events: Ir' 'fl=/x/job.c' 'fn=main' '3 1' 'fi=/usr/vector.h' 'cfi=/usr/algo.h' 'cfn=sort' 'calls=1 1' '70 14' \
        'fl=/usr/algo.h' 'fn=sort' '1 2' 'cfn=swap' 'calls=1 9' '2 4' 'fi=/x/job.c' 'cfi=/usr/algo.h' 'cfn=less' 'calls=1 5' '8 8' \
        'fl=/usr/algo.h' 'fn=swap' '9 4' 'fn=less' '5 8' >in
    collapsed-filter -q --only job.c in | collapsed-report --json >out
    gives '[["sort",8],["main",7]]' jq -c '[.functions[] | [.name, .self]]' out
}

@test "a pattern is a whole name, with or without its position, or else text or an expression" {
    rows 'tax (a.R:2) 1' 'tax (a.R:3) 2' 'syntax (b.R:1) 4' '[]= [tables] 8' 'a.b 16' 'axb 32' 'a.bc 64' >in
    gives 3 piped 'collapsed-filter -qk tax in | total'
    gives 2 piped 'collapsed-filter -qk "tax (a.R:3)" in | total'
    gives 7 piped 'collapsed-filter -qk "tax$" in | total'
    gives 4 piped 'collapsed-filter -qk b.R in | total'
    gives 8 piped 'collapsed-filter -qk "[]=" in | total'
    gives 16 piped 'collapsed-filter -qk a.b in | total'
    gives 112 piped 'collapsed-filter -qk "^a.b" in | total'
}

@test "a name less its tags is a whole name" {
    rows 'tax [shop] 1' 'tax [boxed, λ] (shop) 2' 'syntax [shop] 4' 'taxes 8' >in
    gives 'tax [boxed, λ] (shop) 2|tax [shop] 1' filtered --keep tax in
    gives 'tax [shop] 1' filtered --keep 'tax [shop]' in
    gives 15 piped 'collapsed-filter -qk ta in | total'
}

@test "an expression matches characters, in any locale" {
    rows 'aλb 1' 'a𝕜b 2' 'axb 4' 'axyb 8' >in
    for locale in C C.UTF-8; do
        LC_ALL=$locale gives 'axb 4|aλb 1|a𝕜b 2' filtered --keep '^a.b$' in
    done
    gives 'aλb 1' filtered --keep 'a[α-ω]' in
    gives 'axb 4|axyb 8|aλb 1' filtered --keep '^a[x-ω]' in
    gives 'a𝕜b 2' filtered --keep '^a[^xλ]b' in
    gives 'μ 1' filtered --strip '[λ]' <<<'λμ 1'
}

@test "an expression that could exhaust the matcher is refused, unless it is a whole name" {
    for option in keep strip; do
        refuses 2 'has a back-reference' collapsed-filter "--$option" '(a)\1' <<<'aa 1'
    done
    refuses 2 'limit of 1000 repeated characters' collapsed-filter --keep 'a{1,1002}' <<<'aa 1'
    refuses 2 'limit of 1000 repeated characters' collapsed-filter --keep '(a{40}){40}' <<<'aa 1'
    refuses 2 'limit of 100 nested groups' collapsed-filter --keep "$(repeat '(' 101)a$(repeat ')' 101)" <<<'aa 1'
    refuses 2 'limit of 100000 characters in ranges' collapsed-filter --keep '[a-𝕜]' <<<'aa 1'
    gives 'aa 1' filtered --keep 'a{1,1000}' --keep "$(repeat '(' 100)a$(repeat ')' 100)" <<<'aa 1'
    gives 'f\1 1' filtered --keep 'f\1' < <(rows 'f\1 1' 'g 1')
}

@test "brackets that pick more as an expression than as text give a note" {
    rows 'main;f [boxed] 1' 'main;tax 2' >in
    warns 'main 3' "'[boxed]' matches 1 name as text, and 1 more as a regular expression" collapsed-filter --hide '[boxed]' in
    gives "$(rows 'main 1' 'main;tax 2')" collapsed-filter --hide '\[boxed]' in
}

@test "a frame without weight is no whole name" {
    gives 'syntax 1' filtered --keep tax < <(rows 'tax 0' 'syntax 1' 'b 1')
}

@test "a wrong pattern or share is named" {
    for option in keep drop from until hide strip; do
        refuses 1 "no frame matches 'rent'; collapsed-report --top 0" collapsed-filter "--$option" rent < <(shop)
        refuses 2 "--$option needs a pattern that is not empty" collapsed-filter "--$option" '' < <(shop)
    done
    refuses 1 "'tax(', which was taken as plain text" collapsed-filter --keep 'tax(' < <(shop)
    refuses 2 "--strip takes an extended regular expression, not '(a'" collapsed-filter --strip '(a' </dev/null
    refuses 2 "--prune takes a number from 0 to 100, not '101%'" collapsed-filter --prune 101%
    refuses 2 "takes lean|nim|r, not 'go'" collapsed-filter --hide-runtime go
}

@test "operations apply in the order given" {
    gives 'b;c 1' filtered --from b --hide a <<<'a;b;a;c 1'
    gives 'c;b 1' filtered --from b --invert <<<'a;b;c 1'
    gives 'b;a 1' filtered --invert --from b <<<'a;b;c 1'
    refuses 1 "no frame matches 'a'; options apply in order, so an earlier one may have removed it" filtered --from b --strip a <<<'a;b 1'
}

@test "--strip cuts every match, anchors once, and merges" {
    gives 'f_g 3' filtered --strip '[0-9]+' < <(rows 'f1_g22 1' 'f_g3 2')
    gives 'ab 1' filtered --strip '^a' <<<'aab 1'
    gives '[unknown];bc 1' filtered --strip 'a*' <<<'aa;baca 1'
}

@test "--prune keeps a subtree of just that share, and gives light roots to [other]" {
    gives 'main 1|main;buy;apply;tax 30|main;buy;apply;tax;malloc 5|main;sell 4|main;sell;tax 10' filtered --prune 10% < <(shop)
    gives 'main 1|main;buy;apply;tax 35|main;sell 4|main;sell;tax 10' filtered --prune 10.001 < <(shop)
    gives '[other] 3|a 97' filtered --prune 5% < <(rows 'a 97' 'b;c 2' 'd 1')
}

@test "--fold-recursion folds mutual recursion" {
    gives 'main;walk 2|main;walk;leaf 4' filtered --fold-recursion < <(rows 'main;walk;map;walk;map;walk;leaf 4' 'main;walk;map;walk 2')
}

@test "--budget applies after the operations" {
    seq -f "main;f%.0f;$(repeat x 200) 1" 10000 >in
    collapsed-filter -q --budget 1 in >out
    (($(wc -c <out) <= 1000000 && $(total <out) == 10000))
    gives 10000 piped 'collapsed-filter --budget 1 --hide xx in | wc -l'
}

@test "Lean's runtime goes, demangled or not, with all that allocation calls" {
    translates without_runtime lean <<'END'
f;<apply/2>;g [boxed];g;lean_dec_ref_cold;free;_int_free => f;g
l_f;lean_apply_12;l_g___boxed;l_g___redArg;lean_alloc_object;malloc;sysmalloc;brk => l_f;l_g___redArg
f;g [boxed, λ] (pkg);g [λ] (pkg);mi_malloc_small => f;g [λ] (pkg)
f;lean::curry(void*, unsigned int);g;operator new(unsigned long) => f;g
f;lean_del_core .part.0 => f
f;lean_dec_ref_cold (object.cpp:12) => f
free.go;Shop.free;lean_decode_io_error;lean_array_push => free.go;Shop.free;lean_decode_io_error;lean_array_push
lean_mark_persistent => [hidden]
END
}

@test "a boxed wrapper that has its function inlined stays, under that name" {
    gives 'fold;Shop.sum [λ] 9|fold;Shop.sum [λ];tax 1' filtered -X lean \
        < <(rows 'fold;<apply/2>;Shop.sum [boxed, λ] 9' 'fold;<apply/2>;Shop.sum [boxed, λ];tax 1')
    gives 'tax 9|tax;tax.go 1|tax;taxRate 1' filtered -X lean < <(rows 'tax [boxed] 9' 'tax [boxed];taxRate 1' 'tax [boxed];tax.go 1')
}

@test "Nim's runtime goes in each spelling, and namesakes in other modules stay" {
    translates without_runtime nim <<'END'
f;nimNewObj;rawAlloc [system];getBigChunk [system] => f
f;rawAlloc__system_u6922;mmap => f
f;system::rawDealloc(var<system::MemRegion>, pointer) => f
f;rawAlloc(var MemRegion, long) [system] [clone .part.0] => f
f;collectCTBody [system];doOperation [system] => f
f;nimDestroyAndDispose;=destroy [shop];deallocShared => f;=destroy [shop]
alloc [pool];free__pool_u3;allocate => alloc [pool];free__pool_u3;allocate
END
}

@test "what a runtime allocates is its caller's, while its instructions stay its own" {
    rows 'f;lean_string_append;lean_alloc_object 5' 'f;lean_nat_big_mul;__gmpz_mul;g 2' 'lean_mk_array 1' >lean
    rows 'f;add [shop];prepareSeqAdd 5' 'f;setLen__shop_12;g 2' 'f;addItem [shop] 1' >nim
    hidden() {
        rows "# unit: $3" "# event: $2" | cat - "$1" | collapsed-filter -X "$1" | grep -v '^#'
    }
    gives "$(rows 'f 5' 'f;lean_nat_big_mul;__gmpz_mul;g 2' 'lean_mk_array 1')" hidden lean allocs allocs
    gives "$(rows 'f;lean_nat_big_mul;__gmpz_mul;g 2' 'f;lean_string_append 5' 'lean_mk_array 1')" hidden lean Ir Ir
    gives "$(rows 'f 5' 'f;addItem [shop] 1' 'f;setLen__shop_12;g 2')" hidden nim peak bytes
}

@test "R's runtime goes, and hands its lines to its callers" {
    gives 'f;evaluate;g 1' filtered -X r <<<'f;base::try;tryCatch;tryCatchList;doTryCatch;evaluate;do.call;g 1'
    gives 'source (a.R:9);f (a.R:4);rbind 1' filtered -X r <<<'source;eval;eval (a.R:9);f (a.R:2);tryCatch;doTryCatch (a.R:4);rbind 1'
    gives '[hidden] (a.R:9);f 1' filtered -X r <<<'eval (a.R:9);f 1'
    warns 'f 1' '--hide-runtime r found no frames to hide' collapsed-filter -X r <<<'f 1'
}

@test "every name that the manual lists under a runtime is hidden" {
    for runtime in lean nim r; do
        sed -n "/^\.It Cm $runtime\$/,/^\.It\|^\.El\|^A namesake/s/^\.Ql \([a-zA-Z][a-zA-Z0-9_:.]*[a-zA-Z0-9]\)\*\{0,1\}\( .\)\{0,1\}$/\1/p" \
            "$ROOT/man/collapsed-filter.1" | grep -vxE 'Shared|Impl|raw|aligned' | sed 's/_N$/_3/; s/.*/f;& 1/' >in
        (($(wc -l <in) > 10))
        gives "f $(wc -l <in)" collapsed-filter -X $runtime in
    done
}

@test "a million frames deep, and a million children" {
    (seq -f 'f%.0f' -s ';' 1000000 | tr '\n' ' ' && echo 5) >deep
    gives 'f2;f1 5' filtered --fold-recursion --invert --from f3 --hide f3 deep
    seq -f 'main;f%.0f 1' 1000000 >wide
    gives 'main 1000000' filtered --fold-recursion --prune 1% wide
}
