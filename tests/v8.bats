#!/usr/bin/env bats
# V8's .cpuprofile and .heapprofile, which only the loader reads.
load helpers

CPU=$DATA/shop.cpuprofile
HEAP=$DATA/shop.heapprofile
TOP='(anonymous shop.js:1:1)'
SHOP=$(rows "$TOP;(anonymous shop.js:13:15) 1000" "$TOP;buy;lstat 1100" "$TOP;buy;tax 4500" '(garbage collector) 900' '(program) 500')

stacks() {
    prof2collapsed --no-header "$@"
}

# edited FILTER [OPTION ...]: the stacks of the CPU profile after that filter of jq's.
edited() {
    jq -c "$1" "$CPU" | stacks "${@:2}"
}

# timed SAMPLES DELTAS: a profile in which a has the id 2, b 3 and (idle) 4.
timed() {
    jq -nc --argjson samples "$1" --argjson deltas "$2" '{startTime: 0, endTime: 70, samples: $samples, timeDeltas: $deltas,
        nodes: (["(root)", "a", "b", "(idle)"] | to_entries | map({id: (.key + 1), callFrame: {functionName: .value}}) | .[0].children = [2, 3, 4])}'
}

# named NAME URL: a heap in which that function, at 3:5, has 7 bytes. Both are JSON.
named() {
    printf '{"head":{"selfSize":7,"callFrame":{"functionName":"%s","url":"%s","lineNumber":2,"columnNumber":4}}}' "$1" "$2"
}

# heap_chain DEPTH: fib calls itself to that depth, and has 7 bytes there.
heap_chain() {
    printf '{"head":{"callFrame":{"functionName":"(root)"}'
    repeat ',"children":[{"callFrame":{"functionName":"fib"}' "$1"
    printf ',"selfSize":7%s}}' "$(repeat '}]' "$1")"
}

