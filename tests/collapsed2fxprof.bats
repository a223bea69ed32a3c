#!/usr/bin/env bats
# tests/interop/firefox.bats opens such files with Mozilla's importer.
# shellcheck disable=SC2016 # the variables are jq's
load helpers

# query FILTER [OPTION ...]: what jq makes of the profile of stdin.
query() {
    collapsed2fxprof "${@:2}" | jq -c "$1"
}

# there_and_back [OPTION ...]: the options are fxprof2collapsed's.
there_and_back() {
    collapsed2fxprof | fxprof2collapsed "$@"
}

THREADS=$(rows '[clerk tid=7];main;tax 1' '[packer tid=8];main;tax 20' '[packer tid=9];main;wrap 300')

@test "the stack table is the tree, and each stack is one weighted sample" {
    rows 'main;buy;tax 30' 'main;buy 2' 'main;tax 1' >in
    gives '[["main","buy","tax"],[0,1,2,2],[0,1,1,3],[1,2,3,null],[2,30,1,0]]' query \
        '[.shared | .stringArray, .stackTable.frame, .stackTable.prefixOffset] + [.threads[].samples | .stack, .weight]' <in
}

@test "every column is as long as its table" {
    gives true query '[.shared[], .threads[].samples, .threads[].markers | objects
        | .length as $length | .[] | arrays | length == $length] | length > 40 and all' <"$DATA/shop.cg" -q
}

@test "times are milliseconds, sizes are bytes, and the title names any other count" {
    weights='[.meta.product, (.threads[0].samples | .weightType, .weight[0])]'
    gives '["time, no timeline","tracing-ms",0.00123]' query "$weights" --unit 10ns <<<'a 123'
    gives '["time, no timeline","tracing-ms",2500]' query "$weights" --unit s <<<'a 2.5'
    gives '["bytes, no timeline","bytes",123]' query "$weights" --unit bytes <<<'a 123'
    gives '["Ir, no timeline","samples",123]' query "$weights" --unit Ir <<<'a 123'
    gives '["cost, no timeline","samples",0.25]' query "$weights" <<<'a 0.25'
}

@test "all samples are at one instant, and the last has no stack to draw" {
    gives '[[[0],null,0]]' query '[.threads[].samples | [(.timeDeltas | unique), .stack[-1], .weight[-1]]] | unique' <<<"$THREADS"
}

@test "the sum of the threads comes first, and then the heaviest; namesakes show their ids" {
    gives '[["all threads",321],["packer tid=9",300],["packer tid=8",20],["clerk",1]]' \
        query '[.threads[] | [.name, (.samples.weight | add)]]' <<<"$THREADS"
    gives '[[0],[0,1,2,3]]' query '.meta | [.initialSelectedThreads, .initialVisibleThreads]' <<<"$THREADS"
    gives '["clerk"]' query '[.threads[].name]' <<<'[clerk tid=7];main 1'
    gives '["all threads"]' query '[.threads[].name]' <<<'main 1'
    gives '[41,15]' query '[(.threads | length), (.meta.initialVisibleThreads | length)]' < <(printf '[t tid=%d];f 1\n' {1..40})
}

@test "threads are grouped by their process" {
    run_of() { printf 'pid: %s\ncmd: /bin/%s -x\nevents: Ir\nfn=main\n1 %s\n' "$@"; }
    run_of 41 shop 5 >a
    run_of 42 till 3 >b
    gives '[["shop","41"],["till","42"]]' query '[.threads[1:][] | [.processName, .pid]]' a b
}

@test "it reads back with its threads, and the sum counts only where it is picked alone" {
    gives "$THREADS" there_and_back --threads <<<"$THREADS"
    gives "$(rows 'main;tax 21' 'main;wrap 300')" there_and_back <<<"$THREADS"
    gives "$(rows 'main;tax 21' 'main;wrap 300')" there_and_back --threads --only 'all threads' <<<"$THREADS"
}

@test "a thread's own weight, and stacks of no thread, are kept" {
    gives "$(rows '[a tid=1];[a tid=1] 2' '[a tid=1];f 3' 'f 4')" there_and_back --threads \
        < <(rows '[a tid=1] 2' '[a tid=1];f 3' 'f 4')
}

@test "it reads back with its unit, its event and every digit" {
    for stacks in '# unit: 10 ns|# event: cpu|a 1|a;b 123456789012345' '# unit: 3 ns|a 0.5|b 7' \
        '# unit: Ir|a 18446744073709551614|b 1' '# unit: bytes|# event: peak|a 1' 'a 0.001|b 0.25'; do
        gives "${stacks//|/$'\n'}" there_and_back <<<"${stacks//|/$'\n'}"
    done
}

