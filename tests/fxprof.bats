#!/usr/bin/env bats
load helpers

stacks() {
    fxprof2collapsed --no-header "$@"
}
export -f stacks

FX=$DATA/fxprof
LAYOUTS=(gecko v49 v58 v60 v70 v75)

# A profile whose one string table holds these, written as JSON.
with_strings() {
    echo "{\"threads\":[{\"stringArray\":[$1]}]}"
}

@test "fxprof-demangle changes the names of every layout, and no other byte" {
    for layout in "${LAYOUTS[@]}"; do
        warns "$(sed 's/"l_Shop_main/"Shop.main/; s/l_Shop_total___boxed/Shop.total [boxed]/
            s/add__shop_u7/add [shop]/' "$FX/$layout.json")" changed fxprof-demangle "$FX/$layout.json"
    done
    warns '' 'changed 6 names' piped "fxprof-demangle $FX/v49.json >out"
}

@test "strings outside the tables, and the spelling of numbers, stay" {
    json='{"x":{"stringArray":["l_a"]},"meta":{"l_a":1.50E+3},"threads":[{"name":"l_a","stringArray":["\u00e9","l_a"]}]}'
    warns "${json%l_a*}a\"]}]}" 'changed 1 name' fxprof-demangle <<<"$json"
}

@test "names that need escapes get them; half a surrogate pair stays" {
    warns "$(with_strings '"«a\"b»","é\tc","\ud83d l_d"')" 'changed 2' \
        fxprof-demangle < <(with_strings '"l_a_x22b","\u00e9\tl_c","\ud83d l_d"')
}

@test "options choose the language, and pass on" {
    with_strings '"l_f___lam__1","g__m_u7"' >in
    gives "$(with_strings '"f._lam_1","g__m_u7"')" fxprof-demangle -q --language lean --raw in
    gives "$(with_strings '"l_f___lam__1","g#7 [m]"')" fxprof-demangle -q --language nim --keep-ids in
    gives "$(with_strings '"f [λ1]","g [m]"')" fxprof-demangle -q --keep-index in
}

@test "gzip in gives gzip out, unless an option says otherwise" {
    with_strings '"l_a"' >in
    gives "$(with_strings '"a"')" piped 'gzip <in | fxprof-demangle -q | gzip -d'
    gives "$(with_strings '"a"')" piped 'gzip <in | fxprof-demangle -q --no-gzip'
    gives "$(with_strings '"a"')" piped 'fxprof-demangle -q --gzip in | gzip -d'
}

@test "tokens may straddle any read" {
    with_strings "$(repeat '"l_Shop_total",-1.5e3,null,' 60000)\"$(repeat x 400000)\"" >in
    fxprof-demangle -q in | cmp - <(sed 's/l_Shop_total/Shop.total/g' in)
}

@test "a profile of addresses names the cure" {
    refuses 1 'has only addresses; add names with fxprof-symbolicate' \
        fxprof-demangle --strict "$FX/raw-v49.json"
    refuses 1 'has only addresses' fxprof-demangle --strict < <(with_strings '"0x10","0x20","libc"')
}

@test "broken and cut-off JSON are refused with the offset" {
    refuses 1 'invalid JSON at offset 14' fxprof-demangle <<<'{"threads":[1,],"meta":{}}'
    refuses 1 'invalid JSON at offset 6' fxprof-demangle <<<'{"a":01,"meta":{}}'
    refuses 1 'invalid JSON at offset 7' fxprof-demangle <<<'{"a":[1},"meta":{}}'
    refuses 1 'cut off at offset 200' fxprof-demangle < <(head -c 200 "$FX/v49.json")
    refuses 1 'there is extra data after the profile' fxprof-demangle < <(cat "$FX/v49.json" "$FX/v49.json")
    refuses 1 'limit of 2048 levels' fxprof-demangle <<<"{\"a\":$(repeat [ 3000)"
}

@test "other JSON, and .jslb, are refused by name" {
    refuses 1 'JSON, but not a Firefox Profiler profile' fxprof-demangle <<<'{"traceEvents":[]}'
    refuses 1 '.jslb' fxprof-demangle < <(printf '\334\337JSLB\1\0')
}

