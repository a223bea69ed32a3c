#!/usr/bin/env bats
# The form in which collapsed-filter passes on a whole profile.
load helpers

# A profile whose call graph is a tree, with two events and lines.
graph() {
    rows 'events: Ir Dr' fl=shop.c fn=main '1 1 2' cfn=l_Shop_tax 'calls=3 7' '2 30 40' fn=l_Shop_tax '7 30 40'
}

# keeps FILE CONVERTER OPTION ...: the converter makes of the file what prof2collapsed makes of its tree.
keeps() {
    collapsed-filter --quiet --mangled "$1" | prof2collapsed --strict --quiet --mangled "${@:3}" | diff -u <("${@:2}" --quiet "$1") -
}

@test "it has a version, each name once, a line for each node, and a count at its end" {
    gives 'profpipe-tree version=1
about events: Ir Dr;
event 0 Ir;
unit 0 Ir;
event 0 Dr;
unit 0 Dr;
string 1 thread;
string 2 stdin run=1;
function 1 1 0 2 0 1 t;
frame 1 1 0 0 -;
0 1 0 0;
string 3 main;
string 4 shop.c;
function 2 3 4 0 1 0 c;
frame 2 2 4 2 -;
1 2 0 0;
string 5 l_Shop_tax;
function 3 5 4 0 7 0 c;
frame 3 3 4 7 -;
2 3 30 40;
frame 4 2 4 1 -;
1 4 1 2;
end nodes=4' collapsed-filter < <(graph)
}

@test "it is written unless all the input is collapsed text" {
    gives "$(rows '# unit: us' 'a 2')" collapsed-filter <(rows '# unit: us' 'a 1') <(rows '# unit: us' 'a 1')
    gives 'profpipe-tree version=1' piped "collapsed-filter -q - $DATA/Rprof.out | sed -n 1p" < <(rows '# unit: us' 'a 1')
}

@test "it keeps every event, line, thread and process" {
    keeps "$DATA/shop.xdebug" cg2collapsed
    keeps "$DATA/shop.xdebug" cg2collapsed --event Memory
    keeps "$DATA/shop.cg" cg2collapsed --event Dr
    for option in --lines --files --threads --processes; do
        keeps "$DATA/shop.cg" cg2collapsed $option
    done
    keeps "$DATA/Rprof.out" rprof2collapsed --lines
    keeps "$DATA/Rprof.out" prof2collapsed --event memory
    keeps "$DATA/shop.perf" perf2collapsed --threads
    keeps "$DATA/fxprof/v49.json" fxprof2collapsed --threads
    keeps "$DATA/profile_results.txt" nimprof2collapsed
}

@test "a recording gives the same report and the same stacks through it" {
    cg-record -o recording -- sh -c '(exit 0); exit 3' || (($? == 3))
    collapsed-filter recording >tree
    figures='[.total, .exit_status, (.functions | map([.name, .file, .object, .self, .inclusive, .calls]) | sort)]'
    same "$(cg-report --json recording | jq -c "$figures")" "$(cg-report --json tree | jq -c "$figures")"
    keeps recording cg2collapsed --processes --threads --lines
    collapsed-filter tree | cmp - tree
}

@test "--invert drops the counts of calls" {
    calls() {
        collapsed-filter "$@" "$DATA/shop.xdebug" | collapsed-report --json | jq -c '.functions[] | select(.name == "fib") | .calls'
    }
    gives 3 calls
    gives null calls --invert
}

@test "--budget keeps only the chosen event, and its total" {
    (echo 'events: Ir Dr' && seq -f "fn=f%.0f$(repeat x 200)"$'\n1 1 2' 6000) | collapsed-filter --quiet --event Dr --budget 1 >tree
    (($(wc -c <tree) <= 1000000))
    gives Dr prof2collapsed --list-events tree
    gives '[12000,["sampled"]]' piped "collapsed-report --json --top 1 tree | jq -c '[.total, .caveats]'"
}