@test "files in different times add up, and in different counts do not" {
    collapsed2fxprof --unit ms <<<'a 1' >coarse
    collapsed2fxprof --unit 10ns <<<'a 1' >fine
    gives "$(rows '# unit: 10 ns' 'a 200001')" fxprof2collapsed coarse fine coarse
    collapsed2fxprof --unit Ir <<<'a 1' >instructions
    refuses 1 'cannot add different kinds of cost' fxprof2collapsed instructions "$DATA/fxprof/v70.json"
}

@test "a function has one row for all its lines, and namesakes in two files have two" {
    rows 'main (a.R:1);tax (a.R:5) 1' 'main (a.R:2);tax (a.R:6) 2' 'main (a.R:2);tax (b.R:6) 4' >in
    gives '["main a.R","tax a.R","tax b.R"]' query '.shared | . as $s | [range(.funcTable.length)
        | [$s.stringArray[$s.funcTable.name[.], $s.sources.filename[$s.funcTable.source[.]]]] | join(" ")] | sort' <in
    gives "$(<in)" there_and_back --lines <in
}

@test "a line of inlined code stays in its own file" {
    rows 'events: Ir' 'ob=/lib/libshop.so' 'fl=shop.c' 'fn=tax' '3 5' 'fi=rate.h' '40 7' >in
    gives "$(rows 'tax (rate.h:40) 7' 'tax (shop.c:3) 5')" there_and_back --lines --no-header <in
    gives '[1,[null,3],[40],["libshop.so"]]' query \
        '.shared | [.funcTable.length, .frameTable.line, .sourceLocationTable.line, [.stringArray[.resourceTable.name[]]]]' <in
}

@test "--source copies the files that it finds, and nothing is copied without it" {
    mkdir moved
    echo 'tax <- "é"' >moved/tax.R
    rows 'main (gone.R:1);tax (/old/tax.R:1) 1' >in
    gives '[null,null]' query .shared.sources.content in
    warns '[null,"tax <- \"é\"\n"]' 'cannot find 1 of the 2 source files' query .shared.sources.content --source --source-dir moved in
    echo 'tax (/old/tax.R:1) 1' >old
    touch -d 2001-01-01 old
    warns '["tax <- \"é\"\n"]' 'moved/tax.R is newer than the profile' query .shared.sources.content --source -D moved old
    warns '[]' 'names no source file' query .shared.sources.content --source <<<'main 1'
    warns '[null]' 'left out the source file moved' query .shared.sources.content --source <<<'main (moved:1) 1'
    refuses 2 '--source-dir needs --source' collapsed2fxprof --source-dir moved in
}

@test "--source finds a Java method's file by its class" {
    mkdir shop
    echo 'class Cart {}' >shop/Cart.java
    gives '["class Cart {}\n"]' query .shared.sources.content --source <<<'shop.Cart.tax (:1) 1'
    gives '[]' query .shared.sources.content <<<'shop.Cart.tax (:1) 1'
}

@test "where a function starts does not pass for the line of its cost, here or for pprof" {
    for writer in collapsed2fxprof collapsed2pprof; do
        $writer "$DATA/shop.heapprofile" >out
        refuses 1 'the profile has no line numbers' collapsed-report --lines out
    done
    gives '[[0],true]' query '.shared | [(.frameTable.line | unique), (.funcTable.lineNumber | max > 0)]' "$DATA/shop.heapprofile"
}

@test "the title and the information panel have the caveats" {
    rows '# unit: Ir' '# caveat: incomplete, so cost is missing' '# exit: status=3' 'a 5' >in
    gives '"Ir (incomplete), no timeline"' query .meta.product in
    gives '["5 Ir, which the viewer calls samples","incomplete","the recorded command exited with status 3"]' \
        query '[.meta.extra[].entries[] | select(.label == "Total" or .label == "Caveats").value] | flatten | map(sub(":.*"; ""))' in
}

@test "names stay text" {
    gives '["say \"hi\" \\ <b>λ","caf�"]' query .shared.stringArray < <(printf 'say "hi" \\ <b>λ;caf\xe9 1\n')
}

@test "--gzip packs the same JSON" {
    gives "$(collapsed2fxprof <<<'a 1')" piped 'collapsed2fxprof --gzip | gzip -d' <<<'a 1'
}

@test "a profile without cost is refused" {
    refuses 1 'every cost in the profile is zero' collapsed2fxprof <<<'a 0'
}