@test "fxprof2collapsed reads every layout alike" {
    for layout in "${LAYOUTS[@]}"; do
        gives "$(rows '[main tid=7];l_Shop_main 1' '[main tid=7];l_Shop_main;add__shop_u7 1' \
            '[main tid=7];l_Shop_main;l_Shop_total___boxed 3' '[worker tid=8];l_Shop_main;add__shop_u7 1')" \
            stacks --threads "$FX/$layout.json"
    done
}

@test "the oldest Gecko layout holds a process in a string" {
    jq '{meta, threads: [tojson]}' "$FX/gecko.json" >in
    gives "$(stacks "$FX/gecko.json")" stacks in
}

@test "--only picks threads by name" {
    gives "$(rows '# unit: samples' 'l_Shop_main;add__shop_u7 1')" fxprof2collapsed --only 'work*' "$FX/v70.json"
    refuses 1 'choose from: main, worker' fxprof2collapsed --only idle "$FX/v70.json"
}

@test "milliseconds become microseconds, and fractions add up" {
    jq '.threads |= .[:1] | .shared.stringArray[0] = "a;\nb"
        | .threads[0].samples = {stack: [0, 0, 0], weight: [0.0004, 0.0004, 1.5], weightType: "tracing-ms"}' \
        "$FX/v60.json" >in
    gives "$(rows '# unit: us' 'a: b 1501')" fxprof2collapsed in
}

@test "over several files, --only needs one match, and mixed units are refused" {
    jq '.threads |= .[1:] | .threads[0] |= (.name = "trace" | .samples.weightType = "tracing-ms")' "$FX/v70.json" >trace
    gives 'l_Shop_main;add__shop_u7 1000' stacks --only trace "$FX/v70.json" trace
    refuses 1 'have different weight types (samples, tracing-ms)' fxprof2collapsed "$FX/v70.json" trace
}

@test "samples without a stack are counted" {
    jq '.threads[0].samples.stack = [null, null]' "$FX/v70.json" >in
    warns 'l_Shop_main;add__shop_u7 1' 'left out 2 samples without a stack' stacks in
}

@test "what JavaScript writes and jansson refuses still loads" {
    sed 's/"add__shop_u7"/"\\ud83d\\ude00 \\ud83d \\\\ud83d"/; s/"interval"/"id": 18446744073709552000, &/' "$FX/v70.json" >in
    gives 'l_Shop_main;😀 � \ud83d 1' stacks --only worker in
}

@test "integers of any length pass through fxprof-symbolicate digit for digit" {
    ids='18446744073709551615,9223372036854775807,9223372036854775808,-9223372036854775809,-1000000000000000000'
    ids+=',-999999999999999999,"-1000000000000000001",123456789012345678901234567890,18446744073709551615,0.5'
    sed "s/\"symbolicated\"/\"ids\": [$ids], &/" "$FX/raw-v49.json" | fxprof-symbolicate -q -s "$FX/answer.json" >out
    same "$ids" "$(sed -E 's/.*"ids":\[([^]]*)\].*/\1/' out)"
    gives "$(rows 'l_Shop_main;0x10 1' 'l_Shop_main;l_Shop_total 2')" stacks out
}

@test "a weight or a tid past 2^63 is exact, and a weight of 2^64 is refused" {
    jq -c '.threads |= .[:1] | .threads[0] |= (.tid = "N" | .samples = {stack: [0], weight: ["N"]})' "$FX/v60.json" >in
    for n in 9223372036854775809 18446744073709551614; do
        gives "[main tid=$n];l_Shop_main $n" stacks --threads < <(sed "s/\"N\"/$n/g" in)
    done
    # That tid is -1, which stands for none.
    gives 'main;l_Shop_main 18446744073709551615' stacks --threads < <(sed 's/"N"/18446744073709551615/g' in)
    refuses 1 limit fxprof2collapsed < <(sed 's/"N"/18446744073709551616/g' in)
}

@test "a newer version is tried, with a warning" {
    warns "$(stacks "$FX/v70.json")" 'version 76 is newer' stacks < <(sed 's/: 75/: 76/' "$FX/v75.json")
}

@test "tables that loop or point outside are refused" {
    refuses 1 'damaged profile' fxprof2collapsed < <(jq '.shared.stackTable.prefix = [1, 0, 0]' "$FX/v60.json")
    refuses 1 'damaged profile' fxprof2collapsed < <(jq '.shared.funcTable.name[1] = 99' "$FX/v70.json")
}