# cpu_chain DEPTH NAME: the same with a sample, innermost node first. NAME is jq's, of the depth.
cpu_chain() {
    jq -nc --argjson depth "$1" "{samples: [\$depth], nodes: ([range(\$depth; 0; -1) |
        {id: ., parent: (. - 1), callFrame: {functionName: ($2)}}] + [{id: 0, callFrame: {functionName: \"(root)\"}}])}"
}

@test "a sample lasts until the next, and the last as long as the others on average" {
    gives "$(rows '# unit: us' '# event: time' "$SHOP")" prof2collapsed "$CPU"
    gives "$(rows 'a 40' 'b 20')" stacks < <(timed '[2, 2, 3]' '[9000, 10, 30]')
    gives 'a 70' stacks < <(timed '[2]' '[5]')
    gives "$(rows 'a 13' 'b 10')" stacks < <(timed '[2, 3, 2]' '[0, 5.4, 1e1]')
}

@test "samples are a second event, directly and through the filter" {
    collapsed-filter "$CPU" >tree
    for file in "$CPU" tree; do
        gives "$(rows time samples)" collapsed-report --list-events "$file"
        gives "$(rows '(anonymous shop.js:13:15) 1' '(garbage collector) 1' '(program) 1' 'lstat 1' 'tax 4')" \
            piped "prof2collapsed --no-header -e samples $file | self_costs"
    done
}

@test "a negative delta puts samples in another order, and changes no total" {
    gives "$(rows 'a 30' 'b 10')" stacks < <(timed '[2, 3, 2, 2]' '[0, 10, 10, 10]')
    gives "$(rows 'a 35' 'b 5')" stacks < <(timed '[2, 2, 3, 2]' '[0, 15, -5, 20]')
    # Backwards all the way, which must not take quadratic time.
    gives "$(rows 'a 900000' 'b 300000')" stacks < <(timed '[]' '[]' | jq -c '.samples = [range(100000) | 2, 2, 2, 3] | .timeDeltas = [range(400000) | -3]')
}

@test "idle time is left out with a note, which a function of that name is not" {
    warns "$(rows 'a 10' 'b 20')" 'left out 30.00 us in which the program was idle' stacks < <(timed '[2, 4, 3]' '[0, 10, 30]')
    warns "$(rows 'a 1' 'b 1')" 'left out 1 sample in which' stacks -e samples < <(timed '[2, 4, 3]' '[0, 10, 30]')
    gives '(idle) 7' stacks < <(named '(idle)' a.js)
}

@test "without times, the samples or else the hits are counted" {
    for filter in 'del(.timeDeltas)' 'del(.samples, .timeDeltas)' '.samples = [] | .timeDeltas = []'; do
        gives "$(prof2collapsed -e samples "$CPU")" prof2collapsed < <(jq "$filter" "$CPU")
    done
}

@test "any order of keys and nodes, links to parents, any ids and any layout give the same stacks" {
    # shellcheck disable=SC2016 # jq expands these
    for filter in . '.nodes |= reverse' 'walk(if type == "object" then to_entries | reverse | from_entries else . end)' \
        '(.nodes | map({key: (.children[]? | tostring), value: .id}) | from_entries) as $up | .nodes[] |= (.parent = $up[.id | tostring] | del(.children))' \
        '(.nodes[].id, .nodes[].children[]?, .samples[]) |= . * 268435456' '{profile: .}' '{note: [range(50000)]} + .'; do
        gives "$SHOP" edited "$filter"
        gives "$SHOP" stacks < <(jq --tab "$filter" "$CPU")
    done
    gives "$(stacks "$HEAP")" stacks < <(jq --sort-keys . "$HEAP")
}

@test "a long line of JSON whose start ends as a stack does is not taken for one" {
    gives "$SHOP" stacks < <(printf '{"title": "a;b", "marks": [%4068s1], %s' '' "$(tail -c +2 "$CPU")")
}

@test "the older form is read, with its own count of lines and its last time" {
    echo '{"head": {"children": [{"children": [], "functionName": "", "id": 2, "lineNumber": 3, "url": "/a.js"},
        {"functionName": "tax", "id": 3, "lineNumber": 9, "url": "/a.js", "hitCount": 2}], "functionName": "(root)", "id": 1, "url": ""},
        "startTime": 1, "endTime": 1, "samples": [2, 3, 3], "timestamps": [1000010, 1000015, 1000030, 1000100]}' >in
    gives "$(rows '(anonymous a.js:3) (/a.js:3) 5' 'tax (/a.js:9) 85')" stacks --files in
    gives 'tax 2' stacks < <(jq 'del(.samples, .timestamps)' in)
}

@test "lines share a function's time by their hits, native code is at its caller's line, and no other caller has one" {
    file='/srv/my shop/shop.js'
    gives "$(rows "$TOP;(anonymous shop.js:13:15) ($file:14) 1000" "$TOP;buy;tax ($file:3) 1125" "$TOP;buy;tax ($file:4) 3375" \
        "$TOP;buy ($file:10);lstat 1100" '(garbage collector) 900' '(program) 500')" stacks --lines "$CPU"
    gives "$(rows 'tax 2250' "tax ($file:3) 562" "tax ($file:4) 1688")" \
        piped "jq '.nodes[4].hitCount = 8' $CPU | prof2collapsed --lines | grep -o 'tax.*'"
    warns "$SHOP" 'V8 records lines only in CPU profiles' edited 'del(.nodes[].positionTicks)' --lines
    warns "$(stacks "$HEAP")" 'the profile has no lines' stacks --lines "$HEAP"
}