@test "no line ends in a word that passes for a weight, whatever the names" {
    rows 'events: Ir' 'cmd: shop 1' 'ob=lib 3' 'fl=file 4' 'fn=step 5' '1 6' 'fn=a;b\x41 ' '1 7' >in
    collapsed-filter in >tree
    run -1 grep -E '(^|[[:space:]])[-+]?[0-9.]+[[:space:]]*$' tree
    gives "$(cg-report --json in | jq -c '[.functions[].name]')" piped "cg-report --json tree | jq -c '[.functions[].name]'"
}

@test "trees that are joined add up, and other text after one is refused" {
    collapsed-filter "$DATA/shop.xdebug" >php
    collapsed-filter "$DATA/Rprof.out" >r
    gives "$(prof2collapsed "$DATA"/{shop.xdebug,Rprof.out,shop.xdebug})" prof2collapsed < <(cat php r php)
    refuses 1 'there is extra data after the tree; pass each profile as a separate file' prof2collapsed < <(cat php "$DATA/shop.folded")
}

@test "a text demangler works on it" {
    gives "$(rows 'main 1' 'main;Shop.tax 30')" piped 'collapsed-filter | lean-demangle | prof2collapsed --no-header' < <(graph)
}

@test "a tree that is cut off keeps its whole lines, and is marked incomplete" {
    graph | collapsed-filter >tree
    header=$(rows '# unit: Ir' '# event: Ir' '# caveat: incomplete, so cost is missing')
    warns "$(rows "$header" 'main 1' 'main;l_Shop_tax 30')" 'cut off' prof2collapsed < <(sed '$d' tree)
    warns "$(rows "$header" 'main;l_Shop_tax 30')" 'cut off' prof2collapsed < <(sed '$d' tree | head -c -4)
    refuses 1 'the tree is cut off before its first node' prof2collapsed < <(head -n 4 tree)
}

@test "a tree that lacks a line or has a damaged one is refused, as is a later version" {
    graph | collapsed-filter >tree
    for edit in '/^string .* main;/d' '/^function 2 /d' '/^frame 2 /d' '/^2 /d' 's/^2 /4 /' '/^2 /s/ 30 / x /' '/^2 /s/;/ 1;/' '/^2 /s/;//'; do
        refuses 1 'this line of the tree is damaged, or an earlier line is missing' prof2collapsed < <(sed "$edit" tree)
    done
    refuses 1 'this tree is in a newer format' prof2collapsed < <(sed '1s/=1/=2/' tree)
}

@test "each operation gives the same stacks on a tree as on the text of that profile" {
    # FILE, a function in the middle of its stacks, and one at their end.
    while read -r file middle leaf; do
        prof2collapsed --quiet "$DATA/$file" >text
        for operation in "--keep=$leaf" "--drop=$leaf" "--from=$middle" "--until=$middle" "--hide=$middle" "--hide=$leaf" \
            '--strip=[a-t]+' --prune=30% --fold-recursion --invert; do
            echo "$file $operation"
            collapsed-filter --quiet "$operation" "$DATA/$file" | prof2collapsed | diff -u <(collapsed-filter --quiet "$operation" text) -
        done
    done <<'END'
shop.cg sell tax
shop.xdebug route fib
shop.perf main tax
Rprof.out tax sum
END
}

@test "--hide-runtime gives the same stacks on a tree as on text" {
    rows 'line profiling: sample.interval=1000' '#File 1: a.R' '"g" 1#4 "doTryCatch" "tryCatch" 1#2 "f" ' '"eval" ' >r
    rows 'events: Ir' fn=main '1 1' cfn=lean_apply_1 'calls=1 1' '1 6' fn=lean_apply_1 '1 2' cfn=l_f___boxed 'calls=1 1' '1 4' \
        fn=l_f___boxed '1 4' >lean
    gives "$(rows '[hidden] 1' 'f;g 1')" piped 'collapsed-filter -qX r r | prof2collapsed --no-header'
    gives "$(rows 'main 3' 'main;f 4')" piped 'collapsed-filter -qX lean lean | prof2collapsed --no-header'
    for runtime in r lean; do
        gives "$(prof2collapsed $runtime | collapsed-filter -qX $runtime)" piped "collapsed-filter -qX $runtime $runtime | prof2collapsed"
    done
}

@test "a name of which --strip leaves nothing is [unknown]" {
    collapsed-filter -q --strip '^tax$' "$DATA/shop.cg" | collapsed-report | grep -F ' [unknown]'
}