@test "fxprof-symbolicate --query lists each address once" {
    for version in 49 70 75; do
        gives '{"memoryMap":[["shop","AB0"],["libc.so.6","CD0"]],"stacks":[[[0,16],[0,32],[0,36],[1,16]]]}' \
            fxprof-symbolicate --query "$FX/raw-v$version.json"
    done
}

@test "--symbols names the frames, merges those of a function, and counts the rest" {
    for version in 49 70; do
        warns '' 'addresses given a name: 3; left without a name: 1' \
            piped "fxprof-symbolicate --symbols $FX/answer.json $FX/raw-v$version.json >named"
        gives "$(rows 'l_Shop_main;0x10 1' 'l_Shop_main;l_Shop_total 2')" stacks named
        gives '[true,[0,1,1,3]]' jq -c '[.meta.symbolicated, (.shared // .threads[0]).frameTable.func]' named
    done
}

@test "functions of one name in two libraries stay two" {
    jq '.results[0].stacks[0][3].function = "l_Shop_total"' "$FX/answer.json" >answer
    gives '[0,1,1,3]' piped "fxprof-symbolicate -q -s answer $FX/raw-v49.json | jq -c '.threads[0].frameTable.func'"
}

@test "an answer in another order serves as well" {
    jq '.results[0].stacks[0] |= reverse' "$FX/answer.json" >answer
    gives "$(fxprof-symbolicate -q -s "$FX/answer.json" "$FX/raw-v49.json")" fxprof-symbolicate -q -s answer "$FX/raw-v49.json"
}

@test "a wrong answer is refused" {
    refuses 1 'for another profile' fxprof-symbolicate -s <(sed 's/"0x/"0xf/' "$FX/answer.json") "$FX/raw-v49.json"
    refuses 1 'the symbol server returned an error: busy' fxprof-symbolicate -s <(echo '{"error":"busy"}') "$FX/raw-v49.json"
    refuses 1 'not a reply from a symbol server' fxprof-symbolicate -s "$FX/v49.json" "$FX/raw-v49.json"
    refuses 2 'either --query or --symbols' fxprof-symbolicate "$FX/raw-v49.json"
}

# What the profiler's compare view saves: a thread of each profile, and their difference.
comparison() {
    jq '.threads = [
        {name: "main", tid: "7 from profile 1", samples: {stack: [1, 1, 2, 2, 2]}},
        {name: "main", tid: "7 from profile 2", samples: {stack: [1, 2], weight: [7, 1]}},
        {name: "Diff between 1 and 2", tid: "Diff between 1 and 2", processType: "comparison",
         samples: {stack: [1, 1, 1, 2, 2, 2, 2], weight: [-1, 7, -1, -1, 1, -1, -1]}}]' "$FX/v70.json"
}

@test "a comparison counts each side once, and --only picks a side" {
    comparison >in
    warns "$(rows 'l_Shop_main;add__shop_u7 4' 'l_Shop_main;l_Shop_total___boxed 9')" \
        "left out the comparison's difference" stacks --strict in
    gives "$(rows 'l_Shop_main;add__shop_u7 1' 'l_Shop_main;l_Shop_total___boxed 7')" \
        stacks --only '* from profile 2' in
}

@test "a comparison's difference on its own gives what grew, and a warning for what shrank" {
    comparison >in
    warns 'l_Shop_main;l_Shop_total___boxed 5' 'treated a total weight of -2 as 0' stacks --only 'Diff*' in
    warns 'l_Shop_main;l_Shop_total___boxed 5' 'treated a total weight of -2 as 0' stacks < <(jq '.threads |= .[2:]' in)
}

@test "samply's threads for CPUs count only in place of the true ones" {
    jq '.threads |= (.[1] | [., . + {processName: "CPU", pid: "0", name: ("CPU", "CPU 0")}])' "$FX/v70.json" >in
    warns '[worker tid=8];l_Shop_main;add__shop_u7 1' 'left out the per-CPU tracks' stacks -t in
    warns '[CPU 0 tid=8];l_Shop_main;add__shop_u7 1' 'left out the per-CPU tracks' stacks -t --only 'CPU*' in
}