@test "a URL of a local file is its path, and a function without a name is named by its place" {
    while IFS='|' read -r url expected; do
        gives "$expected 7" stacks --files < <(named '' "$url")
    done <<'END'
file:///srv/caf%C3%A9/100%.js|(anonymous 100%.js:3:5) (/srv/café/100%.js:3)
file:///C:/shop/a.js|(anonymous a.js:3:5) (C:/shop/a.js:3)
C:\\shop\\a.js|(anonymous a.js:3:5) (C:\shop\a.js:3)
https://shop.example/js/a.js?v=1/2|(anonymous a.js:3:5) (https://shop.example/js/a.js?v=1/2:3)
node:internal/timers|(anonymous node:internal/timers:3:5) (node:internal/timers:3)
|(anonymous :3:5)
END
}

@test "methods of one name in one file stay apart" {
    gives '[4500,1100]' piped "jq '.nodes[5].callFrame = .nodes[4].callFrame + {lineNumber: 30}' $CPU |
        collapsed-report --json | jq -c '[.functions[] | select(.name == \"tax\").self]'"
}

@test "a gate passes code that has only moved" {
    jq '(.nodes[].callFrame | select(.lineNumber > 0)) |= (.lineNumber += 5 | .url |= sub("srv"; "ci"))' "$CPU" >moved
    collapsed-diff --save-baseline "$CPU" >baseline
    for old in "$CPU" baseline; do
        gives '"pass"' piped "collapsed-diff --json --limit 0:. $old moved | jq .verdict"
    done
}

@test "a name keeps its escaped characters, and all but half a surrogate pair" {
    gives $'a"\\/\xc3\xa9\xf0\x9f\x98\x80\xff 7' stacks < <(named $'a\\"\\\\\\/\\u00E9\\ud83d\\ude00\xff' '')
    gives $'\xef\xbf\xbda\xef\xbf\xbd\xef\xbf\xbd\xc3\xa9 7' stacks < <(named '\ud83da\ude00\ud83d\u00e9' '')
}

@test "a heap profile counts live bytes, which do not add up with times" {
    gives "$(rows '# unit: bytes' '# event: live' '(V8 API) 32' 'buy 640' 'buy;push 128' 'buy;stock 5000')" prof2collapsed "$HEAP"
    collapsed-report "$HEAP" | grep -F 'live: bytes not yet collected'
    refuses 1 'live in bytes here, but time in us earlier' stacks "$CPU" "$HEAP"
}

@test "several profiles add up, as files or in one stream, and nothing else may follow" {
    gives 16000 piped "prof2collapsed --no-header $CPU $CPU | total"
    gives "$(stacks "$CPU" "$CPU")" stacks < <(cat "$CPU" "$CPU")
    refuses 1 'there is extra data after the profile' stacks < <(cat "$CPU" "$DATA/shop.dhat")
    refuses 1 'there is extra data after the profile' stacks < <(cat "$CPU" && echo 'a;b 1')
}

@test "stacks that V8 has cut off go under [truncated], and whole ones do not" {
    warns "[truncated]$(repeat ';fib' 128) 7" '100% of the cost is shown under [truncated]' stacks < <(heap_chain 128)
    gives "fib$(repeat ';fib' 126) 7" stacks < <(heap_chain 127)
    warns "[truncated]$(repeat ';fib' 255) 1" 'deeper than V8 can record' stacks < <(cpu_chain 255 '"fib"')
    gives "main$(repeat ';fib' 254) 1" stacks < <(cpu_chain 255 'if . == 1 then "main" else "fib" end')
    gives "$(rows 'fib 1' "fib$(repeat ';fib' 254) 1")" stacks < <(cpu_chain 255 '"fib"' | jq '.samples += [1]')
}

@test "deep trees need no deep C stack, and nesting has a limit" {
    cpu_chain 100000 '"f"' >deep
    heap_chain 1000 >heap
    gives 100000 piped 'ulimit -s 512; prof2collapsed --no-header deep | tr ";" "\n" | wc -l | tr -d " "'
    gives "fib$(repeat ';fib' 999) 7" stacks heap
    refuses 1 'limit of 2048 levels' stacks < <(heap_chain 100000)
}