@test "a profile that DevTools has wrapped is read by all three tools, and stays wrapped" {
    wrap='{fileType: "Recorded Performance Data", version: 99, markers: [], profile: .}'
    jq "$wrap" "$FX/gecko.json" >in
    gives "$(stacks "$FX/gecko.json")" stacks in
    gives "$(fxprof-demangle -q "$FX/gecko.json" | jq "$wrap")" fxprof-demangle -q in
    jq "$wrap" "$FX/raw-v49.json" >in
    gives "$(fxprof-symbolicate -q -s "$FX/answer.json" "$FX/raw-v49.json" | jq -c "$wrap")" \
        fxprof-symbolicate -q -s "$FX/answer.json" in
    refuses 1 'has only addresses' fxprof-demangle --strict < <(jq '.profile.threads[0].stringArray += [range(9) | "x"]' in)
}

@test "a null on the way to a name keeps its cost under [unknown]" {
    for entry in 'stackTable.frame[1] = '{null,-1} 'frameTable.func[1] = null' 'funcTable.name[1] = null' 'stringArray[1] = null'; do
        warns "$(rows 'l_Shop_main 1' 'l_Shop_main;[unknown] 3' 'l_Shop_main;add__shop_u7 2')" \
            "thread 'main' has a null frame; kept a weight of 3 under [unknown]" \
            stacks < <(jq ".shared.$entry" "$FX/v70.json")
    done
    for entry in 'stackTable.data[0] = [null]' 'frameTable.data[0] = [null]'; do
        warns '[unknown];add__shop_u7 1' 'kept a weight of 1 under [unknown]' \
            stacks --only worker < <(jq ".processes[0].processes[0].threads[0].$entry" "$FX/gecko.json")
    done
}

@test "fxprof-symbolicate names the frames around a null" {
    jq '.shared.frameTable.func[2] = null' "$FX/raw-v70.json" | fxprof-symbolicate -q -s "$FX/answer.json" >named
    gives "$(rows 'l_Shop_main;0x10 1' 'l_Shop_main;[unknown] 1' 'l_Shop_main;l_Shop_total 1')" stacks -q named
}

@test "bytes that are not UTF-8 pass through, and no character is taken for one" {
    export LC_ALL=C
    odd=$'\xe9 \xf0\x9f \xed\xa0\x80 \xee\xbf\xa9 \xef\xbf\xbd'
    sed "s/add__shop_u7/$odd \\\\uEFe9 \\\\\\\\uefe9/; s/worker/w"$'\xff/' "$FX/v70.json" >in
    gives $'[w\xff tid=8];l_Shop_main;'"$odd "$'\xee\xbf\xa9 \\uefe9 1' stacks -t --only $'w\xff' in
    gives "$(with_strings "\"$odd\\ta\",\"$odd «a\\\"b»\"")" \
        fxprof-demangle -q < <(with_strings "\"$odd\\tl_a\",\"$odd l_a_x22b\"")

    sed "s/\"name\": \"shop\"/\"name\": \"$odd\"/" "$FX/raw-v49.json" >in
    fxprof-symbolicate -q -s <(sed "s/l_Shop_main/$odd/" "$FX/answer.json") in >named
    gives "$(rows "[$odd tid=7];$odd;0x10 1" "[$odd tid=7];$odd;l_Shop_total 2")" stacks -t named
}

@test "a library whose name is not UTF-8 is asked for, and found, with U+FFFD" {
    LC_ALL=C sed $'s/"debugName": "shop/&\xff/' "$FX/raw-v49.json" >in
    gives '"shop�"' piped 'fxprof-symbolicate --query in | iconv -f UTF-8 -t UTF-8 | jq .memoryMap[0][0]'
    warns '' 'addresses given a name: 3' piped "sed 's/\"shop/&�/' $FX/answer.json | fxprof-symbolicate -s - in >named"
}

@test "Gecko's source index does not split a function, and other brackets stay" {
    jq '.threads[0].stringTable = ["a.js:1:1[0]", "tax (a.js:3:14)[0]", "row[5]"]
        | .processes[0].processes[0].threads[0].stringTable = ["a.js:1:1[12]", "", "tax (a.js:3:14)[12]"]' "$FX/gecko.json" >in
    gives "$(rows 'a.js:1:1 1' 'a.js:1:1;row[5] 1' 'a.js:1:1;tax (a.js:3:14) 4')" stacks in
}