@test "samples of a missing node, or of the root, keep their cost under [unknown]" {
    warns "$(rows '# unit: us' '# event: time' '# caveat: incomplete, so cost is missing' '[unknown] 20' 'a 10')" \
        'a sample refers to a node that does not exist; kept 2 samples under [unknown]' prof2collapsed < <(timed '[2, 4000000000, -1]' '[0, 10, 10]')
    gives "$(rows '[unknown] 10' 'a 10')" stacks < <(timed '[2, 1]' '[0, 10]')
}

@test "nodes that are no tree, and numbers that cannot be, are refused" {
    refuses 1 'the parents of node 1 form a cycle' edited '.nodes[4].children = [1]'
    refuses 1 'the parents of node 10 form a cycle' edited '.nodes += [{id: 10, parent: 10}]'
    refuses 1 'node 5 has two parents' edited '.nodes[0].children += [5]'
    refuses 1 'node 1 has a parent that is missing' edited '.nodes[0].parent = 77'
    refuses 1 '2 nodes have no parent' edited 'del(.nodes[2])  | .nodes[0].children += [7]'
    refuses 1 'two nodes have the id 1' edited '.nodes[1].id = 1'
    refuses 1 "expected the node's id" edited 'del(.nodes[1].id)'
    refuses 1 'the limit of 2^32 - 2' edited '.nodes[1].id = 4294967296'
    refuses 1 'it has 8 samples and 7 times' edited 'del(.timeDeltas[0])'
    refuses 1 'the limit of 2^53 microseconds' edited '.timeDeltas[] = 4e15'
    refuses 1 'exceeds the limit of 2^64 - 1' edited '.endTime = 1e300'
    refuses 1 'expected a number at offset' edited '.samples[0] = "2"'
    refuses 1 'the costs exceed the limit' stacks < <(sed 's/"selfSize":640/"selfSize":18446744073709551615/' "$HEAP")
}

@test "a profile that is cut off anywhere is refused as such" {
    for file in "$CPU" "$HEAP"; do
        for size in $(seq 60 53 $(($(wc -c <"$file") - 2))); do
            refuses 1 "the JSON is cut off at offset $size" stacks < <(head -c "$size" "$file")
        done
    done
}

@test "traces, heap snapshots and other JSON with nodes are refused as what they are" {
    trace='it seems to be a Chrome trace; record with node --cpu-prof'
    refuses 1 "$trace" stacks < <(jq -c '{traceEvents: [{ph: "P", args: {data: {cpuProfile: .}}}]}' "$CPU")
    refuses 1 "$trace" stacks < <(jq '[{args: {data: {cpuProfile: .}}, ph: "P"}]' "$CPU")
    refuses 1 'a V8 heap snapshot, which has objects but no stacks; record with node --heap-prof' \
        stacks <<<'{"snapshot":{"meta":{}},"nodes":[9,1,1],"samples":[]}'
    refuses 1 'this is JSON, but not a profile in a known format' stacks <<<'{"nodes":[{"id":1}],"edges":[]}'
    refuses 1 'this is not a V8 profile; it seems to be a speedscope profile' stacks --format v8 "$DATA/shop.speedscope"
}

@test "the top-level code of a heap's modules stays apart, and takes its URL from another function" {
    jq -nc '{head: {callFrame: {functionName: "(root)", scriptId: "0"}, children: [
        {selfSize: 1, callFrame: {functionName: "", scriptId: "80", url: "", lineNumber: -1}},
        {selfSize: 2, callFrame: {functionName: "", scriptId: 81, url: "", lineNumber: -1}},
        {selfSize: 4, callFrame: {functionName: "", scriptId: "82", url: "", lineNumber: -1}},
        {selfSize: 8, callFrame: {functionName: "tax", scriptId: "82", url: "file:///a.js", lineNumber: 3}}]}}' >in
    gives "$(rows '(anonymous a.js) 4' '(anonymous script 80) 1' '(anonymous script 81) 2' 'tax 8')" stacks in
}