@test "a frame stands at its line, or else at its function's first, in each layout" {
    with_lines() { stacks --lines --only main; }
    edit='.frameTable.line = [5, null, null] | .funcTable.lineNumber = [1, 20, null]'
    expected=$(rows 'l_Shop_main (/src/l_main.c:5) 1' 'l_Shop_main (/src/l_main.c:5);add__shop_u7 1' \
        'l_Shop_main (/src/l_main.c:5);l_Shop_total___boxed (/src/l_main.c:20) 3')
    jq ".threads[0] |= ($edit | .funcTable.fileName = [3, 3, null] | .stringArray[3] = \"/src/l_main.c\")" "$FX/v49.json" >old
    jq ".shared |= ($edit | .funcTable.source = [0, 0, null] | .sources.filename = [3] | .stringArray[3] = \"/src/l_main.c\")" "$FX/v70.json" >new
    gives "$expected" with_lines <old
    gives "$expected" with_lines <new
    gives "$(stacks "$FX/v49.json")" stacks old
    jq '.threads[0] |= (.stringTable = ["run (a.js:3:14)[0]", "tax (a.js:9:1)[0]", "native"]
        | .frameTable = {schema: {location: 0, line: 1}, data: [[0, 6], [1], [2]]})' "$FX/gecko.json" >gecko
    gives "$(rows 'run (a.js:3:14) a.js 6' 'tax (a.js:9:1) a.js 9')" \
        piped "collapsed-report -lj gecko | jq -r '.functions[] | select(.line > 0) | [.name, .file, .line] | join(\" \")' | sort"
}

@test "from version 71, a value counts only where its flag is set" {
    gives "$(rows 'l_Shop_main 1' 'l_Shop_main;add__shop_u7 1' \
        'l_Shop_main;l_Shop_total___boxed (/src/l_main.c:21) 3')" stacks --lines --only main "$FX/v75.json"
    gives '[["add__shop_u7","/src/l_main.c",""],["l_Shop_main","",""],["l_Shop_total___boxed","/src/l_main.c","shop"]]' \
        piped "cg-report --json $FX/v75.json | jq -c '[.functions[] | [.name, .file, .object]] | sort'"
}

@test "a frame without an address gets no name from the first library" {
    warns '' 'addresses given a name: 3; left without a name: 1' piped "fxprof-symbolicate --symbols $FX/answer.json $FX/raw-v75.json >named"
    gives "$(rows '0x7f00 1' 'l_Shop_main;0x10 1' 'l_Shop_main;l_Shop_total 2')" stacks named
}

@test "a source map's positions replace those of the compiled code" {
    jq '.shared |= (.stringArray += ["shop.ts"] | .sources.filename += [5]
        | .sourceLocationTable = {source: [1, 1], line: [70, 75]}
        | .funcTable.originalLocation = [0, 0, 0] | .funcTable.flags[1, 2] += 64
        | .frameTable.originalLocation = [0, 1, 0] | .frameTable.flags[1] += 64
        | .frameTable.line[2] = 9 | .frameTable.flags[2] += 16)' "$FX/v75.json" >in
    gives "$(rows 'l_Shop_main 1' 'l_Shop_main;add__shop_u7 (shop.ts:70) 1' \
        'l_Shop_main;l_Shop_total___boxed (shop.ts:75) 3')" stacks --lines --only main in
}

@test "threads with their own tables are not mistaken for each other" {
    jq '.threads[1].stringArray = ["a", "b", "c"]' "$FX/v49.json" >in
    gives 'a;c 1' piped 'stacks in | grep -v ^l_Shop_main'
    jq '.threads[1].funcTable.name = [2, 1, 0]' "$FX/v58.json" >in
    gives 'add__shop_u7;l_Shop_main 1' piped 'stacks in | grep -v ^l_Shop_main'
}

@test "--symbols adds a name to shared strings once, however many threads use it" {
    jq '.shared.stringArray = .threads[0].stringArray | .threads |= [.[0, 0] | del(.stringArray)]' "$FX/raw-v49.json" |
        fxprof-symbolicate -q -s "$FX/answer.json" >named
    gives '["0x10","0x20","0x24","l_Shop_main","l_Shop_total"]' jq -c .shared.stringArray named
    gives "$(rows 'l_Shop_main;0x10 2' 'l_Shop_main;l_Shop_total 4')" stacks named
}
